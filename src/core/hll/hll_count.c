/*
 * hll_count.c
 *	  Counts and bounds, from a list of keys or from the cells of a dense sketch.
 */
#include "core/hll/hll_count.h"

#include <math.h>

#define FEW_REGISTERS 2

/* Cells rule out a count that is above their estimate by this many standard errors and keys. */
#define RULED_OUT_ERRORS 5
#define RULED_OUT_KEYS 2

/*
 * The keys that a list of this length is expected to lack, because they look the
 * same as another.
 */
static double
lost_tokens(const SketchHllCounts *counts, double tokens)
{
	return tokens * (tokens - 1) / 2 * counts->model->collision_chance;
}

static double
list_estimate(const SketchHllCounts *counts, double tokens)
{
	return tokens + lost_tokens(counts, tokens);
}

double
sketch_hll_unbiased_estimate(const SketchHllCounts *counts)
{
	return counts->dense ? counts->model->estimate(counts) : list_estimate(counts, counts->tokens);
}

/* Fisher information includes the variance of a Poisson count.  Ours is fixed, so subtract it. */
static double
dense_variance(const SketchHllCounts *counts, double count)
{
	double registers = 1 << counts->log2m;

	return count < 0.5 ? 0
					   : registers / counts->model->information(counts, count / registers) - count;
}

static double
relative_error(const SketchHllCounts *counts, double count)
{
	double variance =
		counts->dense ? dense_variance(counts, count) : lost_tokens(counts, counts->tokens);

	return variance > 0 ? sqrt(variance) / count : 0;
}

/* Once all but a few registers are at their highest level, no count is too large to fit. */
static bool
is_full(const SketchHllCounts *counts)
{
	return (UINT32_C(1) << counts->log2m) - counts->ones[counts->levels - 1] <= FEW_REGISTERS;
}

/*
 * The number of keys that made a sketch dense, below which its count must not fall.
 * Other systems may write registers for fewer keys; if the estimate shows that, 0.
 */
static double
least_keys(const SketchHllCounts *counts, double estimate)
{
	double least = list_estimate(counts, counts->token_limit + 1.0);

	if (!counts->dense || counts->token_limit == 0)
		return 0;
	if (estimate >= least || is_full(counts))
		return least;

	double most = estimate * exp(RULED_OUT_ERRORS * relative_error(counts, estimate));

	return most + RULED_OUT_KEYS >= least ? least : 0;
}

double
sketch_hll_estimate(const SketchHllCounts *counts)
{
	double estimate = sketch_hll_unbiased_estimate(counts);

	return fmax(estimate, least_keys(counts, estimate));
}

double
sketch_hll_standard_error(const SketchHllCounts *counts)
{
	return relative_error(counts, sketch_hll_unbiased_estimate(counts));
}

static SketchEstimate
bounds_around(const SketchHllCounts *counts, double count, double least, double confidence)
{
	/* A list can only undercount. */
	if (!counts->dense)
		return sketch_estimate_round(
			count, counts->tokens,
			counts->tokens +
				sketch_poisson_quantile(lost_tokens(counts, counts->tokens), confidence));

	/* The error is relative, so it is the logarithm that is normal. */
	double error = relative_error(counts, count);
	double median = count * exp(error * error / 2);
	double spread = exp(sketch_normal_reach(confidence) * error);

	return sketch_estimate_round(fmax(count, least), fmax(median / spread, least),
								 is_full(counts) ? INFINITY : median * spread);
}

SketchEstimate
sketch_hll_unbiased_bounds(const SketchHllCounts *counts, double confidence)
{
	return bounds_around(counts, sketch_hll_unbiased_estimate(counts), 0, confidence);
}

SketchEstimate
sketch_hll_bounds(const SketchHllCounts *counts, double confidence)
{
	double count = sketch_hll_unbiased_estimate(counts);

	return bounds_around(counts, count, least_keys(counts, count), confidence);
}
