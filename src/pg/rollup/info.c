/*
 * info.c
 *	  rollup_info.
 */
#include "pg/base/compat.h"

#include "catalog/pg_type.h"
#include "storage/lmgr.h"
#include "utils/fmgrprotos.h"
#include "utils/snapmgr.h"
#include "utils/timestamp.h"

#include "pg/generic/rows.h"
#include "pg/rollup/catalog.h"
#include "pg/rollup/execute.h"
#include "pg/rollup/marks.h"
#include "pg/rollup/storage.h"

static int64
count_rows(const SketchRollup *rollup, SketchPart table)
{
	return sketch_storage_scan(rollup, table, GetActiveSnapshot(), NULL, NULL);
}

static int64
count_bytes(const SketchRollup *rollup)
{
	int64 bytes = 0;

	for (int table = 0; table < SKETCH_TABLE_COUNT; table++)
	{
		LockRelationOid(rollup->parts[table], AccessShareLock);
		bytes += DatumGetInt64(
			DirectFunctionCall1(pg_total_relation_size, ObjectIdGetDatum(rollup->parts[table])));
	}
	return bytes;
}

/* The first instant that is not frozen.  The session's zone places dates and plain timestamps. */
static Datum
frozen_before(const SketchBucketing *bucket, int64 horizon)
{
	Oid type = bucket->column_type;
	Datum start = sketch_time_to_datum(type, sketch_bucket_first_time(bucket, horizon));

	if (type == TIMESTAMPTZOID)
		return start;
	return DirectFunctionCall1(type == DATEOID ? date_timestamptz : timestamp_timestamptz, start);
}

static void
describe(Oid view, const SketchRollup *rollup, Tuplestorestate *rows, TupleDesc shape)
{
	SketchRollupState state = sketch_read_state(rollup, GetActiveSnapshot());
	bool is_frozen = rollup->definition->bucket != NULL && state.horizon != SKETCH_NEVER;
	Datum values[] = {ObjectIdGetDatum(view),
					  ObjectIdGetDatum(rollup->definition->source),
					  Int64GetDatum(count_rows(rollup, SKETCH_GROUPS)),
					  Int64GetDatum(count_bytes(rollup)),
					  Int64GetDatum(count_rows(rollup, SKETCH_LOG) +
									count_rows(rollup, SKETCH_MARKS) + state.unlogged_rows),
					  is_frozen ? frozen_before(rollup->definition->bucket, state.horizon) : 0,
					  TimestampTzGetDatum(state.refreshed_at),
					  BoolGetDatum(sketch_read_marks(rollup, &state).everything)};
	bool nulls[] = {
		false, false, false, false, false, !is_frozen, state.refreshed_at == SKETCH_NEVER, false};

	tuplestore_putvalues(rows, shape, values, nulls);
}

/* rollup_info([view]) */
PG_FUNCTION_INFO_V1(sketch_sql_rollup_info);
Datum
sketch_sql_rollup_info(PG_FUNCTION_ARGS)
{
	TupleDesc shape;
	Tuplestorestate *rows = sketch_return_rows(fcinfo, &shape);
	ListCell *cell;

	if (PG_NARGS() > 0)
	{
		Oid view = sketch_view_argument(fcinfo);

		describe(view, sketch_lock_own_rollup(view, AccessShareLock), rows, shape);
		return (Datum) 0;
	}
	foreach (cell, sketch_own_views())
	{
		const SketchRollup *rollup = sketch_lock_rollup_if_any(lfirst_oid(cell), AccessShareLock);

		if (rollup != NULL)
			describe(lfirst_oid(cell), rollup, rows, shape);
	}
	return (Datum) 0;
}
