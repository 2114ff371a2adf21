/*
 * parts.c
 *	  Reads the stored groups, then the log, and then the table, in one snapshot.
 *
 * Every row above the horizon has its bucket in the groups, the log or the marks.  So by
 * the end of the log, all the buckets that must come from the table have been met.
 */
#include "pg/answer/parts.h"

#include "pg/base/hooks_compat.h"

#include "executor/executor.h"
#include "executor/tstoreReceiver.h"
#include "miscadmin.h"
#include "utils/hsearch.h"
#include "utils/snapmgr.h"

#include "pg/answer/reads.h"
#include "pg/answer/units.h"

typedef struct Bucket
{
	int64 value;
	SketchTimeSpan span;
	SketchVerdict verdict;
	NullableDatum *roundings; /* if it is whole */
} Bucket;

struct SketchParts
{
	const SketchRollup *rollup;
	SketchRequest request;
	Snapshot snapshot;
	SketchPartCounts *counts;
	SketchMarks marks;

	/* These serve a rollup with time buckets. */
	SketchJudge *judge;
	SketchBounds bounds;
	HTAB *buckets;		 /* those met so far */
	Bucket *null_bucket; /* NULL until it is met */

	SketchOrigin origin;
	QueryDesc *read;		 /* of the groups or the log */
	Tuplestorestate *groups; /* from the table */
	TupleTableSlot *slot;	 /* for those */
};

static void
judge_bucket(SketchParts *parts, Bucket *bucket, Datum unit, bool is_null)
{
	const SketchRequest *request = &parts->request;
	const SketchTimeSpan *span = is_null ? NULL : &bucket->span;
	bool is_marked = sketch_marks_have(&parts->marks, unit, is_null);

	if (!is_null && (is_marked || request->witnesses != NIL || request->time_conditions != NIL))
		bucket->span = sketch_judge_span(parts->judge, bucket->value);

	/* A marked bucket may have no rows left, so it is not judged. */
	bucket->verdict = is_marked ? SKETCH_RAGGED : sketch_judge_verdict(parts->judge, span);
	if (bucket->verdict == SKETCH_WHOLE)
		bucket->roundings = sketch_judge_roundings(parts->judge, span);
}

/* Returns NULL for a bucket that is frozen or out of bounds. */
static const Bucket *
meet_bucket(SketchParts *parts, Datum unit, bool is_null)
{
	Bucket *bucket = parts->null_bucket;
	bool is_known = bucket != NULL;

	if (!is_null)
	{
		int64 value = sketch_time_from_datum(parts->rollup->definition->bucket->type, unit);

		if (value < Max(parts->marks.horizon, parts->bounds.first) || value > parts->bounds.last)
			return NULL;
		bucket = hash_search(parts->buckets, &value, HASH_ENTER, &is_known);
		if (!is_known)
			*bucket = (Bucket){.value = value};
	}
	else if (!is_known)
		bucket = parts->null_bucket = palloc0(sizeof(Bucket));
	if (!is_known)
		judge_bucket(parts, bucket, unit, is_null);
	return bucket;
}

/* The buckets to read from the table, and a span for each. */
static SketchMarks
ragged_buckets(SketchParts *parts, SketchTimeSpan **spans)
{
	const SketchMarks *marks = &parts->marks;
	SketchMarks ragged = {.rollup = parts->rollup,
						  .horizon =
							  marks->horizon > parts->bounds.first ? marks->horizon : SKETCH_NEVER};
	HASH_SEQ_STATUS each;
	const Bucket *bucket;

	for (int i = 0; i < marks->count; i++)
		meet_bucket(parts, marks->units[i], false);
	ragged.has_null = marks->has_null && meet_bucket(parts, 0, true)->verdict == SKETCH_RAGGED;
	ragged.units = palloc(hash_get_num_entries(parts->buckets) * sizeof(Datum));
	*spans = palloc(hash_get_num_entries(parts->buckets) * sizeof(SketchTimeSpan));

	hash_seq_init(&each, parts->buckets);
	while ((bucket = hash_seq_search(&each)) != NULL)
		if (bucket->verdict == SKETCH_RAGGED)
		{
			(*spans)[ragged.count] = bucket->span;
			ragged.units[ragged.count++] =
				sketch_time_to_datum(parts->rollup->definition->bucket->type, bucket->value);
		}
	return ragged;
}

/* Returns NULL if nothing need be read from the table. */
static PlannedStmt *
plan_table(SketchParts *parts)
{
	SketchTimeSpan *spans = NULL;

	if (parts->marks.everything)
	{
		parts->counts->read_everything = true;
		return sketch_plan_table_groups(parts->rollup, &parts->request, NIL);
	}

	SketchMarks units = parts->judge != NULL ? ragged_buckets(parts, &spans) : parts->marks;

	if (sketch_marks_are_empty(&units) && units.horizon == SKETCH_NEVER)
		return NULL;
	parts->counts->units_read += units.count + units.has_null;
	parts->counts->read_frozen |= units.horizon != SKETCH_NEVER;
	return sketch_plan_table_groups(parts->rollup, &parts->request,
									sketch_rows_of_units(&units, spans));
}

static void
start_read(SketchParts *parts, PlannedStmt *plan, DestReceiver *receiver)
{
	parts->read = CreateQueryDesc(plan, sketch_read_text, parts->snapshot, InvalidSnapshot,
								  receiver, NULL, NULL, 0);
	ExecutorStart(parts->read, 0);
}

static void
end_read(SketchParts *parts)
{
	if (parts->read == NULL)
		return;
	ExecutorFinish(parts->read);
	ExecutorEnd(parts->read);
	FreeQueryDesc(parts->read);
	parts->read = NULL;
}

/* Only a query that runs to its end at once can use workers. */
static void
read_table(SketchParts *parts, PlannedStmt *plan)
{
	DestReceiver *receiver = CreateDestReceiver(DestTuplestore);

	parts->groups = tuplestore_begin_heap(false, false, work_mem);
	SetTuplestoreDestReceiverParams(receiver, parts->groups, CurrentMemoryContext, false, NULL,
									NULL);
	start_read(parts, plan, receiver);
	parts->slot =
		MakeSingleTupleTableSlot(CreateTupleDescCopy(parts->read->tupDesc), &TTSOpsMinimalTuple);
	ExecutorRun(parts->read, ForwardScanDirection, 0 SKETCH_EXECUTE_ONCE(true));
	end_read(parts);
}

static void
open_origin(SketchParts *parts, SketchOrigin origin)
{
	PlannedStmt *plan;

	end_read(parts);
	parts->origin = origin;
	PushActiveSnapshot(parts->snapshot);
	if (origin == SKETCH_FROM_GROUPS)
		start_read(parts, sketch_plan_stored_groups(parts->rollup, &parts->request, parts->bounds),
				   None_Receiver);
	else if (origin == SKETCH_FROM_LOG)
		start_read(parts, sketch_plan_log_groups(&parts->marks, &parts->request), None_Receiver);
	else if ((plan = plan_table(parts)) != NULL)
		read_table(parts, plan);
	PopActiveSnapshot();
}

SketchParts *
sketch_parts_begin(const SketchRollup *rollup, const SketchRequest *request, Snapshot snapshot,
				   SketchPartCounts *counts)
{
	const SketchBucketing *bucket = rollup->definition->bucket;
	SketchParts *parts = palloc(sizeof(SketchParts));

	PushActiveSnapshot(snapshot);
	*parts = (SketchParts){.rollup = rollup,
						   .request = *request,
						   .snapshot = snapshot,
						   .counts = counts,
						   .marks = sketch_marks_for_reader(rollup),
						   .bounds = {PG_INT64_MIN, PG_INT64_MAX}};
	PopActiveSnapshot();
	if (bucket != NULL)
	{
		HASHCTL table = {
			.keysize = sizeof(int64), .entrysize = sizeof(Bucket), .hcxt = CurrentMemoryContext};

		parts->judge = sketch_judge_create(bucket, request);
		parts->bounds = sketch_judge_buckets(parts->judge, sketch_judge_times(parts->judge, true));
		parts->buckets =
			hash_create("sketch buckets", 64, &table, HASH_ELEM | HASH_BLOBS | HASH_CONTEXT);
	}
	open_origin(parts, parts->marks.everything ? SKETCH_FROM_TABLE : SKETCH_FROM_GROUPS);
	return parts;
}

static TupleTableSlot *
next_row(SketchParts *parts)
{
	if (parts->origin == SKETCH_FROM_TABLE)
		return parts->groups != NULL &&
					   tuplestore_gettupleslot(parts->groups, true, false, parts->slot)
				   ? parts->slot
				   : NULL;

	MemoryContext caller = MemoryContextSwitchTo(parts->read->estate->es_query_cxt);
	TupleTableSlot *row = ExecProcNode(parts->read->planstate);

	MemoryContextSwitchTo(caller);
	return TupIsNull(row) ? NULL : row;
}

/* Whether a group from the rollup stands in for its rows.  If so, this sets its roundings. */
static bool
stands_in(SketchParts *parts, const TupleTableSlot *row, TupleTableSlot *group)
{
	int count = list_length(parts->request.columns);

	if (!parts->rollup->definition->has_unit)
		return true;
	if (parts->judge == NULL)
		return !sketch_marks_have(&parts->marks, row->tts_values[count], row->tts_isnull[count]);

	const Bucket *bucket = meet_bucket(parts, row->tts_values[count], row->tts_isnull[count]);

	if (bucket == NULL || bucket->verdict != SKETCH_WHOLE)
		return false;
	for (int i = 0; i < count; i++)
		if (list_nth_int(parts->request.places, i) == SKETCH_ROUNDING)
		{
			group->tts_values[i] = bucket->roundings[i].value;
			group->tts_isnull[i] = bucket->roundings[i].isnull;
		}
	return true;
}

bool
sketch_parts_next(SketchParts *parts, TupleTableSlot *group)
{
	int count = list_length(parts->request.columns);

	ExecClearTuple(group);
	for (;;)
	{
		TupleTableSlot *row = next_row(parts);

		if (row == NULL && parts->origin == SKETCH_FROM_TABLE)
			return false;
		if (row == NULL)
		{
			open_origin(parts, parts->origin + 1);
			continue;
		}
		slot_getallattrs(row);
		for (int i = 0; i < count; i++)
		{
			group->tts_values[i] = row->tts_values[i];
			group->tts_isnull[i] = row->tts_isnull[i];
		}
		if (parts->origin == SKETCH_FROM_TABLE || stands_in(parts, row, group))
			break;
	}
	parts->counts->groups[parts->origin]++;
	ExecStoreVirtualTuple(group);
	return true;
}

void
sketch_parts_end(SketchParts *parts)
{
	end_read(parts);
	if (parts->groups != NULL)
	{
		ExecDropSingleTupleTableSlot(parts->slot);
		tuplestore_end(parts->groups);
	}
}
