/*
 * compute.h
 *	  Computes marked groups from the table.  Call these while acting as the rollup's owner.
 */
#ifndef SKETCH_PG_ROLLUP_COMPUTE_H
#define SKETCH_PG_ROLLUP_COMPUTE_H

#include "pg/rollup/execute.h"
#include "pg/rollup/marks.h"

/*
 * Whether to compute marked buckets one at a time.  That takes an index on their
 * column, or each would read the whole table.
 */
extern bool sketch_computes_each_bucket(const SketchMarks *marks);

/* Each of these passes on rows in the shape of "groups". */
extern void sketch_compute_in_one_pass(const SketchMarks *marks, SketchRowFunction take,
									   void *argument);
extern void sketch_compute_bucket(const SketchRollup *rollup, Datum bucket, bool is_null,
								  SketchRowFunction take, void *argument);

/* Takes the better of those two ways. */
extern void sketch_compute_marked(const SketchMarks *marks, SketchRowFunction take, void *argument);

#endif /* SKETCH_PG_ROLLUP_COMPUTE_H */
