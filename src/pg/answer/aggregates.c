/*
 * aggregates.c
 *	  Finds the share of each partial group in an aggregate, and merges the shares.
 *
 * A share is the aggregate's result for the rows of one group.  Mostly it is a stored
 * measure.  But the keys are the same in all those rows, so a FILTER or a CASE on them
 * can move outside: the share of sum(CASE WHEN site = 1 THEN bytes ELSE 2 END) is
 * CASE WHEN site = 1 THEN sum(bytes) ELSE 2 * count(*) END.
 */
#include "pg/answer/aggregates.h"

#include "access/transam.h"
#include "catalog/pg_type.h"
#include "miscadmin.h"
#include "nodes/makefuncs.h"
#include "nodes/nodeFuncs.h"
#include "optimizer/optimizer.h"
#include "parser/parse_coerce.h"
#include "utils/fmgroids.h"
#include "utils/lsyscache.h"

#include "pg/answer/expressions.h"
#include "pg/answer/measures.h"
#include "pg/answer/nodes.h"
#include "pg/generic/datum.h"
#include "pg/planner/objects.h"
#include "pg/planner/registry.h"
#include "pg/rollup/measure.h"

/* Once the trial has failed, what is returned here means nothing. */
typedef struct Sharing
{
	SketchMatch trial;
	bool is_larger; /* a stored sketch is larger than the one asked for */
} Sharing;

static Expr *share_of(Sharing *sharing, const Aggref *aggregate);

static Expr *
fail(Sharing *sharing, const Aggref *aggregate)
{
	sharing->trial.has_failed = true;
	return (Expr *) aggregate;
}

static Expr *
of_group(Sharing *sharing, void *expression)
{
	return (Expr *) sketch_rewrite_row_expression(expression, &sharing->trial);
}

static Expr *
empty_sketch(const Aggref *aggregate, SketchSize size)
{
	Sketch empty = {.type = sketch_mergeable_type(aggregate->aggtype), .size = size};

	return sketch_constant(aggregate->aggtype, sketch_finish(&empty));
}

static Expr *
share_of_value(Sharing *sharing, const Aggref *aggregate, Expr *value)
{
	Aggref *other = copyObjectImpl(aggregate);

	linitial_node(TargetEntry, other->args)->expr = value;
	return share_of(sharing, other);
}

static Expr *
share_of_case(Sharing *sharing, const Aggref *aggregate, const CaseExpr *values)
{
	CaseExpr *shares = copyObjectImpl(values);
	ListCell *cell;

	shares->casetype = aggregate->aggtype;
	shares->casecollid = aggregate->aggcollid;
	shares->arg = of_group(sharing, shares->arg);
	foreach (cell, shares->args)
	{
		CaseWhen *when = lfirst(cell);

		when->expr = of_group(sharing, when->expr);
		when->result = share_of_value(sharing, aggregate, when->result);
	}
	shares->defresult = share_of_value(sharing, aggregate, shares->defresult);
	return (Expr *) shares;
}

static Expr *
rows_of_group(Sharing *sharing)
{
	Aggref *count =
		sketch_simple_aggregate(F_COUNT_ANY, INT8OID, (Expr *) makeBoolConst(true, false));
	int place = sketch_find_measure(&sharing->trial, count);

	return place >= 0 ? share_of(sharing, count) : fail(sharing, count);
}

static Expr *
converted(Expr *number, Oid type)
{
	return (Expr *) coerce_to_target_type(NULL, (Node *) number, exprType((Node *) number), type,
										  -1, COERCION_IMPLICIT, COERCE_IMPLICIT_CAST, -1);
}

/* The share of a value that is the same in all the rows of a group. */
static Expr *
share_of_steady_value(Sharing *sharing, const Aggref *aggregate, Expr *value)
{
	Oid type = aggregate->aggtype;
	Oid multiply = type == INT8OID		? F_INT8MUL
				   : type == NUMERICOID ? F_NUMERIC_MUL
				   : type == FLOAT8OID	? F_FLOAT8MUL
										: InvalidOid;

	value = of_group(sharing, value);
	if (sharing->trial.has_failed)
		return value;
	switch (sketch_measure_merge(aggregate))
	{
		case SKETCH_MERGE_REPEAT:
			return value;
		case SKETCH_MERGE_COUNT:
			return sketch_choice(sketch_null_test(value, IS_NOT_NULL), rows_of_group(sharing),
								 NULL);
		case SKETCH_MERGE_SUM:
			if (OidIsValid(multiply))
				return sketch_call_of(
					multiply,
					list_make2(converted(value, type), converted(rows_of_group(sharing), type)));
			return fail(sharing, aggregate);
		default:
			return fail(sharing, aggregate);
	}
}

/* Rows of NULL give a sketch its size, and give other aggregates nothing. */
static Expr *
share_of_null(Sharing *sharing, const Aggref *aggregate)
{
	if (sketch_measure_merge(aggregate) != SKETCH_MERGE_UNION)
		return (Expr *) makeNullConst(aggregate->aggtype, -1, aggregate->aggcollid);

	SketchSize size = sketch_size_built_by(aggregate);

	return size != SKETCH_UNSIZED ? empty_sketch(aggregate, size) : fail(sharing, aggregate);
}

static Expr *
share_of(Sharing *sharing, const Aggref *aggregate)
{
	SketchMatch *match = &sharing->trial;
	int place = sketch_find_measure(match, aggregate);

	check_stack_depth();
	if (place >= 0)
	{
		Aggref *measure = list_nth(match->measures, place);

		sharing->is_larger |= sketch_size_built_by(measure) != sketch_size_built_by(aggregate);
		return sketch_request_column(match, measure, list_length(match->keys) + place + 1);
	}

	/* The one group of a rollup with no keys may have no rows, which only its measures show. */
	if (match->keys == NIL)
		return fail(sharing, aggregate);
	if (aggregate->aggfilter != NULL)
	{
		Aggref unfiltered = *aggregate;

		unfiltered.aggfilter = NULL;

		Expr *share = share_of(sharing, &unfiltered);

		return sketch_choice(of_group(sharing, aggregate->aggfilter), copyObjectImpl(share), NULL);
	}
	if (aggregate->args == NIL)
		return fail(sharing, aggregate);

	Expr *value = sketch_aggregated_value(aggregate);

	if (IsA(value, CaseExpr))
		return share_of_case(sharing, aggregate, (CaseExpr *) value);
	if (IsA(value, Const) && ((Const *) value)->constisnull)
		return share_of_null(sharing, aggregate);
	return share_of_steady_value(sharing, aggregate, value);
}

/* The sketch of no rows has no size, and must not get one. */
static Expr *
folded(const Aggref *aggregate, Expr *merged)
{
	Oid type = aggregate->aggtype;
	Expr *has_size =
		sketch_comparison(sketch_relabeled(copyObjectImpl(merged), BYTEAOID), "<>",
						  sketch_relabeled(empty_sketch(aggregate, SKETCH_UNSIZED), BYTEAOID));
	Node *fitted = coerce_to_target_type(NULL, copyObjectImpl(merged), type, type,
										 sketch_size_built_by(aggregate), COERCION_EXPLICIT,
										 COERCE_EXPLICIT_CAST, -1);

	return sketch_choice(has_size, (Expr *) fitted, merged);
}

static SketchMatch
trial_within(const Aggref *aggregate, const SketchMatch *match)
{
	SketchMatch trial = sketch_begin_trial(match);

	trial.is_guarded =
		aggregate->aggfilter != NULL ||
		(aggregate->args != NIL && IsA(sketch_aggregated_value(aggregate), CaseExpr));
	return trial;
}

static Expr *
merge_of_shares(const Aggref *aggregate, SketchMatch *match)
{
	SketchMerge merge = sketch_measure_merge(aggregate);

	if (merge == SKETCH_MERGE_UNKNOWN || merge == SKETCH_MERGE_NEVER)
		return NULL;

	Sharing sharing = {.trial = trial_within(aggregate, match)};
	Expr *share = share_of(&sharing, aggregate);

	if (sharing.trial.has_failed)
		return NULL;
	sketch_keep_trial(match, &sharing.trial);

	Expr *merged =
		sketch_merge_stored(aggregate, share, sketch_union_aggregate(aggregate->aggtype));

	return sharing.is_larger ? folded(aggregate, merged) : merged;
}

static bool
ignores_repeats(const Aggref *aggregate)
{
	if (aggregate->aggdistinct != NIL)
		return true;

	const char *name = aggregate->aggfnoid >= FirstNormalObjectId
						   ? sketch_own_function_name(aggregate->aggfnoid)
						   : NULL;

	return name != NULL && (strcmp(name, "hll_add_agg") == 0 || strcmp(name, "theta_add_agg") == 0);
}

/* To count(DISTINCT site), one row of a group is as good as all. */
static Expr *
aggregate_of_groups(Aggref *aggregate, SketchMatch *match)
{
	SketchMatch trial = trial_within(aggregate, match);
	Node *result =
		expression_tree_mutator((Node *) aggregate, sketch_rewrite_row_expression, &trial);

	if (trial.has_failed)
		return NULL;
	sketch_keep_trial(match, &trial);
	return (Expr *) result;
}

/* A FILTER that the keys can decide need not be stored. */
static const char *
measure_to_add(const SketchMatch *match, const Aggref *aggregate)
{
	SketchMatch trial = sketch_begin_trial(match);
	Aggref measure = *aggregate;

	sketch_rewrite_row_expression((Node *) aggregate->aggfilter, &trial);
	if (!trial.has_failed)
		measure.aggfilter = NULL;
	return sketch_match_text(match, &measure);
}

static const char *
reason_for(const SketchMatch *match, const Aggref *aggregate)
{
	const char *text = measure_to_add(match, aggregate);
	SketchMerge merge = sketch_measure_merge(aggregate);

	if (text == NULL)
		return psprintf("The query's %s reads more than the table: apply it to the grouped rows.",
						get_func_name(aggregate->aggfnoid));
	if (aggregate->aggfnoid == F_COUNT_ANY && aggregate->aggdistinct != NIL)
		return psprintf("%s is exact here: use sketch.approximate, or approx_count_distinct.",
						text);
	if (strncmp(get_func_name(aggregate->aggfnoid), "percentile_", strlen("percentile_")) == 0)
		return psprintf("%s is exact here: use sketch.approximate, or approx_percentile.", text);
	if (merge == SKETCH_MERGE_UNKNOWN || merge == SKETCH_MERGE_NEVER)
		return psprintf("Stored results of %s do not merge: use count, sum, avg, min, max, "
						"bool_and, bool_or or an _add_agg.",
						text);
	return psprintf("Add %s to the rollup.", text);
}

Expr *
sketch_rewrite_aggregate(Aggref *aggregate, SketchMatch *match)
{
	Expr *result = merge_of_shares(aggregate, match);

	if (result == NULL && match->keys != NIL && ignores_repeats(aggregate))
		result = aggregate_of_groups(aggregate, match);
	if (result != NULL)
		return result;
	sketch_reject(match, "%s", reason_for(match, aggregate));
	return (Expr *) aggregate;
}
