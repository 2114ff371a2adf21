/*
 * bucket.c
 *	  Recognises and computes time buckets, and finds their edges.
 *
 * Later times have later buckets, so a binary search finds the edges of any of them.
 * The exception is a zone that turns its clocks back: there a span is widened.
 */
#include "pg/rollup/bucket.h"

#include "catalog/pg_type.h"
#include "nodes/nodeFuncs.h"
#include "optimizer/optimizer.h"
#include "utils/date.h"
#include "utils/fmgroids.h"
#include "utils/fmgrprotos.h"
#include "utils/lsyscache.h"
#include "utils/timestamp.h"

#include "pg/planner/objects.h"

#define MAX_ARGUMENTS 3

/* About 2000 BC to AD 100000, in days from 2000. */
#define EARLIEST_DAY INT64CONST(-1460000)
#define LATEST_DAY INT64CONST(35790000)

/* No zone has moved its clocks by more than a day. */
#define CLOCK_CHANGE_DAYS 2

typedef struct StepForm
{
	Oid function;
	int time_argument;
	int zone_argument; /* -1 unless it takes the name of a zone */
} StepForm;

static const StepForm step_forms[] = {{F_DATE_TRUNC_TEXT_TIMESTAMP, 1, -1},
									  {F_DATE_TRUNC_TEXT_TIMESTAMPTZ_TEXT, 1, 2},
									  {F_DATE_BIN_INTERVAL_TIMESTAMP_TIMESTAMP, 1, -1},
									  {F_DATE_BIN_INTERVAL_TIMESTAMPTZ_TIMESTAMPTZ, 1, -1},
									  {F_DATE_TIMESTAMP, 0, -1},
									  {F_TIMESTAMP_DATE, 0, -1},
									  {F_TIMEZONE_TEXT_TIMESTAMP, 1, 0},
									  {F_TIMEZONE_TEXT_TIMESTAMPTZ, 1, 0},
									  {F_TIMEZONE_INTERVAL_TIMESTAMP, 1, -1},
									  {F_TIMEZONE_INTERVAL_TIMESTAMPTZ, 1, -1}};

typedef struct Step
{
	const StepForm *form;
	FmgrInfo function;
	Datum arguments[MAX_ARGUMENTS];
} Step;

int64
sketch_time_from_datum(Oid type, Datum time)
{
	return type == DATEOID ? DatumGetDateADT(time) : DatumGetTimestamp(time);
}

Datum
sketch_time_to_datum(Oid type, int64 time)
{
	return type == DATEOID ? DateADTGetDatum((DateADT) time) : TimestampGetDatum(time);
}

static int64
day_length(Oid type)
{
	return type == DATEOID ? 1 : USECS_PER_DAY;
}

static int64
infinity(Oid type, bool is_future)
{
	if (type == DATEOID)
		return is_future ? DATEVAL_NOEND : DATEVAL_NOBEGIN;
	return is_future ? DT_NOEND : DT_NOBEGIN;
}

static bool
is_infinite(Oid type, int64 time)
{
	return time == infinity(type, time > 0);
}

static bool
is_in_range(Oid type, int64 time)
{
	return time >= EARLIEST_DAY * day_length(type) && time <= LATEST_DAY * day_length(type);
}

static bool
needs_more_than_built_in_code(Node *node, void *unused)
{
	if (node == NULL || IsA(node, Const))
		return false;
	if (!IsA(node, List) && !IsA(node, FuncExpr) && !IsA(node, OpExpr) && !IsA(node, RelabelType))
		return true;
	return sketch_calls_added_function(node) ||
		   expression_tree_walker(node, needs_more_than_built_in_code, NULL);
}

/* Returns NULL unless the call has one of the forms, and constants for its other arguments. */
static Step *
make_step(const FuncExpr *call)
{
	Step *step = palloc0(sizeof(Step));

	for (size_t i = 0; i < lengthof(step_forms); i++)
		if (step_forms[i].function == call->funcid)
			step->form = &step_forms[i];
	if (step->form == NULL)
		return NULL;

	for (int i = 0; i < list_length(call->args); i++)
	{
		Node *argument = list_nth(call->args, i);

		if (i == step->form->time_argument)
			continue;
		if (needs_more_than_built_in_code(argument, NULL))
			return NULL;
		argument = eval_const_expressions(NULL, argument);
		if (!IsA(argument, Const) || ((Const *) argument)->constisnull)
			return NULL;
		step->arguments[i] = ((Const *) argument)->constvalue;
	}
	fmgr_info(call->funcid, &step->function);
	return step;
}

SketchBucketing *
sketch_bucket_recognize(Expr *expression)
{
	SketchBucketing *bucket = palloc0(sizeof(SketchBucketing));

	bucket->type = getBaseType(exprType((Node *) expression));
	if (bucket->type != DATEOID && bucket->type != TIMESTAMPOID && bucket->type != TIMESTAMPTZOID)
		return NULL;

	while (!IsA(expression, Var))
	{
		if (IsA(expression, RelabelType))
		{
			expression = ((RelabelType *) expression)->arg;
			continue;
		}

		Step *step = IsA(expression, FuncExpr) ? make_step((FuncExpr *) expression) : NULL;

		if (step == NULL)
			return NULL;
		bucket->steps = lcons(step, bucket->steps);
		expression = list_nth(((FuncExpr *) expression)->args, step->form->time_argument);
	}
	bucket->column = (Var *) expression;
	bucket->column_type = getBaseType(bucket->column->vartype);
	return bucket;
}

bool
sketch_bucket_can_compute(const SketchBucketing *bucket, int64 time)
{
	return is_in_range(bucket->column_type, time) || is_infinite(bucket->column_type, time);
}

int64
sketch_bucket_of(const SketchBucketing *bucket, int64 time)
{
	LOCAL_FCINFO(call, MAX_ARGUMENTS);
	Datum value = sketch_time_to_datum(bucket->column_type, time);
	ListCell *cell;

	foreach (cell, bucket->steps)
	{
		Step *step = lfirst(cell);

		InitFunctionCallInfoData(*call, &step->function, step->function.fn_nargs, InvalidOid, NULL,
								 NULL);
		for (int i = 0; i < call->nargs; i++)
			call->args[i] =
				(NullableDatum){i == step->form->time_argument ? value : step->arguments[i], false};
		value = FunctionCallInvoke(call);
	}
	return sketch_time_from_datum(bucket->type, value);
}

int64
sketch_bucket_first_time(const SketchBucketing *bucket, int64 value)
{
	Oid type = bucket->column_type;
	int64 before = EARLIEST_DAY * day_length(type);
	int64 within = LATEST_DAY * day_length(type);

	if (sketch_bucket_of(bucket, before) >= value)
		return infinity(type, false);
	if (sketch_bucket_of(bucket, within) < value)
		return within + 1;
	while (within - before > 1)
	{
		int64 middle = before + (within - before) / 2;

		if (sketch_bucket_of(bucket, middle) >= value)
			within = middle;
		else
			before = middle;
	}
	return within;
}

static int64
offset_of_zone(Datum zone, int64 time)
{
	return DatumGetTimestamp(DirectFunctionCall2(timestamptz_zone, zone, TimestampGetDatum(time))) -
		   time;
}

/* How far past an edge the times of its bucket may lie. */
static int64
margin_at(const SketchBucketing *bucket, int64 edge)
{
	int64 instant = edge * (USECS_PER_DAY / day_length(bucket->column_type));
	int64 reach = CLOCK_CHANGE_DAYS * USECS_PER_DAY;
	ListCell *cell;

	foreach (cell, bucket->steps)
	{
		const Step *step = lfirst(cell);
		int zone = step->form->zone_argument;

		if (zone >= 0 && offset_of_zone(step->arguments[zone], instant - reach) !=
							 offset_of_zone(step->arguments[zone], instant + reach))
			return CLOCK_CHANGE_DAYS * day_length(bucket->column_type);
	}
	return 0;
}

/* Moves an edge outwards as far as it must go, to the future or to the past. */
static int64
widen(const SketchBucketing *bucket, int64 edge, bool to_future, bool *is_exact)
{
	Oid type = bucket->column_type;

	if (!is_in_range(type, edge) || !is_in_range(type, edge + 1))
	{
		*is_exact = false;
		return infinity(type, to_future);
	}

	int64 margin = margin_at(bucket, edge);

	*is_exact &= margin == 0;
	return to_future ? edge + margin : edge - margin;
}

SketchTimeSpan
sketch_bucket_span(const SketchBucketing *bucket, int64 least, int64 greatest)
{
	Oid type = bucket->column_type;
	SketchTimeSpan span = {infinity(type, least > 0), infinity(type, greatest > 0), true};

	if (!is_infinite(bucket->type, least))
		span.first = widen(bucket, sketch_bucket_first_time(bucket, least), false, &span.is_exact);
	if (!is_infinite(bucket->type, greatest))
	{
		int64 next = sketch_bucket_first_time(bucket, greatest + 1);

		span.last = widen(bucket, is_infinite(type, next) ? next : next - 1, true, &span.is_exact);
	}
	return span;
}

static bool
is_edge(const SketchBucketing *bucket, int64 value, int64 inside, int64 outside)
{
	return is_in_range(bucket->column_type, inside) && is_in_range(bucket->column_type, outside) &&
		   sketch_bucket_of(bucket, inside) == value &&
		   sketch_bucket_of(bucket, outside) != value && margin_at(bucket, inside) == 0;
}

SketchTimeSpan
sketch_bucket_span_like(const SketchBucketing *bucket, int64 value, int64 known_value,
						SketchTimeSpan known)
{
	if (known.is_exact && is_in_range(bucket->type, value) &&
		is_in_range(bucket->type, known_value))
	{
		int64 time_day = day_length(bucket->column_type);
		int64 value_day = day_length(bucket->type);
		int64 shift = time_day >= value_day ? (value - known_value) * (time_day / value_day)
											: (value - known_value) / value_day;
		SketchTimeSpan guess = {known.first + shift, known.last + shift, true};

		if (is_edge(bucket, value, guess.first, guess.first - 1) &&
			is_edge(bucket, value, guess.last, guess.last + 1))
			return guess;
	}
	return sketch_bucket_span(bucket, value, value);
}
