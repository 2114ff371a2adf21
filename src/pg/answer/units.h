/*
 * units.h
 *	  Writes a set of a rollup's units as a condition on the rows of its table.
 */
#ifndef SKETCH_PG_ANSWER_UNITS_H
#define SKETCH_PG_ANSWER_UNITS_H

#include "pg/rollup/marks.h"

/* True for a row whose unit is in the set or below its horizon, and else false or NULL. */
extern Expr *sketch_is_in_units(const SketchMarks *units);

/*
 * The same as a list of conditions, with ranges of time that indexes and partitions can
 * serve.  If the units are buckets, there must be a span for each.
 */
extern List *sketch_rows_of_units(const SketchMarks *units, const SketchTimeSpan *spans);

#endif /* SKETCH_PG_ANSWER_UNITS_H */
