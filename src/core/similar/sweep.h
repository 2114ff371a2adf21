/*
 * sweep.h
 *	  Comparing a batch of probes with every row, by the lowest bits of each place.
 *
 * This serves where buckets are too full to help.  The rows go by in tiles that
 * fit a fast cache, and every probe of the batch reads each tile while it
 * is there.  A sweep rules out most rows, and lists the rest as candidates.
 */
#ifndef SKETCH_CORE_SWEEP_H
#define SKETCH_CORE_SWEEP_H

#include "core/similar/metric.h"

/* The most probes in a batch: each has a bit in a uint32_t. */
#define SKETCH_BATCH_PROBES 32

typedef struct SketchSweep SketchSweep;

/* The usual cost of sweeping one row for one probe, and of packing it beforehand. */
extern double sketch_sweep_cost(SketchMetric metric);
extern double sketch_sweep_packing_cost(SketchMetric metric);

/* The memory that a sweep of rows signatures takes at the least depth. */
extern size_t sketch_sweep_least_bytes(SketchMetric metric, uint32_t rows);

/*
 * Packs the remaining rows in at most memory bytes, which is at least
 * sketch_sweep_least_bytes().
 */
extern SketchSweep *sketch_sweep_create(const SketchRows *rows, size_t memory);

/* The memory that it took. */
extern size_t sketch_sweep_bytes(const SketchSweep *sweep);

/* Whether an eighth of the packed rows have been removed, so that packing again would pay. */
extern bool sketch_sweep_is_stale(const SketchSweep *sweep);

/* Finds the candidates of each probe whose bit is set.  The other probes keep theirs. */
extern void sketch_sweep_run(SketchSweep *sweep, const uint8_t *const *probes, uint32_t chosen);

/*
 * Returns a probe's next candidate, or SKETCH_NO_ROW.  It may have been removed.
 * *cursor is 0 for the first.
 */
extern uint32_t sketch_sweep_next(const SketchSweep *sweep, int probe, uint32_t *cursor);

/* Frees a sweep; does nothing if it is NULL. */
extern void sketch_sweep_free(SketchSweep *sweep);

#endif /* SKETCH_CORE_SWEEP_H */
