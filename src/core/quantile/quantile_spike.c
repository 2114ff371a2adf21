/*
 * quantile_spike.c
 *	  Finds a spike of equal values in a bucket, such as a timeout or a default.
 *
 * Spreading a spike across its bucket would put the rank of its value off by
 * nearly its whole count.  So a bucket far heavier than its neighbours is taken
 * to hold as many evenly spread values as they suggest, and the rest at one value.
 * People choose such values, so that is most likely a round number or an extreme.
 *
 * With 14 values in [198, 200), 6,014 in [200, 202) and 14 in [202, 204), there
 * are taken to be 6,000 at 200, and 14 more spread up to 202.
 */
#include "core/quantile/quantile_spike.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

/* A spike's bucket passes this many times the denser neighbour, by this many standard errors. */
#define HEAVIER 2
#define SIGMAS 4

/* A decimal is strikingly round if only one bucket in this many would hold one as round. */
#define STRIKING 20

/* What a span would count at the density of the bucket at this place; 0 if a gap parts them. */
static double
count_at_density_of(const SketchHistogram *histogram, const SketchRankSpan *span, size_t place)
{
	const SketchSummary *summary = &histogram->summary;
	const SketchBucket *lower = &histogram->buckets[SKETCH_MIN(place, span->place)];

	if (lower[1].start - lower[0].start != UINT64_C(1) << histogram->shift)
		return 0;

	SketchRankSpan other = sketch_span_of_bucket(histogram, place);
	double widths =
		(double) sketch_span_width(summary, span) / (double) sketch_span_width(summary, &other);

	/* A code is twice as wide in each octave as in the one below. */
	return ldexp((double) other.count * widths,
				 sketch_last_place(sketch_code_bits(span->high)) -
					 sketch_last_place(sketch_code_bits(other.high)));
}

/*
 * Returns false if the span holds no spike.  Otherwise finds how many of its
 * values are not in it.
 */
static bool
find_background(const SketchHistogram *histogram, const SketchRankSpan *span, double *background)
{
	double count = (double) span->count;
	double most = (count - SIGMAS * sqrt(count)) / HEAVIER;

	/* Across several octaves, a smooth distribution can rise as steeply. */
	if (span->low == span->high || most <= 0 || histogram->shift > SKETCH_MANTISSA_BITS)
		return false;

	bool has_below = span->place > 0;
	bool has_above = span->place + 1 < histogram->length;
	double below = has_below ? count_at_density_of(histogram, span, span->place - 1) : 0;
	double above = has_above ? count_at_density_of(histogram, span, span->place + 1) : 0;

	*background = (below + above) / (has_below && has_above ? 2 : 1);
	return below < most && above < most;
}

typedef struct Decimal
{
	double value;
	double unit; /* it is a multiple of this: a power of ten, or half of one */
} Decimal;

/* The decimal with the largest unit from low to high, which have one sign; else their middle. */
static Decimal
roundest_decimal(double low, double high)
{
	double middle = low + (high - low) / 2;
	int leading = (int) floor(log10(fmax(fabs(low), fabs(high))));

	for (int step = 0; step < 2 * DBL_DIG; step++)
	{
		int exponent = leading - (step + 1) / 2;
		double digit = step % 2 == 0 ? 1 : 5;
		double power = pow(10, abs(exponent));
		double unit = exponent >= 0 ? digit * power : digit / power;
		double digits = rint(middle / unit) * digit;

		/* One operation on exact numbers gives the double that the decimal is read as. */
		double value = exponent >= 0 ? digits * power : digits / power;

		if (value >= low && value <= high)
			return (Decimal){value, unit};
	}
	return (Decimal){middle, 0};
}

static uint64_t
code_of(double value)
{
	uint64_t bits;

	memcpy(&bits, &value, sizeof(bits));
	return sketch_code_of_bits(bits);
}

/* The code at which a span's spike most likely lies. */
static uint64_t
locate_spike(const SketchHistogram *histogram, const SketchRankSpan *span)
{
	const SketchSummary *summary = &histogram->summary;
	double low = sketch_code_value(span->low);
	double high = sketch_code_value(span->high);
	Decimal decimal = roundest_decimal(low, high);
	int exponent;

	if (decimal.unit < STRIKING * (high - low))
	{
		if (span->high == summary->greatest)
			return span->high;
		if (span->low == summary->least || frexp(low, &exponent) == 0.5)
			return span->low;
	}

	uint64_t code = code_of(decimal.value);

	/* Values too coarse to be that double are most likely of type real. */
	if (sketch_round_down_to_grain(summary, code) != code && fabs(decimal.value) <= FLT_MAX)
		code = sketch_round_down_to_grain(summary, code_of((float) decimal.value));
	return SKETCH_CLAMP(code, span->low, span->high);
}

SketchRankSpan
sketch_even_part(const SketchHistogram *histogram, SketchRankSpan span, uint64_t rank)
{
	double background;

	if (!find_background(histogram, &span, &background))
		return span;

	uint64_t spike = locate_spike(histogram, &span);
	double per_code = background / (double) sketch_span_width(&histogram->summary, &span);
	uint64_t below = (uint64_t) rint(per_code * (double) (spike - span.low));
	uint64_t above = (uint64_t) rint(per_code * (double) (span.high - spike));
	uint64_t first_above = span.first + span.count - above;

	if (rank < span.first + below)
		return (SketchRankSpan){
			span.first, below, span.low,
			SKETCH_MAX(sketch_round_down_to_grain(&histogram->summary, spike - 1), span.low)};
	if (rank >= first_above)
		return (SketchRankSpan){
			first_above, above,
			SKETCH_MIN(spike + sketch_grain_step(&histogram->summary, spike), span.high),
			span.high};
	return (SketchRankSpan){span.first + below, span.count - below - above, spike, spike};
}
