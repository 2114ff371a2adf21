/*
 * definition.c
 *	  Finds the keys, the measures and the unit of a view.
 */
#include "pg/rollup/definition.h"

#include "pg/base/compat_rollup.h"

#include "catalog/pg_rewrite.h"
#include "nodes/nodeFuncs.h"
#include "parser/parsetree.h"
#include "rewrite/rewriteManip.h"
#include "rewrite/rewriteSupport.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"
#include "utils/syscache.h"

#include "pg/planner/time_bucket.h"
#include "pg/rollup/measure.h"

Query *
sketch_view_query(Oid view)
{
	HeapTuple rule =
		SearchSysCache2(RULERELNAME, ObjectIdGetDatum(view), CStringGetDatum(ViewSelectRuleName));
	bool is_null;

	if (!HeapTupleIsValid(rule))
		return NULL;

	char *stored = TextDatumGetCString(
		SysCacheGetAttr(RULERELNAME, rule, Anum_pg_rewrite_ev_action, &is_null));
	List *actions = stringToNode(stored);

	ReleaseSysCache(rule);
	pfree(stored);
	return linitial_node(Query, actions);
}

RangeTblEntry *
sketch_only_table(const Query *query)
{
	List *from = query->jointree->fromlist;

	if (list_length(from) != 1 || !IsA(linitial(from), RangeTblRef))
		return NULL;

	RangeTblEntry *table = rt_fetch(linitial_node(RangeTblRef, from)->rtindex, query->rtable);

	return table->rtekind == RTE_RELATION ? table : NULL;
}

int
sketch_place_in(const List *expressions, const void *expression)
{
	for (int i = 0; i < list_length(expressions); i++)
		if (equal(list_nth(expressions, i), expression))
			return i;
	return -1;
}

static Node *
write_in_measures(Node *node, void *unused)
{
	if (node != NULL && IsA(node, Aggref))
		return (Node *) sketch_in_measures((Aggref *) node);
	return expression_tree_mutator(node, write_in_measures, NULL);
}

static Node *
normalize(Query *query, void *clause)
{
	Node *flat = sketch_flatten_groups(query, (Node *) clause);

	ChangeVarNodes(flat, linitial_node(RangeTblRef, query->jointree->fromlist)->rtindex, 1, 0);
	return write_in_measures(flat, NULL);
}

static bool
collect_measures(Node *node, List **measures)
{
	if (node == NULL || !IsA(node, Aggref))
		return expression_tree_walker(node, collect_measures, measures);
	*measures = list_append_unique(*measures, node);
	return false;
}

/* How well a key would serve as the unit, from 0 for not at all. */
static int
rank_as_unit(Expr *key, const SortGroupClause *grouping)
{
	const SketchBucketing *bucket = sketch_bucket_recognize(key);
	Oid type = exprType((Node *) key);

	if (bucket != NULL)
		return bucket->steps != NIL ? 3 : 2;

	/* Marked values are sorted, and then looked for with = ANY (array). */
	return IsA(key, Var) && OidIsValid(grouping->sortop) && !type_is_array_domain(type) &&
		   OidIsValid(get_array_type(getBaseType(type)));
}

static void
find_keys(SketchDefinition *definition)
{
	const Query *query = definition->query;
	List *groupings = list_copy(query->groupClause);
	SortGroupClause *unit = NULL;
	int best_rank = 0;
	ListCell *cell;

	foreach (cell, groupings)
	{
		Expr *key = (Expr *) get_sortgroupclause_expr(lfirst(cell), query->targetList);
		int rank = rank_as_unit(key, lfirst(cell));

		if (rank > best_rank)
		{
			unit = lfirst(cell);
			best_rank = rank;
		}
	}
	if (unit != NULL)
		groupings = lcons(unit, list_delete_ptr(groupings, unit));

	definition->groupings = groupings;
	definition->keys = get_sortgrouplist_exprs(groupings, query->targetList);
	definition->has_unit = unit != NULL;
	definition->bucket = unit != NULL ? sketch_bucket_recognize(linitial(definition->keys)) : NULL;
}

static Bitmapset *
column_numbers(void *expressions)
{
	Bitmapset *numbers = NULL;
	ListCell *cell;

	foreach (cell, pull_var_clause(expressions, PVC_RECURSE_AGGREGATES))
		numbers = bms_add_member(numbers, Max(lfirst_node(Var, cell)->varattno, 0));
	return numbers;
}

static void
summarize(SketchDefinition *definition)
{
	SketchTimeBucket unit;
	ListCell *cell;

	foreach (cell, definition->measures)
		definition->measured_numbers =
			lappend(definition->measured_numbers, column_numbers(lfirst(cell)));
	definition->grouped_numbers = column_numbers(list_make2(definition->keys, definition->where));
	if (definition->bucket != NULL && sketch_time_bucket_of(linitial(definition->keys), &unit) &&
		!bms_is_member(unit.column->varattno, column_numbers(list_copy_tail(definition->keys, 1))))
		definition->finest_seconds = unit.seconds;
}

SketchDefinition *
sketch_definition_of(Query *query)
{
	SketchDefinition *definition = palloc0(sizeof(SketchDefinition));
	ListCell *cell;

	query->targetList = (List *) normalize(query, query->targetList);
	query->havingQual = normalize(query, query->havingQual);
	definition->query = query;
	definition->source = sketch_only_table(query)->relid;
	definition->where = (Expr *) normalize(query, query->jointree->quals);
	find_keys(definition);
	collect_measures((Node *) list_make2(query->targetList, query->havingQual),
					 &definition->measures);

	definition->expressions =
		(Node *) list_make3(definition->keys, definition->measures, definition->where);
	definition->columns =
		list_concat_unique(NIL, pull_var_clause(definition->expressions, PVC_RECURSE_AGGREGATES));
	definition->merges = true;
	foreach (cell, definition->measures)
		definition->merges &= sketch_measure_merge(lfirst(cell)) != SKETCH_MERGE_NEVER;
	summarize(definition);
	return definition;
}
