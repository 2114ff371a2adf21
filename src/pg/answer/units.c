/*
 * units.c
 *	  Writes a set of a rollup's units as a condition on the rows of its table.
 */
#include "pg/answer/units.h"

#include "catalog/pg_type.h"
#include "nodes/makefuncs.h"
#include "nodes/nodeFuncs.h"
#include "utils/array.h"
#include "utils/date.h"
#include "utils/fmgroids.h"
#include "utils/lsyscache.h"
#include "utils/timestamp.h"

#include "pg/answer/nodes.h"

/* A row is compared with up to this many ranges one by one.  More are searched by halves. */
#define FEW_RANGES 3

/* More than this many would take too long to plan, and go to the planner as one. */
#define MOST_RANGES 1000

static Expr *
any_of(List *conditions)
{
	if (conditions == NIL)
		return (Expr *) makeBoolConst(false, false);
	return list_length(conditions) == 1 ? linitial(conditions) : make_orclause(conditions);
}

static Expr *
array_of(Oid type, Datum *values, int count)
{
	int16 length;
	bool by_value;
	char alignment;

	get_typlenbyvalalign(type, &length, &by_value, &alignment);
	return sketch_constant(
		get_array_type(type),
		PointerGetDatum(construct_array(values, count, type, length, by_value, alignment)));
}

Expr *
sketch_is_in_units(const SketchMarks *units)
{
	const SketchDefinition *definition = units->rollup->definition;
	List *tests = NIL;

	if (!definition->has_unit)
		return any_of(NIL);

	Node *unit = linitial(definition->keys);
	Oid type = getBaseType(exprType(unit));

	if (units->count > 0)
	{
		ScalarArrayOpExpr *is_listed = makeNode(ScalarArrayOpExpr);

		is_listed->opno = linitial_node(SortGroupClause, definition->groupings)->eqop;
		is_listed->useOr = true;
		is_listed->inputcollid = exprCollation(unit);
		is_listed->args = list_make2(unit, array_of(type, units->units, units->count));
		is_listed->location = -1;
		tests = lappend(tests, is_listed);
	}
	if (units->has_null)
		tests = lappend(tests, sketch_null_test(unit, IS_NULL));
	if (units->horizon != SKETCH_NEVER)
		tests = lappend(tests, sketch_time_comparison(unit, "<", units->horizon));
	return any_of(tests);
}

static int
compare_spans(const void *a, const void *b)
{
	int64 left = ((const SketchTimeSpan *) a)->first;
	int64 right = ((const SketchTimeSpan *) b)->first;

	return (left > right) - (left < right);
}

/* Sorts spans and joins those that touch.  Returns how many are left. */
static int
join_spans(SketchTimeSpan *spans, int count)
{
	int kept = 0;

	qsort(spans, count, sizeof(SketchTimeSpan), compare_spans);
	for (int i = 0; i < count; i++)
	{
		SketchTimeSpan *last = &spans[Max(kept - 1, 0)];

		if (kept > 0 && (spans[i].first <= last->last || spans[i].first - 1 == last->last))
			last->last = Max(last->last, spans[i].last);
		else
			spans[kept++] = spans[i];
	}
	return kept;
}

static Expr *
is_within(Var *column, int64 first, int64 last)
{
	return make_andclause(list_make2(sketch_time_comparison(column, ">=", first),
									 sketch_time_comparison(column, "<=", last)));
}

/* width_bucket(column, edges) % 2 > 0, for a scan with no index.  The spans must be finite. */
static Expr *
is_between_edges(const SketchBucketing *bucket, const SketchTimeSpan *spans, int count)
{
	Oid type = bucket->column_type;
	Datum *edges = palloc(sizeof(Datum) * 2 * count);
	Datum *edge = edges;

	for (int i = 0; i < count; i++)
	{
		*edge++ = sketch_time_to_datum(type, spans[i].first);
		*edge++ = sketch_time_to_datum(type, spans[i].last + 1);
	}

	Expr *passed = sketch_call_of(
		F_WIDTH_BUCKET_ANYCOMPATIBLE_ANYCOMPATIBLEARRAY,
		list_make2(sketch_relabeled(bucket->column, type), array_of(type, edges, 2 * count)));
	Expr *parity =
		sketch_call_of(F_INT4MOD, list_make2(passed, sketch_constant(INT4OID, Int32GetDatum(2))));

	return sketch_comparison(parity, ">", sketch_constant(INT4OID, Int32GetDatum(0)));
}

static bool
is_finite(Oid type, int64 time)
{
	return type == DATEOID ? !DATE_NOT_FINITE(time) : !TIMESTAMP_NOT_FINITE(time);
}

List *
sketch_rows_of_units(const SketchMarks *units, const SketchTimeSpan *spans)
{
	const SketchBucketing *bucket = units->rollup->definition->bucket;

	if (bucket == NULL)
		return list_make1(sketch_is_in_units(units));

	SketchTimeSpan *ranges = palloc((units->count + 1) * sizeof(SketchTimeSpan));
	int count = units->count;
	bool is_exact = true;
	List *tests = NIL;

	memcpy(ranges, spans, count * sizeof(SketchTimeSpan));
	if (units->horizon != SKETCH_NEVER)
		ranges[count++] = sketch_bucket_span(
			bucket, bucket->type == DATEOID ? DATEVAL_NOBEGIN : DT_NOBEGIN, units->horizon - 1);
	for (int i = 0; i < count; i++)
		is_exact &= ranges[i].is_exact && is_finite(bucket->column_type, ranges[i].last);
	count = join_spans(ranges, count);

	if (count > MOST_RANGES)
		tests = list_make1(is_within(bucket->column, ranges[0].first, ranges[count - 1].last));
	else
		for (int i = 0; i < count; i++)
			tests = lappend(tests, is_within(bucket->column, ranges[i].first, ranges[i].last));
	if (units->has_null)
		tests = lappend(tests, sketch_null_test(bucket->column, IS_NULL));

	if (is_exact && count <= FEW_RANGES)
		return list_make1(any_of(tests));
	return list_make2(any_of(tests), is_exact && !units->has_null
										 ? is_between_edges(bucket, ranges, count)
										 : sketch_is_in_units(units));
}
