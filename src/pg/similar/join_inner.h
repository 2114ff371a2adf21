/*
 * join_inner.h
 *	  One batch of the inner rows of a Similarity Join, and the rows that match a probe.
 *
 * The search serves signatures of one kind and size, that of the batch's first.
 * Any other pair is *odd*: one side is empty, or they cannot be compared, or the
 * limit is out of range.  The join takes odd pairs one by one as a nested loop
 * would, so it gives the same rows, and raises an error only for a pair that its
 * other clauses let through.
 *
 * If the rows know their islands, a probe is simply compared with those of its own.
 * Only large islands need the search.
 */
#ifndef SKETCH_PG_JOIN_INNER_H
#define SKETCH_PG_JOIN_INNER_H

#include "pg/similar/join_rows.h"

#include "core/similar/pairs.h"

extern int sketch_join_memory; /* kB */

typedef struct SketchOddRow SketchOddRow;

typedef struct SketchBatch
{
	/* The rows that are searched. */
	SketchValue header; /* of their signatures; empty if there are none */
	SketchMetric metric;
	size_t row_bytes;
	uint32 count;
	uint32 capacity;
	MinimalTuple *tuples;
	uint8 *signatures;
	bool is_prepared; /* by the first probes; until then, links holds each row's island */
	uint32 *links;	  /* the next row in a list of islands, or else the next with this signature */
	uint32 *island_lists; /* the first row of each, by a hash of the island; NULL without islands */
	SketchPairs *pairs;	  /* has the first row with each signature, of those in no list */

	SketchOddRow *odd_rows;
	size_t bytes; /* taken so far, or set aside for the search */
} SketchBatch;

/* What EXPLAIN ANALYZE shows. */
typedef struct SketchInnerTotals
{
	uint64 batches;
	size_t peak_bytes;
	SketchMethodUsage probes;
	uint64 probes_by_island;
} SketchInnerTotals;

typedef struct SketchInner
{
	SketchJoinSide side;
	bool has_islands;
	double expected_probes;
	MemoryContext memory; /* of the batch */
	size_t memory_limit;

	/* A number and not a Datum, which on a 32-bit server would point into one row's memory. */
	double limit;
	bool limit_is_null;

	SketchBatch batch;
	bool is_last_batch;

	/* The probes, and the place of the one under way. */
	const SketchJoinRow *probes;
	const uint8 *bodies[SKETCH_BATCH_PROBES]; /* NULL for a probe that needs no search */
	int probe;
	bool searching;
	uint32 next_in_list;
	uint32 next_copy;
	uint32 next_row; /* of a probe whose pairs are all odd */
	SketchOddRow *next_odd_row;
	SketchValue odd_value;

	SketchInnerTotals totals; /* this batch is counted, but its memory and probes are not */
} SketchInner;

/* The memory that an inner row takes besides its columns. */
extern size_t sketch_inner_row_bytes(SketchMetric metric);

/* Prepares to read an input, whose last column is its signature. */
extern void sketch_inner_init(SketchInner *inner, PlanState *input,
							  const SketchSignature *signature);

/* Whether the search serves a signature, in a batch with this header. */
static inline bool
sketch_is_searchable(const SketchValue *header, const SketchValue *value)
{
	return !sketch_value_is_empty(value) && value->kind == header->kind &&
		   value->size == header->size;
}

/* Whether a signature is NULL, or is empty and the limit leaves it similar to no other. */
extern bool sketch_inner_matches_nothing(const SketchInner *inner, const SketchValue *value);

/*
 * Replaces the batch with the next rows that fit in memory bytes, to be searched
 * at inner->limit.
 */
extern void sketch_inner_load(SketchInner *inner, size_t memory);

/* Empties the batch.  Its rows go to a spool, unless that is NULL. */
extern void sketch_inner_unload(SketchInner *inner, SketchRowSpool *spool);

/* Whether no probe can match the batch. */
static inline bool
sketch_inner_is_empty(const SketchInner *inner)
{
	return inner->batch.count == 0 && inner->batch.odd_rows == NULL;
}

/* Announces a block of probes, which stay in place. */
extern void sketch_inner_announce(SketchInner *inner, const SketchJoinRow *probes, int count);

/* Starts one of them, later than any started before. */
extern void sketch_inner_start(SketchInner *inner, int probe);

/*
 * Puts the probe's next row in inner->side.columns, or returns false.  *odd is NULL if
 * the row is similar.  Otherwise it is the row's signature, for the caller to test.
 */
extern bool sketch_inner_next(SketchInner *inner, const SketchValue **odd);

/* The totals of all batches so far. */
extern SketchInnerTotals sketch_inner_totals(const SketchInner *inner);

#endif /* SKETCH_PG_JOIN_INNER_H */
