/*
 * topk_rank.h
 *	  Puts the items of a topk in order, and prints them.
 */
#ifndef SKETCH_PG_TOPK_RANK_H
#define SKETCH_PG_TOPK_RANK_H

#include "pg/base/compat.h"

#include "core/topk/topk.h"

/* How many items are listed if the caller does not say. */
#define SKETCH_TOPK_DEFAULT_N 10

/*
 * Unless approx_top_k is given a capacity, it takes 100 times n, and at least the
 * type's default.
 */
static inline SketchSize
sketch_topk_capacity_for(int32 n)
{
	const SketchParameter *capacity = &sketch_topk_type.parameters[0];

	return (SketchSize) SKETCH_CLAMP(n * 100.0, capacity->default_value, capacity->max);
}

typedef struct SketchRankedItem
{
	SketchTopkItem item;
	SketchEstimate bounds;
	text *printed;
} SketchRankedItem;

typedef struct SketchRanking
{
	SketchRankedItem *items;
	size_t count;
} SketchRanking;

/* The first n items of a whole value, by estimate and then by their text. */
extern SketchRanking sketch_topk_rank(const SketchValue *value, size_t n);

/* Those of them that fewer than n other keys can outweigh, whatever the true weights are. */
extern SketchRanking sketch_topk_rank_certain(const SketchValue *value, size_t n);

#endif /* SKETCH_PG_TOPK_RANK_H */
