/*
 * verdict.c
 *	  Evaluates a request's roundings, conditions and witnesses at chosen times.
 */
#include "pg/answer/verdict.h"

#include "catalog/pg_type.h"
#include "executor/executor.h"
#include "miscadmin.h"
#include "nodes/nodeFuncs.h"
#include "optimizer/optimizer.h"
#include "utils/datum.h"
#include "utils/lsyscache.h"
#include "utils/timestamp.h"

#include "pg/answer/rounding.h"

/* A longer bucket is not worth proving, and an endless one cannot be proved. */
#define LONGEST_PROOF_DAYS 400

/* Bounds are looked for between the years 1 and 9999, given in days from 2000. */
#define FIRST_BOUND_DAY (-730000)
#define LAST_BOUND_DAY 2921000

/* A change of clocks turns a time back by less than this, and so does adding months to it. */
#define MARGIN_DAYS 4

typedef struct Compiled
{
	ExprState *state;
	int16 length;
	bool by_value;
} Compiled;

struct SketchJudge
{
	const SketchBucketing *bucket;
	int64 day;			  /* in the units of the time column */
	ExprContext *context; /* where the time is $1 */

	/* These are as in the request, with a Compiled for each expression. */
	List *witnesses;
	List *time_conditions;
	List *bounds;
	List *roundings; /* NULL for any other column */

	int64 known_bucket; /* the next span is guessed from this one's */
	SketchTimeSpan known_span;
};

static Node *
time_as_parameter(Node *node, void *unused)
{
	if (node == NULL || !IsA(node, Var))
		return expression_tree_mutator(node, time_as_parameter, NULL);

	Param *time = makeNode(Param);

	time->paramkind = PARAM_EXTERN;
	time->paramid = 1;
	time->paramtype = exprType(node);
	time->paramtypmod = -1;
	return (Node *) time;
}

/* Compiles an expression, or each of those in a list of any depth. */
static void *
compile(void *node)
{
	List *all = NIL;
	ListCell *cell;

	if (node == NULL || IsA(node, List))
	{
		foreach (cell, (List *) node)
			all = lappend(all, compile(lfirst(cell)));
		return all;
	}

	Compiled *compiled = palloc(sizeof(Compiled));

	compiled->state =
		ExecInitExpr(expression_planner((Expr *) time_as_parameter(node, NULL)), NULL);
	get_typlenbyval(exprType(node), &compiled->length, &compiled->by_value);
	return compiled;
}

SketchJudge *
sketch_judge_create(const SketchBucketing *bucket, const SketchRequest *request)
{
	SketchJudge *judge = palloc(sizeof(SketchJudge));
	ParamListInfo time = makeParamList(1);

	*judge = (SketchJudge){.bucket = bucket,
						   .day = bucket->column_type == DATEOID ? 1 : USECS_PER_DAY,
						   .context = CreateStandaloneExprContext(),
						   .witnesses = compile(request->witnesses),
						   .time_conditions = compile(request->time_conditions),
						   .bounds = compile(request->bounds)};
	for (int i = 0; i < list_length(request->columns); i++)
		judge->roundings =
			lappend(judge->roundings, list_nth_int(request->places, i) == SKETCH_ROUNDING
										  ? compile(list_nth(request->columns, i))
										  : NULL);
	time->params[0] = (ParamExternData){.ptype = bucket->column->vartype};
	judge->context->ecxt_param_list_info = time;
	return judge;
}

/* A NULL time stands for NULL.  The result lasts until the judge's context is reset. */
static NullableDatum
evaluate(SketchJudge *judge, const Compiled *expression, const int64 *time)
{
	ParamExternData *parameter = &judge->context->ecxt_param_list_info->params[0];
	MemoryContext caller = MemoryContextSwitchTo(judge->context->ecxt_per_tuple_memory);
	NullableDatum result;

	parameter->isnull = time == NULL;
	parameter->value = time != NULL ? sketch_time_to_datum(judge->bucket->column_type, *time) : 0;
	result.value = ExecEvalExpr(expression->state, judge->context, &result.isnull);
	MemoryContextSwitchTo(caller);
	return result;
}

static bool
holds_at(SketchJudge *judge, const Compiled *condition, const int64 *time)
{
	NullableDatum result = evaluate(judge, condition, time);

	return !result.isnull && DatumGetBool(result.value);
}

static bool
keeps_value(SketchJudge *judge, const Compiled *witness, const SketchTimeSpan *span)
{
	int64 stride = Max(judge->day * SKETCH_WITNESS_HOURS / HOURS_PER_DAY, 1);
	NullableDatum first = evaluate(judge, witness, &span->first);

	for (int64 time = span->first; time < span->last;)
	{
		time = Min(time + stride, span->last);

		NullableDatum later = evaluate(judge, witness, &time);

		if (later.isnull != first.isnull ||
			(!first.isnull &&
			 !datumIsEqual(first.value, later.value, witness->by_value, witness->length)))
			return false;
	}
	return true;
}

static bool
is_steady(SketchJudge *judge, const List *witnesses, int skipped, const SketchTimeSpan *span)
{
	ListCell *cell;

	if (span == NULL || span->first == span->last)
		return true;
	for_each_from (cell, witnesses, skipped)
		if ((double) span->last - (double) span->first > (double) judge->day * LONGEST_PROOF_DAYS ||
			!keeps_value(judge, lfirst(cell), span))
			return false;
	return true;
}

bool
sketch_judge_cuts(SketchJudge *judge, const SketchTimeSpan *span)
{
	ListCell *cell;

	ResetExprContext(judge->context);
	foreach (cell, judge->time_conditions)
		if (!is_steady(judge, lfirst(cell), 1, span))
			return true;
	return !is_steady(judge, judge->witnesses, 0, span);
}

SketchVerdict
sketch_judge_verdict(SketchJudge *judge, const SketchTimeSpan *span)
{
	ListCell *cell;

	CHECK_FOR_INTERRUPTS();
	ResetExprContext(judge->context);
	foreach (cell, judge->time_conditions)
	{
		const List *condition = lfirst(cell);

		if (!is_steady(judge, condition, 1, span))
			return SKETCH_RAGGED;
		if (!holds_at(judge, linitial(condition), span != NULL ? &span->first : NULL))
			return SKETCH_UNWANTED;
	}
	return is_steady(judge, judge->witnesses, 0, span) ? SKETCH_WHOLE : SKETCH_RAGGED;
}

NullableDatum *
sketch_judge_roundings(SketchJudge *judge, const SketchTimeSpan *span)
{
	NullableDatum *values = palloc0(list_length(judge->roundings) * sizeof(NullableDatum));

	for (int i = 0; i < list_length(judge->roundings); i++)
	{
		const Compiled *rounding = list_nth(judge->roundings, i);

		if (rounding == NULL)
			continue;
		values[i] = evaluate(judge, rounding, span != NULL ? &span->first : NULL);
		if (!values[i].isnull)
			values[i].value = datumCopy(values[i].value, rounding->by_value, rounding->length);
	}
	return values;
}

SketchTimeSpan
sketch_judge_span(SketchJudge *judge, int64 bucket)
{
	SketchTimeSpan span =
		sketch_bucket_span_like(judge->bucket, bucket, judge->known_bucket, judge->known_span);

	if (span.is_exact)
	{
		judge->known_bucket = bucket;
		judge->known_span = span;
	}
	return span;
}

static void
apply_bound(SketchJudge *judge, const Compiled *condition, int64 margin, SketchBounds *times)
{
	int64 before = FIRST_BOUND_DAY * judge->day;
	int64 after = LAST_BOUND_DAY * judge->day;
	bool holds_after = holds_at(judge, condition, &after);

	if (holds_at(judge, condition, &before) == holds_after)
		return;
	while (after - before > 1)
	{
		int64 middle = before + (after - before) / 2;

		*(holds_at(judge, condition, &middle) == holds_after ? &after : &before) = middle;
	}
	if (holds_after)
		times->first = Max(times->first, after - margin);
	else
		times->last = Min(times->last, before + margin);
}

SketchBounds
sketch_judge_times(SketchJudge *judge, bool with_margin)
{
	SketchBounds times = {PG_INT64_MIN, PG_INT64_MAX};
	ListCell *cell;

	foreach (cell, judge->bounds)
	{
		const List *bound = lfirst(cell);
		int64 turns = with_margin ? list_length(bound) - 1 : 0;

		apply_bound(judge, linitial(bound), turns * MARGIN_DAYS * judge->day, &times);
	}
	return times;
}

/* Near a change of clocks, a later time can have an earlier bucket. */
static int64
outer_bucket(SketchJudge *judge, int64 time, int direction)
{
	int64 bucket = sketch_bucket_of(judge->bucket, time);

	if (sketch_judge_span(judge, bucket).is_exact)
		return bucket;
	return sketch_bucket_of(judge->bucket, time + judge->day * MARGIN_DAYS * direction);
}

SketchBounds
sketch_judge_buckets(SketchJudge *judge, SketchBounds times)
{
	if (times.first != PG_INT64_MIN)
		times.first = outer_bucket(judge, times.first, -1);
	if (times.last != PG_INT64_MAX)
		times.last = outer_bucket(judge, times.last, 1);
	return times;
}
