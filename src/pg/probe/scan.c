/*
 * scan.c
 *	  A sequential scan for "WHERE filter @> column" that overlaps its cache misses.
 *
 * Probing a large filter is one cache miss a row, which costs more than reading the
 * row.  So on entering a page, this scan probes for all its rows at once.  It then returns
 * rows as a sequential scan does, but steps over those that have failed.
 *
 *	condition.c	 says which clauses it serves
 *	path.c		 puts it in the place of a sequential scan
 *	page.c		 decides the rows of a page
 *	columns.c	 copies a row's columns from its page, where no other clause needs the row
 *
 * Looking ahead calls no SQL function on a row and raises no error for one, so it may
 * include rows that a security policy hides.  It evaluates the filter only after the clause
 * itself has done so.  Any row that it cannot decide is left to the clause, as is every row
 * while the clauses before it reject most of them.
 */
#include "pg/probe/scan.h"

#include "executor/executor.h"
#include "executor/instrument.h"
#include "miscadmin.h"
#include "pgstat.h"
#include "utils/memutils.h"

#include "pg/base/table_compat.h"
#include "pg/probe/columns.h"
#include "pg/probe/page.h"

/* Looking ahead pays if at least one row in this many gets as far as the probe. */
#define LEAST_SHARE 4

typedef struct ProbeScan
{
	CustomScanState base;

	/* The clauses in their order, and the filter alone. */
	ExprState *before;
	ExprState *condition;
	ExprState *after;
	ExprState *filter;

	SketchColumns *columns; /* NULL unless a row that has passed needs only these copied */

	BlockNumber block; /* that the scan is on */
	bool has_verdicts; /* for that block */
	bool looks_ahead;
	int tried;	 /* rows of that block that were given to the clauses before */
	int reached; /* and that passed them */
	SketchPageProbe probe;
} ProbeScan;

static void
forget_page(ProbeScan *scan)
{
	scan->block = InvalidBlockNumber;
	scan->has_verdicts = scan->looks_ahead = false;
	scan->tried = scan->reached = 0;
}

static void
begin_scan(CustomScanState *node, EState *estate, int flags)
{
	ProbeScan *scan = (ProbeScan *) node;
	PlanState *state = &node->ss.ps;
	Relation table = node->ss.ss_currentRelation;
	List *clauses = state->plan->qual;
	int place = linitial_int(castNode(CustomScan, state->plan)->custom_private);

	/* The server has prepared everything for a virtual slot, which cannot point into a page. */
	sketch_init_scan_slot(estate, &node->ss, RelationGetDescr(table), table_slot_callbacks(table));
	ExecAssignScanProjectionInfo(&node->ss);
	state->qual = NULL;

	sketch_probe_condition_parse(list_nth(clauses, place), &scan->probe.condition);
	scan->before = ExecInitQual(list_truncate(list_copy(clauses), place), state);
	scan->condition = ExecInitQual(list_make1(list_nth(clauses, place)), state);
	scan->after = ExecInitQual(list_copy_tail(clauses, place + 1), state);
	scan->filter = ExecInitExpr(scan->probe.condition.filter, state);
	scan->probe.query = CurrentMemoryContext;
	if (list_length(clauses) == 1 && state->ps_ProjInfo != NULL)
		scan->columns = sketch_fixed_columns(state->plan->targetlist, RelationGetDescr(table));
	forget_page(scan);
}

static bool
look_ahead(ProbeScan *scan, HeapScanDesc heap)
{
	ExprContext *context = scan->base.ss.ps.ps_ExprContext;
	bool isnull;

	ResetExprContext(context);

	MemoryContext caller = MemoryContextSwitchTo(context->ecxt_per_tuple_memory);
	Datum filter = ExecEvalExpr(scan->filter, context, &isnull);
	bool decided = !isnull && sketch_probe_page(&scan->probe, heap, filter);

	MemoryContextSwitchTo(caller);
	return decided;
}

static pg_noinline void
enter_page(ProbeScan *scan, HeapScanDesc heap)
{
	if (scan->tried > 0)
		scan->looks_ahead = scan->reached * LEAST_SHARE >= scan->tried;
	scan->block = heap->rs_cblock;
	scan->tried = scan->reached = 0;
	scan->has_verdicts = scan->looks_ahead && (heap->rs_base.rs_flags & SO_ALLOW_PAGEMODE) != 0 &&
						 look_ahead(scan, heap);
}

static inline bool
can_skip(const ProbeScan *scan)
{
	return scan->has_verdicts && ScanDirectionIsForward(scan->base.ss.ps.state->es_direction);
}

/* Moves the heap scan past the failed rows that come next, and counts them as it would. */
static inline void
skip_failures(ProbeScan *scan, HeapScanDesc heap)
{
	int failures = scan->probe.failures_after[heap->rs_cindex];

	heap->rs_cindex += failures;
	InstrCountFiltered1(scan, failures);

	/* Despite its name, this adds to the count of pgstat_count_heap_getnext(). */
	pgstat_count_index_tuples(heap->rs_base.rs_rd, failures);
}

static inline bool
passes_clauses(ProbeScan *scan, TupleTableSlot *row, SketchRowVerdict verdict)
{
	ExprContext *context = scan->base.ss.ps.ps_ExprContext;

	ResetExprContext(context);
	context->ecxt_scantuple = row;
	scan->tried++;
	if (!ExecQual(scan->before, context))
		return false;
	scan->reached++;
	return (verdict == SKETCH_PASSES || ExecQual(scan->condition, context)) &&
		   ExecQual(scan->after, context);
}

/* The next row that passes every clause. */
static pg_attribute_always_inline TupleTableSlot *
next_row(ScanState *node)
{
	ProbeScan *scan = (ProbeScan *) node;
	const EState *estate = node->ps.state;
	TupleTableSlot *row = node->ss_ScanTupleSlot;

	if (node->ss_currentScanDesc == NULL)
		node->ss_currentScanDesc =
			sketch_table_beginscan(node->ss_currentRelation, estate->es_snapshot);

	HeapScanDesc heap = (HeapScanDesc) node->ss_currentScanDesc;

	for (;;)
	{
		CHECK_FOR_INTERRUPTS();
		if (can_skip(scan))
			skip_failures(scan, heap);
		if (!table_scan_getnextslot(&heap->rs_base, estate->es_direction, row))
			break;
		if (unlikely(heap->rs_cblock != scan->block))
			enter_page(scan, heap);

		SketchRowVerdict verdict =
			scan->has_verdicts ? scan->probe.verdicts[heap->rs_cindex] : SKETCH_UNDECIDED;

		if (verdict != SKETCH_FAILS && passes_clauses(scan, row, verdict))
			return row;
		InstrCountFiltered1(node, 1);
	}
	forget_page(scan);
	return NULL;
}

static bool
recheck_row(ScanState *node, TupleTableSlot *row)
{
	return passes_clauses((ProbeScan *) node, row, SKETCH_UNDECIDED);
}

static pg_noinline TupleTableSlot *
project_next_row(ScanState *node)
{
	/* Only the recheck of a concurrently updated row needs what ExecScan() adds. */
	if (unlikely(node->ps.state->es_epq_active != NULL))
		return ExecScan(node, next_row, recheck_row);

	TupleTableSlot *row = next_row(node);

	return row != NULL && node->ps.ps_ProjInfo != NULL ? ExecProject(node->ps.ps_ProjInfo) : row;
}

/* Moves the heap scan to the next row of its page that has not failed, if that has passed. */
static inline bool
step_to_passed_row(ProbeScan *scan, HeapScanDesc heap)
{
	skip_failures(scan, heap);

	int next = (int) heap->rs_cindex + 1;

	if (next == (int) heap->rs_ntuples || scan->probe.verdicts[next] != SKETCH_PASSES)
		return false;
	heap->rs_cindex = next;
	pgstat_count_heap_getnext(heap->rs_base.rs_rd);

	/* WHERE CURRENT OF looks here. */
	ItemPointerSetOffsetNumber(&scan->base.ss.ss_ScanTupleSlot->tts_tid, heap->rs_vistuples[next]);
	return true;
}

/* Fetching a row and projecting it cost more than its probe, so most rows are spared both. */
static TupleTableSlot *
execute_scan(CustomScanState *node)
{
	ProbeScan *scan = (ProbeScan *) node;
	PlanState *state = &node->ss.ps;
	HeapScanDesc heap = (HeapScanDesc) node->ss.ss_currentScanDesc;

	if (scan->columns == NULL || !can_skip(scan) || !step_to_passed_row(scan, heap))
		return project_next_row(&node->ss);
	sketch_copy_from_page(scan->columns, heap, state->ps_ResultTupleSlot);
	return state->ps_ResultTupleSlot;
}

static void
restart_scan(CustomScanState *node)
{
	if (node->ss.ss_currentScanDesc != NULL)
		table_rescan(node->ss.ss_currentScanDesc, NULL);
	ExecScanReScan(&node->ss);
	forget_page((ProbeScan *) node);
}

static void
end_scan(CustomScanState *node)
{
	if (node->ss.ss_currentScanDesc != NULL)
		table_endscan(node->ss.ss_currentScanDesc);
}

static Size
estimate_shared(CustomScanState *node, ParallelContext *parallel)
{
	return table_parallelscan_estimate(node->ss.ss_currentRelation, node->ss.ps.state->es_snapshot);
}

static void
join_shared(CustomScanState *node, shm_toc *contents, void *shared)
{
	node->ss.ss_currentScanDesc =
		sketch_table_beginscan_parallel(node->ss.ss_currentRelation, shared);
}

static void
start_shared(CustomScanState *node, ParallelContext *parallel, void *shared)
{
	table_parallelscan_initialize(node->ss.ss_currentRelation, shared,
								  node->ss.ps.state->es_snapshot);
	join_shared(node, NULL, shared);
}

static void
restart_shared(CustomScanState *node, ParallelContext *parallel, void *shared)
{
	table_parallelscan_reinitialize(node->ss.ss_currentRelation, shared);
}

static const CustomExecMethods exec_methods = {
	.CustomName = SKETCH_PROBE_NAME,
	.BeginCustomScan = begin_scan,
	.ExecCustomScan = execute_scan,
	.EndCustomScan = end_scan,
	.ReScanCustomScan = restart_scan,
	.EstimateDSMCustomScan = estimate_shared,
	.InitializeDSMCustomScan = start_shared,
	.ReInitializeDSMCustomScan = restart_shared,
	.InitializeWorkerCustomScan = join_shared,
};

static Node *
create_state(CustomScan *plan)
{
	ProbeScan *scan = palloc0(sizeof(ProbeScan));

	NodeSetTag(scan, T_CustomScanState);
	scan->base.methods = &exec_methods;
	return (Node *) scan;
}

const CustomScanMethods sketch_probe_scan_methods = {
	.CustomName = SKETCH_PROBE_NAME,
	.CreateCustomScanState = create_state,
};
