/*
 * state.c
 *	  Reads and writes the table "state".
 */
#include "pg/rollup/state.h"

#include "access/htup_details.h"
#include "access/xact.h"
#include "storage/lmgr.h"
#include "utils/rel.h"
#include "utils/timestamp.h"

#include "pg/rollup/layout.h"
#include "pg/rollup/storage.h"

/* A freeze takes a lock on the marks that conflicts with this one.  Writers' locks do not. */
#define HORIZON_LOCK RowExclusiveLock

static void
combine_row(Relation table, HeapTuple row, void *argument)
{
	SketchRollupState *state = argument;
	Oid bucket_type = TupleDescAttr(RelationGetDescr(table), SKETCH_STATE_HORIZON)->atttypid;
	Datum values[SKETCH_STATE_COLUMNS];
	bool nulls[SKETCH_STATE_COLUMNS];

	heap_deform_tuple(row, RelationGetDescr(table), values, nulls);
	if (!nulls[SKETCH_STATE_REFRESHED_AT])
		state->refreshed_at =
			Max(state->refreshed_at, DatumGetTimestampTz(values[SKETCH_STATE_REFRESHED_AT]));
	if (!nulls[SKETCH_STATE_HORIZON])
		state->horizon =
			Max(state->horizon, sketch_time_from_datum(bucket_type, values[SKETCH_STATE_HORIZON]));
	if (!nulls[SKETCH_STATE_UPHEAVALS])
		state->upheavals += DatumGetInt64(values[SKETCH_STATE_UPHEAVALS]);
	if (!nulls[SKETCH_STATE_UNLOGGED_ROWS])
		state->unlogged_rows += DatumGetInt64(values[SKETCH_STATE_UNLOGGED_ROWS]);
	if (!nulls[SKETCH_STATE_STALE] && DatumGetBool(values[SKETCH_STATE_STALE]))
	{
		state->is_stale = true;
		state->stale_by_us |=
			TransactionIdIsCurrentTransactionId(HeapTupleHeaderGetXmin(row->t_data));
	}
}

SketchRollupState
sketch_read_state(const SketchRollup *rollup, Snapshot snapshot)
{
	SketchRollupState state = {.refreshed_at = SKETCH_NEVER, .horizon = SKETCH_NEVER};

	sketch_storage_scan(rollup, SKETCH_STATE, snapshot, combine_row, &state);
	state.is_stale |= state.refreshed_at == SKETCH_NEVER;
	return state;
}

static void
append_state(const SketchRollup *rollup, const SketchRollupState *state)
{
	const SketchColumn *horizon = list_nth(rollup->columns[SKETCH_STATE], SKETCH_STATE_HORIZON);
	Datum values[] = {TimestampTzGetDatum(state->refreshed_at),
					  sketch_time_to_datum(horizon->type, state->horizon),
					  BoolGetDatum(state->is_stale), Int64GetDatum(state->upheavals),
					  Int64GetDatum(state->unlogged_rows)};
	bool nulls[] = {state->refreshed_at == SKETCH_NEVER, state->horizon == SKETCH_NEVER, false,
					false, false};

	sketch_storage_append(rollup, SKETCH_STATE, values, nulls);
}

void
sketch_replace_state(const SketchRollup *rollup, const SketchRollupState *state)
{
	sketch_storage_clear(rollup, SKETCH_STATE);
	append_state(rollup, state);
}

static void
hold_off_freezes(const SketchRollup *rollup)
{
	LockRelationOid(rollup->parts[SKETCH_MARKS], HORIZON_LOCK);
}

void
sketch_note_upheaval(const SketchRollup *rollup, bool leaves_stale)
{
	hold_off_freezes(rollup);
	append_state(rollup, &(SketchRollupState){.refreshed_at = SKETCH_NEVER,
											  .horizon = SKETCH_NEVER,
											  .is_stale = leaves_stale,
											  .upheavals = 1});
}

void
sketch_note_unlogged_rows(const SketchRollup *rollup, int64 count)
{
	append_state(rollup, &(SketchRollupState){.refreshed_at = SKETCH_NEVER,
											  .horizon = SKETCH_NEVER,
											  .unlogged_rows = count});
}

bool
sketch_try_to_hold_horizon(const SketchRollup *rollup)
{
	return ConditionalLockRelationOid(rollup->parts[SKETCH_MARKS], HORIZON_LOCK);
}

int64
sketch_hold_horizon(const SketchRollup *rollup)
{
	hold_off_freezes(rollup);
	return rollup->definition->bucket != NULL ? sketch_read_state(rollup, NULL).horizon
											  : SKETCH_NEVER;
}
