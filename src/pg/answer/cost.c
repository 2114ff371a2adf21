/*
 * cost.c
 *	  Compares reading a rollup with reading its table, in the planner's units.
 *
 * The planner itself prices both reads.  A condition with an unknown parameter is left
 * out of both, and a sample of buckets tells how much of the table must still be read.
 */
#include "pg/answer/cost.h"

#include <math.h>

#include "access/table.h"
#include "catalog/pg_type.h"
#include "nodes/nodeFuncs.h"
#include "nodes/pathnodes.h"
#include "optimizer/optimizer.h"
#include "optimizer/plancat.h"
#include "storage/bufmgr.h"
#include "utils/lsyscache.h"
#include "utils/rel.h"
#include "utils/timestamp.h"

#include "pg/answer/reads.h"
#include "pg/planner/registry.h"
#include "pg/rollup/storage.h"

/* These are in units of cpu_operator_cost. */
#define START_OPERATIONS 10000 /* to plan the scan's own queries */
#define COLUMN_OPERATIONS 4	   /* to group by a value, or to add it to an aggregate */
#define MERGE_OPERATIONS 40	   /* to merge a sketch */

#define SKETCH_BYTES 2048
#define LOG_ROWS_PER_PAGE 120

#define SAMPLES 16

/* Samples are taken from 2000 to 2030, where no count of seconds overflows an int. */
#define LAST_SAMPLE_DAY 11000

/* Its multiples spread evenly between 0 and 1, and fall in step with no period. */
#define GOLDEN_RATIO 0.6180339887498949

/* The part of a request that is known while planning. */
static SketchRequest
known_request(const SketchMatch *match, ParamListInfo parameters)
{
	PlannerGlobal global = {.type = T_PlannerGlobal, .boundParams = parameters};
	PlannerInfo root = {.type = T_PlannerInfo, .glob = &global};
	List *values = NIL;
	ListCell *cell;

	foreach (cell, match->arguments)
	{
		Node *value = lfirst(cell);

		if (IsA(value, Param))
			value = estimate_expression_value(&root, value);
		values = lappend(values, IsA(value, Const) ? value : NULL);
	}

	SketchRequest bound = sketch_bind_request(&match->request, values);

	return (SketchRequest){.witnesses = sketch_without_unbound(bound.witnesses),
						   .conditions = sketch_without_unbound(bound.conditions),
						   .stored_conditions = sketch_without_unbound(bound.stored_conditions),
						   .time_conditions = sketch_without_unbound(bound.time_conditions),
						   .bounds = sketch_without_unbound(bound.bounds)};
}

/* The share of the wanted time that lies in ragged buckets. */
static double
ragged_share(SketchJudge *judge, const SketchBucketing *bucket, SketchBounds times)
{
	int64 day = bucket->column_type == DATEOID ? 1 : USECS_PER_DAY;
	int64 now = GetCurrentTimestamp() / (USECS_PER_DAY / day);
	int64 first = Max(times.first, 0);
	int64 last = Min(times.last, LAST_SAMPLE_DAY * day);
	int ragged = 0;

	if (first < now)
		last = Min(last, now);
	for (int i = 1; i <= SAMPLES && first <= last; i++)
	{
		int64 time = first + (int64) (fmod(i * GOLDEN_RATIO, 1) * (double) (last - first));
		SketchTimeSpan span = sketch_judge_span(judge, sketch_bucket_of(bucket, time));

		ragged += sketch_judge_cuts(judge, &span);
	}
	return (double) ragged / SAMPLES;
}

static Cost
log_cost(const SketchRollup *rollup, Cost row_cost)
{
	Relation log = sketch_storage_open(rollup, SKETCH_LOG, AccessShareLock);
	double pages = RelationGetNumberOfBlocks(log);

	table_close(log, NoLock);
	return pages * (seq_page_cost + LOG_ROWS_PER_PAGE * row_cost);
}

/*
 * Until a table is analyzed, the planner takes a sketch to be 32 bytes, and so expects many
 * times too many groups.  This gives the factor that makes each page as full as the first.
 */
static double
density_correction(const SketchRollup *rollup)
{
	Relation groups = sketch_storage_open(rollup, SKETCH_GROUPS, AccessShareLock);
	double factor = 1;

	if (groups->rd_rel->relpages == 0 && RelationGetNumberOfBlocks(groups) > 0)
	{
		Buffer first = ReadBuffer(groups, 0);
		BlockNumber pages;
		double expected;
		double visible;

		estimate_rel_size(groups, NULL, &pages, &expected, &visible);
		LockBuffer(first, BUFFER_LOCK_SHARE);
		factor = (double) PageGetMaxOffsetNumber(BufferGetPage(first)) *
				 RelationGetNumberOfBlocks(groups) / expected;
		UnlockReleaseBuffer(first);
	}
	table_close(groups, NoLock);
	return factor;
}

void
sketch_estimate_match(SketchMatch *match, ParamListInfo parameters)
{
	const SketchRollup *rollup = match->rollup;
	const SketchBucketing *bucket = rollup->definition->bucket;
	SketchScanCost *estimate = &match->estimate;
	SketchRequest known = known_request(match, parameters);
	SketchBounds buckets = {PG_INT64_MIN, PG_INT64_MAX};
	Cost row_cost = 0;
	Cost group_cost = 0;
	double ragged = 0;
	ListCell *cell;

	if (bucket != NULL &&
		(known.witnesses != NIL || known.time_conditions != NIL || known.bounds != NIL))
	{
		SketchJudge *judge = sketch_judge_create(bucket, &known);
		SketchBounds times = sketch_judge_times(judge, false);

		buckets = sketch_judge_buckets(judge, times);
		ragged = ragged_share(judge, bucket, times);
	}
	if (ragged == 1)
	{
		sketch_reject(match, "The query cuts through the buckets of %s: make them smaller.",
					  sketch_match_text(match, linitial(match->keys)));
		return;
	}

	foreach (cell, match->request.columns)
	{
		Oid type = exprType(lfirst(cell));
		bool is_sketch = sketch_mergeable_type(type) != NULL;

		row_cost += cpu_operator_cost * COLUMN_OPERATIONS;
		group_cost += cpu_operator_cost * (is_sketch ? MERGE_OPERATIONS : COLUMN_OPERATIONS);
		estimate->width +=
			is_sketch ? SKETCH_BYTES : get_typavgwidth(type, exprTypmod(lfirst(cell)));
	}

	List *inputs = pull_var_clause((Node *) match->request.columns, PVC_RECURSE_AGGREGATES);
	const Plan *rows = sketch_plan_table_rows(rollup, inputs, known.conditions)->planTree;
	const Plan *groups = sketch_plan_stored_groups(rollup, &known, buckets)->planTree;
	Cost table_cost = rows->total_cost + rows->plan_rows * row_cost;

	/* The waiting rows in the range are aggregated either way, so only finding them counts. */
	estimate->rows =
		clamp_row_est(Min(groups->plan_rows * density_correction(rollup), rows->plan_rows));
	estimate->scan_cost = START_OPERATIONS * cpu_operator_cost + groups->total_cost +
						  log_cost(rollup, cpu_tuple_cost) + ragged * table_cost;
	estimate->saving = table_cost - estimate->scan_cost - estimate->rows * group_cost;
	estimate->is_stale = sketch_read_state(rollup, NULL).is_stale;
	if (estimate->saving <= 0)
		sketch_reject(match,
					  "Reading the table is cheaper: give the rollup fewer groups, or refresh it.");
}

bool
sketch_is_cheaper(const SketchMatch *a, const SketchMatch *b)
{
	if (a->estimate.is_stale != b->estimate.is_stale)
		return b->estimate.is_stale;
	return a->estimate.saving > b->estimate.saving;
}
