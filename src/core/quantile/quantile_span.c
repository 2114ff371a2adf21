/*
 * quantile_span.c
 *	  Finds the bucket or the exact value that a rank falls in.
 */
#include "core/quantile/quantile_span.h"

static uint64_t
last_ordinary_rank(const SketchHistogram *histogram)
{
	return histogram->buckets[histogram->length - 1].count - 1;
}

SketchRankSpan
sketch_span_of_bucket(const SketchHistogram *histogram, size_t place)
{
	const SketchSummary *summary = &histogram->summary;
	const SketchBucket *buckets = histogram->buckets;
	uint64_t first = place == 0 ? 1 : buckets[place - 1].count;
	uint64_t end = SKETCH_MIN(buckets[place].count, last_ordinary_rank(histogram));
	uint64_t last_code = buckets[place].start + ((UINT64_C(1) << histogram->shift) - 1);
	uint64_t low = SKETCH_MAX(buckets[place].start, summary->least);
	uint64_t high = sketch_round_down_to_grain(summary, SKETCH_MIN(last_code, summary->greatest));

	/* No ordinary value is nearer to zero than the grain, though a wide bucket may reach there. */
	if (low >= SKETCH_CODE_OF_ZERO)
		low = SKETCH_MAX(low, SKETCH_CODE_OF_ZERO + sketch_magnitude_of_power(summary->grain));
	else
		high = SKETCH_MIN(high, SKETCH_CODE_OF_ZERO - sketch_magnitude_of_power(summary->grain));
	return (SketchRankSpan){first, SKETCH_MAX(end, first) - first, low, SKETCH_MAX(low, high),
							place};
}

/* The span of a rank among the ordinary values.  The two extremes are spans of their own. */
static SketchRankSpan
ordinary_span(const SketchHistogram *histogram, uint64_t rank)
{
	size_t place = 0;

	if (rank == 0 || rank == last_ordinary_rank(histogram))
	{
		uint64_t code = rank == 0 ? histogram->summary.least : histogram->summary.greatest;

		return (SketchRankSpan){rank, 1, code, code};
	}
	for (size_t left = histogram->length; left > 1; left -= left / 2)
		if (histogram->buckets[place + left / 2 - 1].count <= rank)
			place += left / 2;

	SketchRankSpan span = sketch_span_of_bucket(histogram, place);

	SKETCH_ASSERT(span.first <= rank && rank - span.first < span.count);
	return span;
}

static SketchRankSpan
special_span(const SketchSummary *summary, SketchSpecial special, uint64_t first)
{
	static const uint64_t codes[SKETCH_SPECIAL_COUNT] = {
		SKETCH_CODE_OF_ZERO - SKETCH_INFINITE_MAGNITUDE, SKETCH_CODE_OF_ZERO,
		SKETCH_CODE_OF_ZERO + SKETCH_INFINITE_MAGNITUDE, SKETCH_CODE_OF_NAN};

	return (SketchRankSpan){first, summary->specials[special], codes[special], codes[special]};
}

/* The order is minus infinity, negative values, zero, positive values, infinity and NaN. */
SketchRankSpan
sketch_span_at(const SketchHistogram *histogram, uint64_t negatives, uint64_t rank)
{
	const SketchSummary *summary = &histogram->summary;
	uint64_t first_finite = summary->specials[SKETCH_MINUS_INFINITY];
	uint64_t first_zero = first_finite + negatives;
	uint64_t first_positive = first_zero + summary->specials[SKETCH_ZERO];
	uint64_t first_nan = summary->total - summary->specials[SKETCH_NAN];
	uint64_t first_infinity = first_nan - summary->specials[SKETCH_PLUS_INFINITY];

	SKETCH_ASSERT(rank < summary->total);
	if (rank < first_finite)
		return special_span(summary, SKETCH_MINUS_INFINITY, 0);
	if (rank >= first_nan)
		return special_span(summary, SKETCH_NAN, first_nan);
	if (rank >= first_infinity)
		return special_span(summary, SKETCH_PLUS_INFINITY, first_infinity);
	if (rank >= first_zero && rank < first_positive)
		return special_span(summary, SKETCH_ZERO, first_zero);

	uint64_t specials_before = rank < first_zero ? first_finite : first_positive - negatives;
	SketchRankSpan span = ordinary_span(histogram, rank - specials_before);

	span.first += specials_before;
	return span;
}
