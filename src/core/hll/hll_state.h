/*
 * hll_state.h
 *	  The native hll in memory, and the operations on it.
 */
#ifndef SKETCH_CORE_HLL_STATE_H
#define SKETCH_CORE_HLL_STATE_H

#include "core/base/table.h"
#include "core/hll/hll_model.h"

typedef struct SketchHll
{
	int log2m;
	int levels;			  /* allocated so far; 0 while it keeps tokens */
	int full_levels;	  /* at least this many, from the lowest, have every cell set */
	uint32_t recent_keys; /* added since full levels were last looked for */
	uint8_t *cells;		  /* a bitmap for each level */
	SketchTable tokens;
} SketchHll;

/* Tokens sort as they are stored, highest level first, and none is 0. */
#define SKETCH_HLL_TOKEN(reg, level)                                                               \
	((uint64_t) (SKETCH_HLL_LEVELS - (level)) << SKETCH_HLL_TOKEN_LOG2M | (reg))
#define SKETCH_HLL_TOKEN_REGISTER(token) ((uint32_t) ((token) % (1 << SKETCH_HLL_TOKEN_LOG2M)))
#define SKETCH_HLL_TOKEN_LEVEL(token)                                                              \
	(SKETCH_HLL_LEVELS - (int) ((token) >> SKETCH_HLL_TOKEN_LOG2M))

/* The most tokens kept.  With fewer than 16, rounding would bias the smallest dense counts. */
static inline uint32_t
sketch_hll_token_limit(int log2m)
{
	return SKETCH_MAX(UINT32_C(1) << (log2m - 2), 16);
}

static inline size_t
sketch_hll_level_bytes(int log2m)
{
	return (size_t) 1 << (log2m - 3);
}

/* Allocates more levels, with every cell clear. */
extern void sketch_hll_grow(SketchHll *hll, int levels);

/* Raises full_levels as far as it can go. */
extern void sketch_hll_find_full_levels(SketchHll *hll);

/* The bitmap of a level.  Allocating one may move the others. */
static inline uint8_t *
sketch_hll_level(SketchHll *hll, int level)
{
	if (level >= hll->levels)
		sketch_hll_grow(hll, level + 1);
	return hll->cells + (size_t) level * sketch_hll_level_bytes(hll->log2m);
}

/* Sets a cell of the matrix, from a register of any log2m at least the sketch's. */
static inline void
sketch_hll_set(SketchHll *hll, uint32_t reg, int level)
{
	sketch_bitmap_set(sketch_hll_level(hll, level), reg & ((1U << hll->log2m) - 1));
}

/* These fill in SketchType, which has their contracts. */
extern void *sketch_hll_create(SketchSize size);
extern void sketch_hll_destroy(void *state);
extern SketchStatus sketch_hll_add_hashes(void *state, const uint64_t *hashes, size_t count);
extern SketchStatus sketch_hll_merge_state(void *state, const void *other);
extern SketchStatus sketch_hll_merge(void *state, const SketchValue *value);
extern void sketch_hll_encode(const void *state, SketchBuffer *out);

/* And these SketchHllModel. */
extern SketchStatus sketch_hll_read_counts(const SketchValue *value, SketchHllCounts *counts);
extern void sketch_hll_state_counts(const void *state, SketchHllCounts *counts);
extern uint64_t *sketch_hll_list(const void *state, uint32_t *count);
extern void sketch_hll_densify(void *state);
extern void sketch_hll_state_registers(const void *state, uint8_t *registers);
extern double sketch_hll_matrix_estimate(const SketchHllCounts *counts);
extern double sketch_hll_matrix_information(const SketchHllCounts *shape, double x);
extern void sketch_hll_matrix_influence(const SketchHllCounts *shape, double x,
										SketchHllInfluence *influence);

#endif /* SKETCH_CORE_HLL_STATE_H */
