/*
 * refresh.c
 *	  rollup_refresh, rollup_rebuild and rollup_freeze.
 *
 * All steps of a refresh share one snapshot.  A writer's rows and its entries in the log
 * or the marks are then both seen, and used up, or both left for the next refresh.
 */
#include "pg/rollup/refresh.h"

#include "access/heapam.h"
#include "access/table.h"
#include "access/xact.h"
#include "catalog/pg_type.h"
#include "miscadmin.h"
#include "storage/lmgr.h"
#include "tcop/utility.h"
#include "utils/acl.h"
#include "utils/array.h"
#include "utils/fmgrprotos.h"
#include "utils/lsyscache.h"
#include "utils/rel.h"
#include "utils/snapmgr.h"
#include "utils/timestamp.h"

#include "pg/rollup/bulk.h"
#include "pg/rollup/catalog.h"
#include "pg/rollup/compute.h"
#include "pg/rollup/layout.h"
#include "pg/rollup/queries.h"
#include "pg/rollup/storage.h"
#include "pg/rollup/text.h"
#include "pg/rollup/triggers.h"
#include "pg/rollup/write.h"

void
sketch_insert_group(TupleTableSlot *row, void *groups)
{
	sketch_storage_insert(groups, row->tts_values, row->tts_isnull);
}

static void
delete_group(TupleTableSlot *row, void *groups)
{
	simple_heap_delete(groups, (ItemPointer) DatumGetPointer(row->tts_values[0]));
}

/* The row is a group, and then the places of the stored groups that it was merged with. */
static void
replace_group(TupleTableSlot *row, void *groups)
{
	int last = row->tts_nvalid - 1;

	if (!row->tts_isnull[last])
	{
		ArrayIterator places =
			array_create_iterator(DatumGetArrayTypeP(row->tts_values[last]), 0, NULL);
		Datum place;
		bool is_null;

		while (array_iterate(places, &place, &is_null))
			simple_heap_delete(groups, (ItemPointer) DatumGetPointer(place));
	}
	sketch_insert_group(row, groups);
}

/*
 * A hash finds the stored groups to merge with, since keys can be NULL, or too long for an
 * index.  A stored group that it missed would only stay apart, and readers would merge it.
 */
static void
merge_log(const SketchRollup *rollup, Relation groups)
{
	const SketchDefinition *definition = rollup->definition;

	sketch_select(
		psprintf("WITH added AS MATERIALIZED ("
				 "  SELECT *, NULL::int[] AS lacks, %s AS key_hash FROM (%s) AS log (%s)) "
				 "SELECT %s, max(lacks), min(key_hash), "
				 "  array_agg(place) FILTER (WHERE place IS NOT NULL) "
				 "FROM (SELECT *, NULL::tid AS place FROM added "
				 "  UNION ALL "
				 "  SELECT *, ctid FROM %s AS t "
				 "  WHERE key_hash IN (SELECT key_hash FROM added) AND %s) AS t %s",
				 sketch_key_hash_text(definition), sketch_log_groups_text(rollup),
				 sketch_joined(sketch_group_names(definition)),
				 sketch_joined(sketch_merged_group_texts(rollup)),
				 sketch_part_text(rollup, SKETCH_GROUPS), sketch_is_current_text(definition),
				 sketch_group_by_text(definition)),
		false, replace_group, groups);
}

static void
update_groups(const SketchRollup *rollup, const SketchMarks *marks)
{
	Relation groups = sketch_storage_open(rollup, SKETCH_GROUPS, RowExclusiveLock);
	bool ignores_log = marks->everything && marks->horizon == SKETCH_NEVER;

	/* A parallel plan can get neither once it has started. */
	GetCurrentTransactionId();
	GetCurrentCommandId(true);

	if (!sketch_marks_are_empty(marks))
	{
		sketch_select(psprintf("SELECT ctid FROM %s WHERE %s",
							   sketch_part_text(rollup, SKETCH_GROUPS),
							   sketch_marked_groups_text(marks)),
					  false, delete_group, groups);
		sketch_compute_marked(marks, sketch_insert_group, groups);
	}
	if (rollup->definition->merges && !ignores_log)
		merge_log(rollup, groups);
	table_close(groups, NoLock);
}

static _Noreturn void
fail_old_snapshot(const SketchRollup *rollup)
{
	ereport(ERROR, errcode(ERRCODE_T_R_SERIALIZATION_FAILURE),
			errmsg("could not serialize access due to concurrent change of rollup \"%s\"",
				   get_rel_name(sketch_view_of(rollup))),
			errhint("Try again in a new transaction, or at READ COMMITTED."));
}

/*
 * A transaction that keeps its snapshot may be behind a refresh, or behind marks
 * that it would freeze.
 */
static void
check_snapshot(const SketchRollup *rollup, const SketchRollupState *state, bool freezes)
{
	SketchRollupState newest = sketch_read_state(rollup, NULL);

	if (newest.refreshed_at != state->refreshed_at)
		fail_old_snapshot(rollup);
	if (freezes && (state->stale_by_us || newest.upheavals != state->upheavals ||
					sketch_storage_scan(rollup, SKETCH_MARKS, NULL, NULL, NULL) !=
						sketch_storage_scan(rollup, SKETCH_MARKS, GetActiveSnapshot(), NULL, NULL)))
		fail_old_snapshot(rollup);
}

static void
refresh_in_active_snapshot(const SketchRollup *rollup, int64 horizon)
{
	SketchRollupState state = sketch_read_state(rollup, GetActiveSnapshot());

	if (IsolationUsesXactSnapshot())
	{
		check_snapshot(rollup, &state, horizon > state.horizon);

		/*
		 * The snapshot is older than what made the rollup stale, so a later
		 * refresh must rebuild it.
		 */
		if (state.stale_by_us)
			return;
	}

	SketchMarks marks = sketch_read_marks(rollup, &state);

	update_groups(rollup, &marks);
	sketch_storage_clear(rollup, SKETCH_LOG);
	sketch_storage_clear(rollup, SKETCH_MARKS);
	sketch_forget_recent_marks();
	sketch_forget_loaded_rows(rollup);

	/* After an upheaval that the snapshot does not see, the queries above may have disagreed. */
	state.is_stale = sketch_read_state(rollup, NULL).upheavals != state.upheavals;
	state.refreshed_at = Max(GetCurrentTimestamp(), state.refreshed_at + 1);
	state.unlogged_rows = 0;
	state.horizon = Max(state.horizon, horizon);
	sketch_replace_state(rollup, &state);
}

static void
name_rollup_in_error(void *schema_name)
{
	errcontext("refreshing the rollup in schema \"%s\"", (char *) schema_name);
}

void
sketch_refresh(const SketchRollup *rollup, int64 horizon)
{
	ErrorContextCallback context = {error_context_stack, name_rollup_in_error,
									(void *) rollup->schema_name};
	SketchCaller caller = sketch_act_as(rollup->owner);

	error_context_stack = &context;
	LockRelationOid(rollup->definition->source, AccessShareLock);
	if (sketch_repair_triggers(rollup))
		sketch_note_upheaval(rollup, true);

	CommandCounterIncrement();
	PushCopiedSnapshot(GetTransactionSnapshot());
	UpdateActiveSnapshotCommandId();
	refresh_in_active_snapshot(rollup, horizon);
	PopActiveSnapshot();
	CommandCounterIncrement();

	error_context_stack = context.previous;
	sketch_act_as_caller(caller);
}

PG_FUNCTION_INFO_V1(sketch_sql_rollup_refresh);
Datum
sketch_sql_rollup_refresh(PG_FUNCTION_ARGS)
{
	PreventCommandIfReadOnly("rollup_refresh()");
	sketch_refresh(sketch_lock_own_rollup(sketch_view_argument(fcinfo), SKETCH_REFRESH_LOCK),
				   SKETCH_NEVER);
	PG_RETURN_VOID();
}

PG_FUNCTION_INFO_V1(sketch_sql_rollup_refresh_all);
Datum
sketch_sql_rollup_refresh_all(PG_FUNCTION_ARGS)
{
	ListCell *cell;

	PreventCommandIfReadOnly("rollup_refresh()");
	foreach (cell, sketch_own_views())
	{
		const SketchRollup *rollup =
			sketch_lock_rollup_if_any(lfirst_oid(cell), SKETCH_REFRESH_LOCK);

		if (rollup != NULL)
			sketch_refresh(rollup, SKETCH_NEVER);
	}
	PG_RETURN_VOID();
}

PG_FUNCTION_INFO_V1(sketch_sql_rollup_rebuild);
Datum
sketch_sql_rollup_rebuild(PG_FUNCTION_ARGS)
{
	PreventCommandIfReadOnly("rollup_rebuild()");

	const SketchRollup *rollup =
		sketch_lock_own_rollup(sketch_view_argument(fcinfo), SKETCH_REFRESH_LOCK);

	sketch_mark_everything(rollup);
	sketch_refresh(rollup, SKETCH_NEVER);
	PG_RETURN_VOID();
}

/* The bucket that has a time.  The session's zone places that among dates and plain timestamps. */
static int64
horizon_at(const SketchRollup *rollup, Oid view, Datum before)
{
	const SketchBucketing *bucket = rollup->definition->bucket;

	if (bucket == NULL)
		ereport(ERROR, errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
				errmsg("cannot freeze rollup \"%s\", which has no time bucket", get_rel_name(view)),
				errhint("Group by date_trunc, date_bin, a cast to date, or a date column."));
	if (!rollup->definition->merges)
		ereport(
			ERROR, errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
			errmsg("cannot freeze rollup \"%s\"", get_rel_name(view)),
			errdetail("A late row could not be added to one of its aggregates."),
			errhint("Store a sketch that merges, such as topk_add_agg in place of approx_top_k."));

	bool is_finite = !TIMESTAMP_NOT_FINITE(DatumGetTimestampTz(before));

	if (bucket->column_type != TIMESTAMPTZOID)
		before = DirectFunctionCall1(
			bucket->column_type == DATEOID ? timestamptz_date : timestamptz_timestamp, before);

	int64 time = sketch_time_from_datum(bucket->column_type, before);

	if (!is_finite || !sketch_bucket_can_compute(bucket, time))
		ereport(ERROR, errcode(ERRCODE_DATETIME_VALUE_OUT_OF_RANGE),
				errmsg("the time to freeze before is out of range"));
	return sketch_bucket_of(bucket, time);
}

PG_FUNCTION_INFO_V1(sketch_sql_rollup_freeze);
Datum
sketch_sql_rollup_freeze(PG_FUNCTION_ARGS)
{
	PreventCommandIfReadOnly("rollup_freeze()");

	Oid view = sketch_view_argument(fcinfo);
	const SketchRollup *rollup = sketch_lock_own_rollup(view, SKETCH_REFRESH_LOCK);

	/* A retention job must not go on to delete rows as if they had been frozen. */
	if (PG_ARGISNULL(1))
		ereport(ERROR, errcode(ERRCODE_NULL_VALUE_NOT_ALLOWED),
				errmsg("the time to freeze before must not be NULL"));

	int64 horizon = horizon_at(rollup, view, PG_GETARG_DATUM(1));

	if (horizon <= sketch_read_state(rollup, NULL).horizon)
		PG_RETURN_VOID();

	/*
	 * The lock waits for open updates and deletes, whose marks must be used up before
	 * their buckets freeze.  It also holds off new ones, so most of the work comes first.
	 */
	sketch_refresh(rollup, SKETCH_NEVER);
	sketch_add_freeze_trigger(rollup);
	LockRelationOid(rollup->parts[SKETCH_MARKS], ShareLock);
	sketch_refresh(rollup, horizon);
	PG_RETURN_VOID();
}
