/*
 * quantile_span.h
 *	  What a histogram says for certain of the value at a rank.
 *
 * The histograms here are a reader's, whose counts include those of the buckets before.
 */
#ifndef SKETCH_CORE_QUANTILE_SPAN_H
#define SKETCH_CORE_QUANTILE_SPAN_H

#include "core/quantile/quantile_histogram.h"

/* Consecutive ranks whose values lie between two codes, both included. */
typedef struct SketchRankSpan
{
	uint64_t first;
	uint64_t count;
	uint64_t low;
	uint64_t high;
	size_t place; /* of its bucket, unless low equals high */
} SketchRankSpan;

/*
 * The codes from one multiple of the grain to the next, near this code.  It is 1
 * where every double is a multiple, or where the grain is larger than the code's value.
 */
static inline uint64_t
sketch_grain_step(const SketchSummary *summary, uint64_t code)
{
	int bits = summary->grain - sketch_last_place(sketch_code_bits(code));

	return bits > 0 && bits <= SKETCH_MANTISSA_BITS ? UINT64_C(1) << bits : 1;
}

static inline uint64_t
sketch_round_down_to_grain(const SketchSummary *summary, uint64_t code)
{
	return code & -sketch_grain_step(summary, code);
}

/* The codes that a span's values are spread over, counting a whole step for the last. */
static inline uint64_t
sketch_span_width(const SketchSummary *summary, const SketchRankSpan *span)
{
	return span->high - span->low + sketch_grain_step(summary, span->high);
}

/*
 * The span of a bucket, by rank among the ordinary values.  It leaves out the
 * least and the greatest of those, which are known, so its count may be 0.
 */
extern SketchRankSpan sketch_span_of_bucket(const SketchHistogram *histogram, size_t place);

/* The span of a rank among all the values, of which negatives are ordinary and below zero. */
extern SketchRankSpan sketch_span_at(const SketchHistogram *histogram, uint64_t negatives,
									 uint64_t rank);

#endif /* SKETCH_CORE_QUANTILE_SPAN_H */
