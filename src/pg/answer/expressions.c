/*
 * expressions.c
 *	  Replaces the rollup's keys, and roundings of its time column, by columns of the scan.
 */
#include "pg/answer/expressions.h"

#include "access/nbtree.h"
#include "catalog/pg_type.h"
#include "nodes/nodeFuncs.h"
#include "utils/lsyscache.h"
#include "utils/typcache.h"

#include "pg/answer/rounding.h"

typedef struct Rewriting
{
	SketchMatch *match;
	Index depth; /* of subqueries */
} Rewriting;

/* A group keeps one of its equal values, but 1.0 and 1.00 do not give the same text. */
static bool
equals_are_identical(const Node *key)
{
	int32 modifier = exprTypmod(key);
	Oid type = getBaseTypeAndTypmod(exprType(key), &modifier);

	if (type == NUMERICOID || (type == BPCHAROID && modifier < 0))
		return modifier >= 0;

	const TypeCacheEntry *order = lookup_type_cache(type, TYPECACHE_BTREE_OPFAMILY);
	Oid test = get_opfamily_proc(order->btree_opf, order->btree_opintype, order->btree_opintype,
								 BTEQUALIMAGE_PROC);

	return OidIsValid(test) &&
		   DatumGetBool(OidFunctionCall1Coll(test, exprCollation(key),
											 ObjectIdGetDatum(order->btree_opintype)));
}

static Node *
key_column(SketchMatch *match, int place)
{
	return (Node *) sketch_request_column(match, list_nth(match->keys, place), place + 1);
}

/* Whether this compares a key with constants in the key's own order, as in price > 5. */
static bool
compares_key(const SketchMatch *match, const Node *node)
{
	const ScalarArrayOpExpr *any = (ScalarArrayOpExpr *) node;
	const OpExpr *one = (OpExpr *) node;

	if (!IsA(node, OpExpr) && !IsA(node, ScalarArrayOpExpr))
		return false;

	List *operands = IsA(node, OpExpr) ? one->args : any->args;
	const Node *key = linitial(operands);

	return list_length(operands) == 2 && list_member(match->keys, key) &&
		   sketch_reads_only(lsecond(operands), 0) &&
		   (IsA(node, OpExpr) ? one->inputcollid : any->inputcollid) == exprCollation(key) &&
		   op_in_opfamily(
			   IsA(node, OpExpr) ? one->opno : any->opno,
			   lookup_type_cache(getBaseType(exprType(key)), TYPECACHE_BTREE_OPFAMILY)->btree_opf);
}

static void
reject_column(SketchMatch *match, const Var *column)
{
	if (column->varattno <= 0)
		sketch_reject(match, "Name columns in the query, not a whole row or a system column.");
	else if (equal(column, match->time))
		sketch_reject(
			match,
			"Round %s in the query, with date_trunc, date_bin, extract or a cast to date, "
			"or compare it with < or >.",
			sketch_match_text(match, column));
	else if (getBaseType(column->vartype) == TIMESTAMPTZOID)
		sketch_reject(
			match, "Add a bucket such as date_trunc('hour', %s, 'UTC') to the rollup's GROUP BY.",
			sketch_match_text(match, column));
	else
		sketch_reject(match, "Add %s to the rollup's GROUP BY.", sketch_match_text(match, column));
}

static Node *rewrite(Node *node, Rewriting *rewriting);

/* In a subquery, only plain columns are looked for. */
static Node *
rewrite_in_subquery(Node *node, Rewriting *rewriting)
{
	SketchMatch *match = rewriting->match;

	if ((IsA(node, Aggref) && ((Aggref *) node)->agglevelsup == rewriting->depth) ||
		(IsA(node, GroupingFunc) && ((GroupingFunc *) node)->agglevelsup == rewriting->depth))
		sketch_reject(match, "Move the query's aggregates out of its subqueries.");
	if (!IsA(node, Var) || ((Var *) node)->varlevelsup != rewriting->depth)
		return expression_tree_mutator(node, rewrite, rewriting);

	Var *column = copyObjectImpl(node);

	column->varlevelsup = 0;
	column = (Var *) sketch_rewrite_row_expression((Node *) column, match);
	column->varlevelsup = rewriting->depth;
	return (Node *) column;
}

static Node *
rewrite(Node *node, Rewriting *rewriting)
{
	SketchMatch *match = rewriting->match;

	if (node == NULL || IsA(node, Const) || (match->has_failed && !match->explains))
		return node;
	if (IsA(node, Query))
	{
		Rewriting deeper = {match, rewriting->depth + 1};

		return (Node *) query_tree_mutator((Query *) node, rewrite, &deeper, 0);
	}
	if (rewriting->depth > 0)
		return rewrite_in_subquery(node, rewriting);

	int place = sketch_place_in(match->keys, node);

	if (place >= 0)
	{
		if (!equals_are_identical(node))
			sketch_reject(
				match, "Equal values of %s can look different, so only group by it or compare it.",
				sketch_match_text(match, node));
		return key_column(match, place);
	}
	if (compares_key(match, node))
		return expression_tree_mutator(node, sketch_rewrite_group_expression, match);

	List *witnesses = match->time != NULL
						  ? sketch_witnesses_of(node, match->time, match->keys, match->is_guarded)
						  : NIL;

	if (witnesses != NIL)
	{
		match->request.witnesses = list_concat_unique(match->request.witnesses, witnesses);
		return (Node *) sketch_request_column(match, node, SKETCH_ROUNDING);
	}
	if (IsA(node, Var) && (int) ((Var *) node)->varno == match->table &&
		((Var *) node)->varlevelsup == 0)
		reject_column(match, (Var *) node);

	bool was_guarded = match->is_guarded;

	match->is_guarded |= IsA(node, CaseExpr);
	node = expression_tree_mutator(node, rewrite, rewriting);
	match->is_guarded = was_guarded;
	return node;
}

Node *
sketch_rewrite_row_expression(Node *expression, SketchMatch *match)
{
	return rewrite(expression, &(Rewriting){match, 0});
}

Node *
sketch_rewrite_group_expression(Node *expression, SketchMatch *match)
{
	if (expression == NULL || IsA(expression, List))
		return expression_tree_mutator(expression, sketch_rewrite_group_expression, match);

	int place = IsA(expression, Const) ? -1 : sketch_place_in(match->keys, expression);

	return place >= 0 ? key_column(match, place) : sketch_rewrite_row_expression(expression, match);
}
