/*
 * quantile_estimate.c
 *	  Answers questions about a quantile.
 *
 * Every answer comes from one estimate: the value at a rank, which counts from
 * 0.  The values of a bucket are taken to be evenly spread across it, on the
 * multiples of the grain, unless it holds a spike (quantile_spike.c).  That
 * estimate never falls as the rank rises, so percentiles, ranks and histograms
 * agree with each other.  The bounds are those of the bucket, and assume nothing.
 */
#include "core/quantile/quantile.h"

#include <float.h>
#include <math.h>

#include "core/quantile/quantile_spike.h"

static const double special_values[SKETCH_SPECIAL_COUNT] = {-INFINITY, 0, INFINITY, NAN};

/* The server's order, in which NaN equals itself and follows all else. */
static bool
is_less(double a, double b)
{
	return !isnan(a) && (isnan(b) || a < b);
}

double
sketch_quantile_min(const SketchSummary *summary)
{
	double min = sketch_summary_ordinary(summary) > 0 ? sketch_code_value(summary->least) : NAN;

	for (int special = 0; special < SKETCH_SPECIAL_COUNT; special++)
		if (summary->specials[special] > 0 && is_less(special_values[special], min))
			min = special_values[special];
	return min;
}

double
sketch_quantile_max(const SketchSummary *summary)
{
	double max =
		sketch_summary_ordinary(summary) > 0 ? sketch_code_value(summary->greatest) : -INFINITY;

	for (int special = 0; special < SKETCH_SPECIAL_COUNT; special++)
		if (summary->specials[special] > 0 && is_less(max, special_values[special]))
			max = special_values[special];
	return max;
}

SketchStatus
sketch_quantile_open(SketchQuantileReader *reader, const SketchValue *value)
{
	SKETCH_TRY(sketch_quantile_read(value, (SketchBucketRun){0}, &reader->histogram));

	SketchBucket *buckets = reader->histogram.buckets;
	size_t length = reader->histogram.length;
	uint64_t negatives = 0;
	uint64_t sum = 0;

	for (size_t i = 0; i < length; i++)
	{
		sum += buckets[i].count;
		buckets[i].count = sum;
		if (buckets[i].start < SKETCH_CODE_OF_ZERO)
			negatives = sum;
	}
	reader->negatives = negatives;
	return SKETCH_OK;
}

void
sketch_quantile_close(SketchQuantileReader *reader)
{
	sketch_free(reader->histogram.buckets);
	*reader = (SketchQuantileReader){0};
}

static SketchRankSpan
span_at(const SketchQuantileReader *reader, uint64_t rank)
{
	return sketch_span_at(&reader->histogram, reader->negatives, rank);
}

/* The code at share * width from the span's low end, but not past its high end. */
static uint64_t
code_within(const SketchRankSpan *span, uint64_t width, double share)
{
	uint64_t offset = (uint64_t) ((double) width * share);

	return span->low + SKETCH_MIN(offset, span->high - span->low);
}

/* Works on codes, which cannot overflow, and which suit buckets that span many octaves too. */
static SketchQuantileBounds
value_at(const SketchQuantileReader *reader, uint64_t rank)
{
	const SketchSummary *summary = &reader->histogram.summary;
	SketchRankSpan span = span_at(reader, rank);
	SketchRankSpan part = sketch_even_part(&reader->histogram, span, rank);
	double share = ((double) (rank - part.first) + 0.5) / (double) part.count;
	uint64_t code = sketch_round_down_to_grain(
		summary, code_within(&part, sketch_span_width(summary, &part), share));

	return (SketchQuantileBounds){sketch_code_value(SKETCH_MAX(code, part.low)),
								  sketch_code_value(span.low), sketch_code_value(span.high)};
}

/* A count past 2^53 may round up as a double, so the rank is kept within the values. */
static uint64_t
rank_within(const SketchQuantileReader *reader, double rank)
{
	return SKETCH_MIN((uint64_t) rank, reader->histogram.summary.total - 1);
}

SketchQuantileBounds
sketch_quantile_disc(const SketchQuantileReader *reader, double fraction)
{
	uint64_t total = reader->histogram.summary.total;
	uint64_t row = (uint64_t) ceil(fraction * (double) total);

	SKETCH_ASSERT(fraction >= 0 && fraction <= 1);
	return value_at(reader, (fraction == 1 ? total : SKETCH_CLAMP(row, 1, total)) - 1);
}

SketchQuantileNeighbors
sketch_quantile_neighbors(const SketchQuantileReader *reader, double fraction)
{
	uint64_t last = reader->histogram.summary.total - 1;
	double position = fraction * (double) last;
	double proportion = position - floor(position);
	uint64_t rank = fraction == 1 ? last : rank_within(reader, position);
	SketchQuantileBounds first = value_at(reader, rank);

	SKETCH_ASSERT(fraction >= 0 && fraction <= 1);
	return (SketchQuantileNeighbors){first, proportion > 0 ? value_at(reader, rank + 1) : first,
									 proportion};
}

/*
 * Uses the server's formula wherever that gives a number between the two.  The
 * server overflows for values far apart, and gives NaN next to an infinity.
 */
static double
interpolate(double first, double second, double proportion)
{
	if (first == second || isnan(second))
		return second;
	if (isinf(first) && isinf(second))
		return proportion < 0.5 ? first : second;
	if (isinf(second - first))
		return first * (1 - proportion) + second * proportion;
	return fmin(first + proportion * (second - first), second);
}

SketchQuantileBounds
sketch_quantile_cont(const SketchQuantileReader *reader, double fraction)
{
	SketchQuantileNeighbors neighbors = sketch_quantile_neighbors(reader, fraction);
	SketchQuantileBounds first = neighbors.first;
	SketchQuantileBounds second = neighbors.second;
	double estimate = interpolate(first.estimate, second.estimate, neighbors.proportion);

	if (neighbors.proportion == 0)
		return first;
	if (!isfinite(estimate) || (first.low == first.high && second.low == second.high))
		return (SketchQuantileBounds){estimate, estimate, estimate};

	/* Rounding may move the exact result, and each bound, by a few units in the last place. */
	double slack = 8 * (DBL_EPSILON * fmax(fabs(first.low), fabs(second.high)) + DBL_TRUE_MIN);
	double low = interpolate(first.low, second.low, neighbors.proportion) - slack;
	double high = interpolate(first.high, second.high, neighbors.proportion) + slack;

	return (SketchQuantileBounds){estimate, fmax(low, first.low), fmin(high, second.high)};
}

/* Which figure of a value is compared.  None of them falls as the rank rises. */
typedef enum Figure
{
	ESTIMATE,
	LOW,
	HIGH
} Figure;

static uint64_t
count_below(const SketchQuantileReader *reader, Figure figure, double value, bool inclusive)
{
	uint64_t low = 0;
	uint64_t high = reader->histogram.summary.total;

	while (low < high)
	{
		uint64_t middle = low + (high - low) / 2;
		SketchQuantileBounds bounds = value_at(reader, middle);
		double found = figure == ESTIMATE ? bounds.estimate
					   : figure == LOW	  ? bounds.low
										  : bounds.high;

		if (inclusive ? !is_less(value, found) : is_less(found, value))
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

uint64_t
sketch_quantile_count_below(const SketchQuantileReader *reader, double value, bool inclusive)
{
	return count_below(reader, ESTIMATE, value, inclusive);
}

SketchQuantileBounds
sketch_quantile_rank(const SketchQuantileReader *reader, double value)
{
	double total = (double) reader->histogram.summary.total;

	/* A value is surely at or below this one if its upper bound is. */
	return (SketchQuantileBounds){(double) count_below(reader, ESTIMATE, value, true) / total,
								  (double) count_below(reader, HIGH, value, true) / total,
								  (double) count_below(reader, LOW, value, true) / total};
}

/*
 * Where a fraction cuts the values.  0.7 * 10 is a little over 7 as a double,
 * and even a sliver of a wild value would spoil a trimmed mean, so it becomes 7.
 */
static double
cut_position(uint64_t total, double fraction)
{
	double position = fraction * (double) total;

	return fabs(position - round(position)) <= 4 * DBL_EPSILON * position ? round(position)
																		  : position;
}

/* The mean between two positions, with each value scaled by a power of two while it is summed. */
static double
scaled_mean(const SketchQuantileReader *reader, double from, double to, double scale)
{
	uint64_t total = reader->histogram.summary.total;
	double weights = 0;
	double sum = 0;

	for (uint64_t rank = rank_within(reader, from); rank < total && (double) rank <= to;)
	{
		SketchRankSpan span = sketch_even_part(&reader->histogram, span_at(reader, rank), rank);
		double count = (double) span.count;
		double start = fmax(from - (double) span.first, 0);
		double end = to == (double) total ? count : fmin(to - (double) span.first, count);

		if (end > start)
		{
			uint64_t code = code_within(&span, span.high - span.low, (start + end) / 2 / count);

			sum += sketch_code_value(code) * scale * (end - start);
			weights += end - start;
		}
		rank = span.first + span.count;
	}
	if (weights == 0)
		return value_at(reader, rank_within(reader, from)).estimate;
	return sum / weights / scale;
}

double
sketch_quantile_mean(const SketchQuantileReader *reader, double from, double to)
{
	const SketchSummary *summary = &reader->histogram.summary;
	double first = cut_position(summary->total, from);
	double end = cut_position(summary->total, to);
	double mean = scaled_mean(reader, first, end, 1);

	SKETCH_ASSERT(from >= 0 && from < to && to <= 1);
	if (!isfinite(mean))
		mean = scaled_mean(reader, first, end, 0x1p-64);
	if (isnan(mean))
		return NAN;

	/* Rounding must not take the mean outside the values.  fmin() ignores a maximum of NaN. */
	return fmin(fmax(mean, sketch_quantile_min(summary)), sketch_quantile_max(summary));
}

double
sketch_quantile_relative_error(const SketchQuantileReader *reader)
{
	double error = 0;

	for (uint64_t rank = 0; rank < reader->histogram.summary.total;)
	{
		SketchRankSpan span = span_at(reader, rank);
		double low = sketch_code_value(span.low);
		double high = sketch_code_value(span.high);

		if (span.low != span.high)
			error = fmax(error, (high - low) / fmin(fabs(low), fabs(high)));
		rank = span.first + span.count;
	}
	return error;
}
