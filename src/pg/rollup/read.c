/*
 * read.c
 *	  The functions that a rollup's views call.
 *
 * The view "parts" takes each unit either from the groups and the log, or from the
 * table.  All its branches must agree on which, so a query reads the marks once.
 */
#include "pg/base/compat.h"

#include "access/sysattr.h"
#include "access/table.h"
#include "lib/ilist.h"
#include "miscadmin.h"
#include "storage/lmgr.h"
#include "utils/acl.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"
#include "utils/snapmgr.h"

#include "pg/generic/datum.h"
#include "pg/planner/registry.h"
#include "pg/generic/rows.h"
#include "pg/rollup/catalog.h"
#include "pg/rollup/compute.h"
#include "pg/rollup/storage.h"

/* What one query knows of one rollup. */
typedef struct Reading
{
	dlist_node node;
	MemoryContext query_memory; /* tells the query from others that are open */
	MemoryContextCallback on_end;
	SketchMarks marks;
	const char *method;
} Reading;

static dlist_head readings = DLIST_STATIC_INIT(readings);

static void
end_reading(void *reading)
{
	dlist_delete(&((Reading *) reading)->node);
}

static const char *
choose_method(const SketchMarks *marks)
{
	if (sketch_marks_are_empty(marks))
		return "none";
	if (marks->everything)
		return "all";
	return sketch_computes_each_bucket(marks) ? "each" : "marked";
}

static Reading *
begin_reading(const SketchRollup *rollup, MemoryContext query_memory)
{
	MemoryContext caller = MemoryContextSwitchTo(query_memory);
	Reading *reading = palloc0(sizeof(Reading));

	/* The plain view would hold this lock, so a partition cannot be dropped under us. */
	LockRelationOid(rollup->definition->source, AccessShareLock);
	reading->marks = sketch_marks_for_reader(rollup);
	reading->method = choose_method(&reading->marks);
	reading->query_memory = query_memory;
	reading->on_end = (MemoryContextCallback){.func = end_reading, .arg = reading};
	MemoryContextRegisterResetCallback(query_memory, &reading->on_end);
	dlist_push_head(&readings, &reading->node);
	MemoryContextSwitchTo(caller);
	return reading;
}

static const Reading *
find_reading(FunctionCallInfo fcinfo)
{
	const SketchRollup *rollup = sketch_rollup_with_part(PG_GETARG_OID(0));
	dlist_iter each;

	dlist_foreach (each, &readings)
	{
		Reading *reading = dlist_container(Reading, node, each.cur);

		if (reading->query_memory == fcinfo->flinfo->fn_mcxt &&
			reading->marks.rollup->schema == rollup->schema)
			return reading;
	}
	return begin_reading(rollup, fcinfo->flinfo->fn_mcxt);
}

/* method(definition): how this query computes marked groups: none, each, marked or all. */
PG_FUNCTION_INFO_V1(sketch_sql_rollup_method);
Datum
sketch_sql_rollup_method(PG_FUNCTION_ARGS)
{
	PG_RETURN_TEXT_P(cstring_to_text(find_reading(fcinfo)->method));
}

/* Only who may scan a table can pass its system column tableoid.  Others learn nothing. */
static const Reading *
find_reading_of_scan(FunctionCallInfo fcinfo)
{
	const Node *call = fcinfo->flinfo->fn_expr;
	const Var *table =
		call != NULL && IsA(call, FuncExpr) ? linitial(((FuncExpr *) call)->args) : NULL;

	if (table == NULL || !IsA(table, Var) || table->varattno != TableOidAttributeNumber)
		ereport(ERROR, errcode(ERRCODE_INSUFFICIENT_PRIVILEGE),
				errmsg("only a scan of a rollup's own table may call this function"));

	const Reading *reading = find_reading(fcinfo);
	const SketchRollup *rollup = reading->marks.rollup;
	SketchPart part = PG_GETARG_OID(0) == rollup->parts[SKETCH_LOG] ? SKETCH_LOG : SKETCH_GROUPS;

	if (rollup->definition->has_unit &&
		get_fn_expr_argtype(fcinfo->flinfo, 1) !=
			((SketchColumn *) linitial(rollup->columns[part]))->type)
		elog(ERROR, "is_current needs the first column of a rollup's groups or log");
	return reading;
}

/* is_current(tableoid, first column): whether a row of "groups" or "log" is not marked. */
PG_FUNCTION_INFO_V1(sketch_sql_rollup_is_current);
Datum
sketch_sql_rollup_is_current(PG_FUNCTION_ARGS)
{
	if (unlikely(fcinfo->flinfo->fn_extra == NULL))
		fcinfo->flinfo->fn_extra = (void *) find_reading_of_scan(fcinfo);

	const SketchMarks *marks = &((const Reading *) fcinfo->flinfo->fn_extra)->marks;
	const SketchBucketing *bucket = marks->rollup->definition->bucket;
	Datum unit = PG_GETARG_DATUM(1);

	if (sketch_marks_are_empty(marks))
		PG_RETURN_BOOL(true);
	if (bucket != NULL && !PG_ARGISNULL(1) && PG_GETARG_OID(0) == marks->rollup->parts[SKETCH_LOG])
	{
		int64 time = sketch_time_from_datum(bucket->column_type, unit);

		/* A change to so remote a row marks everything, never its bucket. */
		if (!sketch_bucket_can_compute(bucket, time))
			PG_RETURN_BOOL(!marks->everything || (time < 0 && marks->horizon != SKETCH_NEVER));
		unit = sketch_time_to_datum(bucket->type, sketch_bucket_of(bucket, time));
	}
	PG_RETURN_BOOL(!sketch_marks_have(marks, unit, PG_ARGISNULL(1)));
}

/*
 * compute(NULL::groups, method, bucket): marked groups, from the table.  Readers reach
 * it through a SECURITY DEFINER function in the rollup's schema, which they cannot name.
 */
PG_FUNCTION_INFO_V1(sketch_sql_rollup_compute);
Datum
sketch_sql_rollup_compute(PG_FUNCTION_ARGS)
{
	Oid groups = get_typ_typrelid(get_fn_expr_argtype(fcinfo->flinfo, 0));
	const SketchRollup *rollup = sketch_rollup_with_part(groups);
	const SketchBucketing *bucket = rollup->definition->bucket;
	const char *method = PG_ARGISNULL(1) ? "" : text_to_cstring(PG_GETARG_TEXT_PP(1));
	bool is_one_bucket = strcmp(method, "each") == 0;
	TupleDesc shape;

	if (!has_privs_of_role(GetUserId(), rollup->owner))
		aclcheck_error(ACLCHECK_NOT_OWNER, OBJECT_SCHEMA, rollup->schema_name);
	if (groups != rollup->parts[SKETCH_GROUPS] ||
		(is_one_bucket &&
		 (bucket == NULL || get_fn_expr_argtype(fcinfo->flinfo, 2) != bucket->type)))
		elog(ERROR, "compute needs the types of a rollup's groups and buckets");
	table_close(sketch_storage_open(rollup, SKETCH_GROUPS, AccessShareLock), NoLock);

	Tuplestorestate *rows = sketch_return_rows(fcinfo, &shape);
	SketchRollupState state = sketch_read_state(rollup, GetActiveSnapshot());
	SketchCaller caller = sketch_act_as(rollup->owner);

	if (!is_one_bucket)
	{
		state.is_stale = strcmp(method, "all") == 0;

		SketchMarks marks = sketch_read_marks(rollup, &state);

		if (!sketch_marks_are_empty(&marks))
			sketch_compute_in_one_pass(&marks, sketch_store_row, rows);
	}
	else if (PG_ARGISNULL(2) ||
			 sketch_time_from_datum(bucket->type, PG_GETARG_DATUM(2)) >= state.horizon)
		sketch_compute_bucket(rollup, PG_GETARG_DATUM(2), PG_ARGISNULL(2), sketch_store_row, rows);
	sketch_act_as_caller(caller);
	return (Datum) 0;
}

/*
 * The transition function of merge_parts.  It is strict, so the server keeps a group's
 * first part as it is, and a group with one part is never decoded.
 */
PG_FUNCTION_INFO_V1(sketch_sql_rollup_merge_step);
Datum
sketch_sql_rollup_merge_step(PG_FUNCTION_ARGS)
{
	if (fcinfo->flinfo->fn_extra == NULL)
		fcinfo->flinfo->fn_extra =
			(void *) sketch_mergeable_type(get_fn_expr_argtype(fcinfo->flinfo, 1));

	Sketch sketch = {.type = fcinfo->flinfo->fn_extra};

	if (sketch.type == NULL)
		ereport(ERROR, errcode(ERRCODE_DATATYPE_MISMATCH),
				errmsg("values of type %s do not merge",
					   format_type_be(get_fn_expr_argtype(fcinfo->flinfo, 1))));
	sketch_take_argument(&sketch, fcinfo, 0);
	sketch_take_argument(&sketch, fcinfo, 1);
	return sketch_finish(&sketch);
}
