/*
 * conditions.c
 *	  Divides a query's conditions between the query and the scan.
 *
 * A condition on the time alone moves to the scan.  One that the rollup's own WHERE
 * ensures is not needed for stored groups.  Any other stays in the query, and the scan
 * also gets a copy if it reads the table alone, so as to read fewer rows.
 */
#include "pg/answer/conditions.h"

#include "miscadmin.h"
#include "nodes/makefuncs.h"
#include "nodes/nodeFuncs.h"
#include "optimizer/clauses.h"
#include "optimizer/optimizer.h"
#include "rewrite/rewriteManip.h"

#include "pg/answer/expressions.h"
#include "pg/answer/rounding.h"
#include "pg/rollup/text.h"

static List *
conjuncts(Node *condition)
{
	List *all = NIL;
	ListCell *cell;

	check_stack_depth();
	if (!is_andclause(condition))
		return condition != NULL ? list_make1(condition) : NIL;
	foreach (cell, ((BoolExpr *) condition)->args)
		all = list_concat(all, conjuncts(lfirst(cell)));
	return all;
}

/* Conditions of the query, in the form that the server's proofs need. */
static List *
provable(const SketchMatch *match, List *conditions)
{
	Node *copy = copyObjectImpl(make_ands_explicit(conditions));

	ChangeVarNodes(copy, match->table, 1, 0);
	return make_ands_implicit((Expr *) eval_const_expressions(NULL, copy));
}

static List *
rollup_conditions(const SketchMatch *match)
{
	Node *where = copyObjectImpl(match->rollup->definition->where);

	return make_ands_implicit((Expr *) eval_const_expressions(NULL, where));
}

/* The log must also have the columns to evaluate it. */
static bool
holds_in_rollup(const SketchMatch *match, Node *condition)
{
	const SketchDefinition *definition = match->rollup->definition;

	if (definition->where == NULL)
		return false;

	Node *copy = copyObjectImpl(condition);

	ChangeVarNodes(copy, match->table, 1, 0);
	return list_difference(pull_vars_of_level(copy, 0), definition->columns) == NIL &&
		   predicate_implied_by(provable(match, list_make1(condition)), rollup_conditions(match),
								false);
}

/* From the scan's columns to those of "groups". */
static Node *
renumber_columns(Node *node, const List *places)
{
	if (node == NULL || !IsA(node, Var) || ((Var *) node)->varlevelsup > 0)
		return expression_tree_mutator(node, renumber_columns, (void *) places);

	Var *column = copyObjectImpl(node);

	column->varattno = column->varattnosyn =
		(AttrNumber) list_nth_int(places, column->varattno - 1);
	return (Node *) column;
}

/* Returns whether the query still needs a condition that reads the table alone. */
static bool
give_to_scan(SketchMatch *match, Node *condition)
{
	SketchRequest *request = &match->request;
	SketchMatch alone = sketch_begin_trial(match);

	request->conditions = lappend(request->conditions, condition);
	if (match->time != NULL)
		request->bounds = list_concat(request->bounds, sketch_bounds_of(condition, match->time));
	if (holds_in_rollup(match, condition))
		return false;

	alone.request = (SketchRequest){0};

	Node *rewritten = sketch_rewrite_row_expression(condition, &alone);
	List *places = alone.request.places;

	if (alone.has_failed)
		return true;
	if (!list_member_int(places, SKETCH_ROUNDING))
	{
		/* A stored group can outlast its rows, and then no user's function may see it. */
		if (!contain_leaked_vars(rewritten))
			request->stored_conditions =
				lappend(request->stored_conditions, renumber_columns(rewritten, places));
		return true;
	}
	if (list_difference_int(places, list_make1_int(SKETCH_ROUNDING)) != NIL)
		return true;

	/* As in a scan of the table, a plain comparison goes first, and so guards a function. */
	request->time_conditions = list_insert_nth(
		request->time_conditions, IsA(rewritten, Var) ? 0 : list_length(request->time_conditions),
		lcons(condition, alone.request.witnesses));
	return false;
}

static Node *
rewrite_filter(Node *filter, SketchMatch *match)
{
	List *kept = NIL;
	ListCell *cell;

	foreach (cell, conjuncts(filter))
	{
		Node *condition = lfirst(cell);

		if (!contain_vars_of_level(condition, 0) || !sketch_reads_only(condition, match->table) ||
			give_to_scan(match, condition))
			kept = lappend(kept, sketch_rewrite_row_expression(condition, match));
	}
	return kept != NIL ? (Node *) make_ands_explicit(kept) : NULL;
}

/* The ON clause of an outer join removes none of the table's rows, so the scan cannot apply it. */
static Node *
rewrite_tree(Node *node, SketchMatch *match)
{
	check_stack_depth();
	if (IsA(node, FromExpr))
	{
		const FromExpr *from = (FromExpr *) node;
		List *items = NIL;
		ListCell *cell;

		foreach (cell, from->fromlist)
			items = lappend(items, rewrite_tree(lfirst(cell), match));
		return (Node *) makeFromExpr(items, rewrite_filter(from->quals, match));
	}
	if (!IsA(node, JoinExpr))
		return node;

	JoinExpr *join = makeNode(JoinExpr);

	*join = *(JoinExpr *) node;
	join->larg = rewrite_tree(join->larg, match);
	join->rarg = rewrite_tree(join->rarg, match);
	join->quals = join->jointype == JOIN_INNER ? rewrite_filter(join->quals, match)
											   : sketch_rewrite_row_expression(join->quals, match);
	return (Node *) join;
}

FromExpr *
sketch_rewrite_conditions(FromExpr *from, SketchMatch *match)
{
	const SketchDefinition *definition = match->rollup->definition;
	FromExpr *result = (FromExpr *) rewrite_tree((Node *) from, match);

	if (definition->where != NULL &&
		!predicate_implied_by(rollup_conditions(match), provable(match, match->request.conditions),
							  false))
		sketch_reject(match,
					  "The rollup has only the rows where %s: add that to the query's WHERE.",
					  sketch_readable(definition->source, definition->where));
	return result;
}
