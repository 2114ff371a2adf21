/*
 * write.c
 *	  Appends inserted rows to the log, and marks the units of changed ones.
 *
 * The work is done in the WHEN conditions of the triggers, which the server evaluates as
 * soon as the row is written.  They return true at most once a statement: a trigger that
 * fires waits in a queue until the end of the statement, in memory that has no limit.
 *
 * Each function takes (definition, tableoid, ...).  None runs a user's expression.
 */
#include "pg/rollup/write.h"

#include "access/sysattr.h"
#include "access/xact.h"
#include "catalog/pg_type.h"
#include "common/hashfn.h"
#include "utils/datum.h"
#include "utils/lsyscache.h"
#include "utils/memutils.h"
#include "utils/snapmgr.h"

#include "pg/rollup/bulk.h"
#include "pg/rollup/catalog.h"
#include "pg/rollup/execute.h"
#include "pg/rollup/marks.h"
#include "pg/rollup/storage.h"

#define FIRST_VALUE 2
#define RECENT_MARKS 256

typedef struct Recent
{
	uint64 epoch; /* it counts only in the epoch in which it was set */
	Datum unit;
} Recent;

/* What one trigger keeps during one statement. */
typedef struct Writer
{
	const SketchRollup *rollup;
	Oid table; /* the last that was checked */
	bool knows_horizon;
	int64 horizon;

	/* Marks that need not be written again.  This only saves work, so it may forget. */
	Recent everything;
	Recent null;
	Recent *units;

	int64 inserted_rows;
	SketchBulkLoad *load; /* NULL if every row is logged */
	bool has_fired;
} Writer;

static uint64 epoch = 1;

/* The row that an UPDATE is about to change. */
static struct
{
	Oid table;
	ItemPointerData place;
	TransactionId transaction;
	CommandId command;
} updating;

void
sketch_forget_recent_marks(void)
{
	epoch++;
}

/*
 * Every writer needs the right to call these functions, but must not be able to forge
 * rows with them.  Only a trigger's condition has tableoid as a Var of OLD or NEW.
 */
static bool
is_trigger_condition(FunctionCallInfo fcinfo)
{
	const Node *call = fcinfo->flinfo->fn_expr;

	if (call == NULL || !IsA(call, FuncExpr) || PG_ARGISNULL(0) || PG_NARGS() < FIRST_VALUE)
		return false;

	const Var *table = lsecond(((FuncExpr *) call)->args);

	return IsA(table, Var) && table->varattno == TableOidAttributeNumber &&
		   (table->varno == INNER_VAR || table->varno == OUTER_VAR);
}

static _Noreturn void
refuse_caller(void)
{
	ereport(ERROR, errcode(ERRCODE_INSUFFICIENT_PRIVILEGE),
			errmsg("only a rollup's own trigger may call this function"));
}

/* The arguments are the row's place if it has one, and then the log's columns, perhaps twice. */
static void
check_arguments(FunctionCallInfo fcinfo, const List *columns, bool has_place, int copies)
{
	int first = FIRST_VALUE + has_place;

	if (PG_NARGS() != first + copies * list_length(columns) ||
		(has_place && get_fn_expr_argtype(fcinfo->flinfo, FIRST_VALUE) != TIDOID))
		refuse_caller();
	for (int i = first; i < PG_NARGS(); i++)
	{
		const SketchColumn *column = list_nth(columns, (i - first) % list_length(columns));

		if (get_fn_expr_argtype(fcinfo->flinfo, i) != column->type)
			refuse_caller();
	}
}

static Writer *
get_writer(FunctionCallInfo fcinfo, bool has_place, int copies)
{
	Writer *writer = fcinfo->flinfo->fn_extra;

	if (unlikely(writer == NULL))
	{
		if (!is_trigger_condition(fcinfo))
			refuse_caller();
		writer = MemoryContextAllocZero(fcinfo->flinfo->fn_mcxt, sizeof(Writer));
		writer->rollup = sketch_rollup_with_part(PG_GETARG_OID(0));
		writer->table = writer->rollup->definition->source;
		check_arguments(fcinfo, writer->rollup->columns[SKETCH_LOG], has_place, copies);
		fcinfo->flinfo->fn_extra = writer;
	}
	if (unlikely(PG_GETARG_OID(1) != writer->table))
	{
		if (!sketch_rollup_covers(writer->rollup, PG_GETARG_OID(1)))
			refuse_caller();
		writer->table = PG_GETARG_OID(1);
	}
	return writer;
}

/* Returns whether the mark is recent, and makes it so. */
static bool
repeats(Recent *recent, Datum unit)
{
	bool found = recent->epoch == epoch && recent->unit == unit;

	*recent = (Recent){epoch, unit};
	return found;
}

static void
mark_everything(Writer *writer)
{
	if (!repeats(&writer->everything, 0))
		sketch_mark_everything(writer->rollup);
}

static void
mark_unit(Writer *writer, Datum unit)
{
	const SketchColumn *column = linitial(writer->rollup->columns[SKETCH_MARKS]);

	if (writer->units == NULL && get_typbyval(column->type))
		writer->units =
			MemoryContextAllocZero(GetMemoryChunkContext(writer), RECENT_MARKS * sizeof(Recent));
	if (writer->units == NULL ||
		!repeats(&writer->units[hash_bytes((uint8 *) &unit, sizeof(unit)) % RECENT_MARKS], unit))
		sketch_mark_unit(writer->rollup, unit, false);
}

/* Marks the unit of a row, given its first column.  Returns false if that is frozen. */
static bool
mark_row(Writer *writer, const NullableDatum *first)
{
	const SketchDefinition *definition = writer->rollup->definition;
	const SketchBucketing *bucket = definition->bucket;

	if (!writer->knows_horizon)
		writer->horizon = sketch_hold_horizon(writer->rollup);
	writer->knows_horizon = true;

	if (!definition->has_unit)
		mark_everything(writer);
	else if (first->isnull)
	{
		if (!repeats(&writer->null, 0))
			sketch_mark_unit(writer->rollup, 0, true);
	}
	else if (bucket == NULL)
		mark_unit(writer, first->value);
	else
	{
		int64 time = sketch_time_from_datum(bucket->column_type, first->value);

		if (!sketch_bucket_can_compute(bucket, time))
		{
			mark_everything(writer);
			return time > 0 || writer->horizon == SKETCH_NEVER;
		}

		int64 unit = sketch_bucket_of(bucket, time);

		if (unit < writer->horizon)
			return false;
		mark_unit(writer, sketch_time_to_datum(bucket->type, unit));
	}
	return true;
}

static _Noreturn void
refuse_frozen_update(const Writer *writer)
{
	ereport(ERROR, errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
			errmsg("cannot update a row in a frozen bucket of rollup \"%s\"",
				   get_rel_name(sketch_view_of(writer->rollup))),
			errdetail("The bucket's other rows may be gone, so it cannot be computed again."),
			errhint("Leave alone the columns that the rollup uses, and the row's partition."));
}

static void
log_row(const Writer *writer, const NullableDatum *row)
{
	Datum values[FUNC_MAX_ARGS];
	bool nulls[FUNC_MAX_ARGS];

	for (int i = 0; i < list_length(writer->rollup->columns[SKETCH_LOG]); i++)
	{
		values[i] = row[i].value;
		nulls[i] = row[i].isnull;
	}
	sketch_storage_append(writer->rollup, SKETCH_LOG, values, nulls);
}

/* Returns whether the row belongs in the log, given its first column. */
static bool
needs_log(Writer *writer, const NullableDatum *first)
{
	const SketchBucketing *bucket = writer->rollup->definition->bucket;

	if (bucket == NULL || first->isnull)
		return true;

	int64 time = sketch_time_from_datum(bucket->column_type, first->value);

	/* A query on the table may not need the bucket, so it must not compute this one in the log. */
	if (unlikely(!sketch_bucket_can_compute(bucket, time)))
	{
		mark_row(writer, first);
		return true;
	}

	/* Most statements insert one row, and are spared the bookkeeping of a load. */
	if (++writer->inserted_rows == 2)
		writer->load = sketch_bulk_begin(writer->rollup, GetMemoryChunkContext(writer));
	return writer->load == NULL || !sketch_bulk_covers(writer->load, writer->table, time);
}

/* note_insert(definition, NEW.tableoid, NEW.columns...) */
PG_FUNCTION_INFO_V1(sketch_sql_rollup_note_insert);
Datum
sketch_sql_rollup_note_insert(PG_FUNCTION_ARGS)
{
	Writer *writer = get_writer(fcinfo, false, 1);
	const NullableDatum *row = &fcinfo->args[FIRST_VALUE];

	/* A dump also brings the groups that have counted its rows, so these are not late rows. */
	if (unlikely(sketch_is_restoring()))
		mark_everything(writer);
	else if (!writer->rollup->definition->merges)
		mark_row(writer, row);
	else if (needs_log(writer, row))
		log_row(writer, row);
	else if (!writer->has_fired)
	{
		writer->has_fired = true;
		PG_RETURN_BOOL(true);
	}
	PG_RETURN_BOOL(false);
}

/* The function of all these triggers.  It runs at the end of a load that left rows unlogged. */
PG_FUNCTION_INFO_V1(sketch_sql_rollup_after_load);
Datum
sketch_sql_rollup_after_load(PG_FUNCTION_ARGS)
{
	sketch_count_loaded_rows();
	return PointerGetDatum(NULL);
}

static bool
rows_differ(const List *columns, const NullableDatum *old, const NullableDatum *new)
{
	for (int i = 0; i < list_length(columns); i++)
	{
		int16 length;
		bool by_value;

		if (old[i].isnull != new[i].isnull)
			return true;
		get_typlenbyval(((SketchColumn *) list_nth(columns, i))->type, &length, &by_value);
		if (!old[i].isnull && !datum_image_eq(old[i].value, new[i].value, by_value, length))
			return true;
	}
	return false;
}

/* note_update(definition, NEW.tableoid, OLD.columns..., NEW.columns...) */
PG_FUNCTION_INFO_V1(sketch_sql_rollup_note_update);
Datum
sketch_sql_rollup_note_update(PG_FUNCTION_ARGS)
{
	/* For a foreign key's sake, the server also reports a moved row as an update, of no table. */
	if (PG_NARGS() >= FIRST_VALUE && PG_GETARG_DATUM(1) == ObjectIdGetDatum(InvalidOid))
		PG_RETURN_BOOL(false);

	Writer *writer = get_writer(fcinfo, false, 2);
	const List *columns = writer->rollup->columns[SKETCH_LOG];
	const NullableDatum *old = &fcinfo->args[FIRST_VALUE];
	const NullableDatum *new = old + list_length(columns);

	if (rows_differ(columns, old, new) && (!mark_row(writer, old) || !mark_row(writer, new)))
		refuse_frozen_update(writer);
	PG_RETURN_BOOL(false);
}

/*
 * before_update(definition, OLD.tableoid, OLD.ctid)
 *
 * A row moves to another partition by a delete and an insert.  In a frozen bucket, those
 * would pass for a purge and a late row, and count the row twice.
 */
PG_FUNCTION_INFO_V1(sketch_sql_rollup_before_update);
Datum
sketch_sql_rollup_before_update(PG_FUNCTION_ARGS)
{
	updating.table = get_writer(fcinfo, true, 0)->table;
	if (!PG_ARGISNULL(FIRST_VALUE))
		updating.place = *(ItemPointer) PG_GETARG_POINTER(FIRST_VALUE);
	updating.transaction = GetCurrentTransactionId();
	updating.command = GetActiveSnapshot()->curcid;
	PG_RETURN_BOOL(false);
}

/* note_delete(definition, OLD.tableoid, OLD.ctid, OLD.columns...) */
PG_FUNCTION_INFO_V1(sketch_sql_rollup_note_delete);
Datum
sketch_sql_rollup_note_delete(PG_FUNCTION_ARGS)
{
	Writer *writer = get_writer(fcinfo, true, 1);

	if (!mark_row(writer, &fcinfo->args[FIRST_VALUE + 1]) && updating.table == writer->table &&
		!PG_ARGISNULL(FIRST_VALUE) &&
		ItemPointerEquals(&updating.place, (ItemPointer) PG_GETARG_POINTER(FIRST_VALUE)) &&
		updating.transaction == GetCurrentTransactionId() &&
		updating.command == GetActiveSnapshot()->curcid)
		refuse_frozen_update(writer);
	PG_RETURN_BOOL(false);
}
