/*
 * rounding.h
 *	  Recognises the expressions that keep their value for a stretch of time.
 *
 * A rounding is a chain of built-in calls on one time column, such as at::date,
 * floor(extract(epoch FROM at) / 300) or at >= $1.  Its witnesses are expressions of
 * that column too.  If each has the same value at two times that are at most
 * SKETCH_WITNESS_HOURS apart, the rounding has one value at all the times between.
 */
#ifndef SKETCH_PG_ANSWER_ROUNDING_H
#define SKETCH_PG_ANSWER_ROUNDING_H

#include "pg/base/compat.h"

#include "nodes/primnodes.h"

/* In this long, no clock passes two midnights and no zone changes its offset twice. */
#define SKETCH_WITNESS_HOURS 12

/*
 * The witnesses of a rounding, itself first.  NIL for any other expression, and for
 * one that is built on any of the excluded expressions.  It is guarded if the query
 * might not compute it for every row.
 */
extern List *sketch_witnesses_of(Node *expression, const Var *column, const List *excluded,
								 bool is_guarded);

/*
 * The comparisons that follow from a condition, and that change their value only once,
 * give or take a few days for each witness after the first.  Each is a list of its witnesses.
 */
extern List *sketch_bounds_of(Node *condition, const Var *column);

/*
 * Whether a scan can evaluate an expression from its arguments and one table's columns
 * alone.  With a table of 0, it may read no column of its query.
 */
extern bool sketch_reads_only(Node *expression, int table);

#endif /* SKETCH_PG_ANSWER_ROUNDING_H */
