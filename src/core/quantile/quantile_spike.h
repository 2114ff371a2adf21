/*
 * quantile_spike.h
 *	  Guesses where in its bucket the value at a rank lies.
 */
#ifndef SKETCH_CORE_QUANTILE_SPIKE_H
#define SKETCH_CORE_QUANTILE_SPIKE_H

#include "core/quantile/quantile_span.h"

/*
 * The part of a span that has one of its ranks, and whose values are likely to be
 * evenly spread: all of it, or else a spike, or what lies on one side of that.
 */
extern SketchRankSpan sketch_even_part(const SketchHistogram *histogram, SketchRankSpan span,
									   uint64_t rank);

#endif /* SKETCH_CORE_QUANTILE_SPIKE_H */
