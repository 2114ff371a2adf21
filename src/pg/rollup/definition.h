/*
 * definition.h
 *	  The query of a rollup's view, taken apart.
 */
#ifndef SKETCH_PG_ROLLUP_DEFINITION_H
#define SKETCH_PG_ROLLUP_DEFINITION_H

#include "pg/base/compat.h"

#include "nodes/parsenodes.h"

#include "pg/rollup/bucket.h"

/* In every expression here, the table is relation 1. */
typedef struct SketchDefinition
{
	Query *query;	   /* with its aggregates written in measures */
	Oid source;		   /* the table */
	Expr *where;	   /* NULL if it has none */
	List *keys;		   /* the grouping expressions, the unit first */
	List *groupings;   /* a SortGroupClause for each key */
	List *measures;	   /* an Aggref for each, without repeats */
	Node *expressions; /* the keys, the measures and WHERE, for a walker */
	List *columns;	   /* a Var for each column that those read, the unit's first */
	bool merges;	   /* new rows can be added to a stored group */

	/*
	 * The unit is the key whose value a changed row marks, so that all groups with
	 * that value are computed again.  It is the time bucket if there is one, and
	 * else a plain column.  Neither can raise an error, so a write never fails on
	 * their account.  With no unit, a changed row marks every group.
	 */
	bool has_unit;
	SketchBucketing *bucket; /* NULL if there is none */

	/* These let the planner see at once that most queries cannot be answered. */
	Bitmapset *grouped_numbers; /* of the columns in the keys and WHERE */
	List *measured_numbers;		/* the same for each measure */
	double finest_seconds;		/* no key cuts the bucket's column finer; 0 if unknown */
} SketchDefinition;

/* The query that a view has in the catalog.  This takes no lock.  NULL if it is no view. */
extern Query *sketch_view_query(Oid view);

/* The one table that a query reads, or NULL if its FROM clause is anything else. */
extern RangeTblEntry *sketch_only_table(const Query *query);

/* Takes apart a query on one table, and changes it.  It refuses nothing: see refusal.h. */
extern SketchDefinition *sketch_definition_of(Query *query);

/* The place of an expression in a list, from 0, or -1 if it is not there. */
extern int sketch_place_in(const List *expressions, const void *expression);

#endif /* SKETCH_PG_ROLLUP_DEFINITION_H */
