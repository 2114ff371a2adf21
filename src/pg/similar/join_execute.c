/*
 * join_execute.c
 *	  Runs a Similarity Join, and explains it.
 *
 * The node does not use ExecScan(), so it rechecks a row that was updated
 * meanwhile as the server's own joins do: it runs again, and its inputs return
 * only the rows in question.  UPDATE, DELETE and FOR UPDATE need nothing more.
 */
#include "pg/similar/join_execute.h"

#include "executor/executor.h"
#include "miscadmin.h"
#include "nodes/makefuncs.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"
#include "utils/ruleutils.h"

#include "pg/similar/join_spill.h"

/* A few outer rows meet the inner ones in batches of this size, so that they can stop early. */
#define SMALL_BATCH_BYTES ((size_t) 512 * 1024)

typedef enum Phase
{
	STARTING,
	NEEDS_OUTER_ROW,
	MATCHING,
	ENDED
} Phase;

typedef struct SimilarityJoin
{
	CustomScanState scan;
	JoinType type;
	bool outer_is_first;
	ExprState *limit;
	ExprState *join_filter;

	Phase phase;
	SketchInner inner;
	bool has_read_inner_rows;
	bool holds_all_inner_rows; /* in one batch, which a rescan may use again */

	SketchOuter outer;
	int outer_columns;
	int current; /* the row of the block that is being matched */

	SketchJoinSpill *spill; /* NULL unless there is more than one batch */
} SimilarityJoin;

static const CustomScan *
plan_of(const SimilarityJoin *join)
{
	return (const CustomScan *) join->scan.ss.ps.plan;
}

static Oid
function_of(const SimilarityJoin *join)
{
	return (Oid) list_nth_int(plan_of(join)->custom_private, SKETCH_JOIN_FUNCTION);
}

/* The server checks this when it prepares a call, and the join never makes the call. */
static void
check_permission(Oid function)
{
	FuncExpr *call =
		makeFuncExpr(function, BOOLOID, NIL, InvalidOid, InvalidOid, COERCE_EXPLICIT_CALL);

	ExecInitExpr((Expr *) call, NULL);
}

static bool
wants_one_match(const SimilarityJoin *join)
{
	return join->type == JOIN_SEMI || join->type == JOIN_ANTI;
}

static bool
returns_unmatched(const SimilarityJoin *join)
{
	return join->type == JOIN_LEFT || join->type == JOIN_ANTI;
}

static void
begin_join(CustomScanState *node, EState *estate, int flags)
{
	SimilarityJoin *join = (SimilarityJoin *) node;
	const CustomScan *plan = plan_of(join);
	PlanState *outer = ExecInitNode(linitial(plan->custom_plans), estate, flags);
	PlanState *inner = ExecInitNode(lsecond(plan->custom_plans), estate, flags);

	check_permission(function_of(join));
	node->custom_ps = list_make2(outer, inner);
	join->type = list_nth_int(plan->custom_private, SKETCH_JOIN_TYPE);
	join->outer_is_first = list_nth_int(plan->custom_private, SKETCH_JOIN_OUTER_IS_FIRST);
	join->limit = ExecInitExpr(list_nth(plan->custom_exprs, SKETCH_JOIN_LIMIT), &node->ss.ps);
	join->join_filter =
		ExecInitQual(list_nth(plan->custom_exprs, SKETCH_JOIN_FILTER), &node->ss.ps);
	join->outer_columns = list_length(outer->plan->targetlist) - 1;

	const SketchSignature *signature = sketch_signature_of_function(function_of(join));

	sketch_outer_init(&join->outer, outer, signature, wants_one_match(join));
	sketch_inner_init(&join->inner, inner, signature);
}

static void
load_first_batch(SimilarityJoin *join)
{
	SketchInner *inner = &join->inner;
	size_t memory = (size_t) sketch_join_memory * 1024;
	bool is_null;
	Datum datum = ExecEvalExprSwitchContext(join->limit, join->scan.ss.ps.ps_ExprContext, &is_null);
	double limit = is_null ? 0 : sketch_parameter_datum(&inner->side.signature->limit, datum);

	if (join->holds_all_inner_rows && is_null == inner->limit_is_null && limit == inner->limit)
		return;

	/* If its parameters have changed, the input rescans itself when it is next read. */
	if (join->has_read_inner_rows && inner->side.input->chgParam == NULL)
		ExecReScan(inner->side.input);

	/* A join that is scanned again loads all that it can, in the hope of keeping it. */
	if (join->outer.side.input_ended && !join->has_read_inner_rows)
		memory = Min(memory, SMALL_BATCH_BYTES);
	join->has_read_inner_rows = true;
	inner->side.input_ended = false;
	inner->limit = limit;
	inner->limit_is_null = is_null;
	inner->expected_probes = join->outer.side.input->plan->plan_rows;
	sketch_inner_load(inner, memory);
	join->holds_all_inner_rows = inner->is_last_batch;
}

static void
announce_block(SimilarityJoin *join)
{
	sketch_inner_announce(&join->inner, join->outer.rows, join->outer.count);
	join->current = -1;
}

/* Moves to the next block, going on to the next pass after the last.  False at the end. */
static bool
next_block(SimilarityJoin *join)
{
	while (!sketch_outer_read_block(&join->outer))
		if (join->spill == NULL || !sketch_join_spill_next_pass(join->spill))
			return false;
	announce_block(join);
	return true;
}

/* Reads a block of outer rows, and only then the inner ones.  False if no row can result. */
static bool
start_join(SimilarityJoin *join)
{
	if (!sketch_outer_read_block(&join->outer))
		return false;
	load_first_batch(join);
	if (!join->inner.is_last_batch)
	{
		join->spill = sketch_join_spill_start(&join->outer, &join->inner, returns_unmatched(join));
		return next_block(join);
	}
	announce_block(join);
	return !sketch_inner_is_empty(&join->inner) || returns_unmatched(join);
}

/* Copies a row's columns into the scan tuple, from a column on. */
static void
set_columns(SimilarityJoin *join, int first, const TupleTableSlot *row, int count)
{
	TupleTableSlot *tuple = join->scan.ss.ss_ScanTupleSlot;

	for (int i = 0; i < count; i++)
	{
		tuple->tts_values[first + i] = row->tts_values[i];
		tuple->tts_isnull[first + i] = row->tts_isnull[i];
	}
}

/* Sets up the scan tuple, with the outer row and either the inner match or NULLs. */
static ExprContext *
form_pair(SimilarityJoin *join, bool with_inner)
{
	TupleTableSlot *tuple = join->scan.ss.ss_ScanTupleSlot;
	ExprContext *context = join->scan.ss.ps.ps_ExprContext;
	int inner_columns = tuple->tts_tupleDescriptor->natts - join->outer_columns;

	ResetExprContext(context);
	ExecClearTuple(tuple);
	sketch_side_unpack(&join->outer.side, join->outer.rows[join->current].columns);
	set_columns(join, 0, join->outer.side.columns, join->outer_columns);
	if (with_inner)
		set_columns(join, join->outer_columns, join->inner.side.columns, inner_columns);
	else
		memset(tuple->tts_isnull + join->outer_columns, true, inner_columns);
	context->ecxt_scantuple = ExecStoreVirtualTuple(tuple);
	return context;
}

/* Does what near(a, b, limit) does, errors included. */
static bool
odd_pair_is_similar(const SimilarityJoin *join, const SketchValue *inner_value)
{
	const SketchSignature *signature = join->inner.side.signature;
	const SketchValue *outer_value = &join->outer.rows[join->current].signature;
	const SketchValue *a = join->outer_is_first ? outer_value : inner_value;
	const SketchValue *b = join->outer_is_first ? inner_value : outer_value;

	sketch_check_parameter(&signature->limit, join->inner.limit);
	sketch_check_comparable(a, b);
	return signature->near(a, b, join->inner.limit);
}

/* Leaves the current outer row's next match in the scan tuple, or returns false. */
static bool
next_match(SimilarityJoin *join)
{
	const SketchValue *odd;

	while (sketch_inner_next(&join->inner, &odd))
	{
		CHECK_FOR_INTERRUPTS();
		if (ExecQual(join->join_filter, form_pair(join, true)) &&
			(odd == NULL || odd_pair_is_similar(join, odd)))
			return true;
		InstrCountFiltered2(&join->scan.ss.ps, odd == NULL);
	}
	return false;
}

/* Ends the current outer row's turn.  True if it is now in the scan tuple, with NULLs. */
static bool
finish_outer_row(SimilarityJoin *join)
{
	join->phase = NEEDS_OUTER_ROW;
	if (!returns_unmatched(join) || !join->inner.is_last_batch ||
		join->outer.matched[join->current])
		return false;
	form_pair(join, false);
	return true;
}

/* Takes one step.  True if that has left a joined row in the scan tuple. */
static bool
step(SimilarityJoin *join)
{
	switch (join->phase)
	{
		case STARTING:
			join->phase = start_join(join) ? NEEDS_OUTER_ROW : ENDED;
			return false;

		case NEEDS_OUTER_ROW:
			if (join->current + 1 == join->outer.count && !next_block(join))
			{
				join->phase = ENDED;
				return false;
			}
			sketch_inner_start(&join->inner, ++join->current);
			join->phase = MATCHING;
			return false;

		case MATCHING:
			if (!next_match(join))
				return finish_outer_row(join);
			join->outer.matched[join->current] = true;
			if (wants_one_match(join))
				join->phase = NEEDS_OUTER_ROW;
			return join->type != JOIN_ANTI;

		case ENDED:
			break;
	}
	return false;
}

static TupleTableSlot *
execute_join(CustomScanState *node)
{
	SimilarityJoin *join = (SimilarityJoin *) node;
	PlanState *state = &node->ss.ps;

	while (join->phase != ENDED)
	{
		CHECK_FOR_INTERRUPTS();
		if (!step(join))
			continue;
		if (ExecQual(state->qual, state->ps_ExprContext))
			return state->ps_ProjInfo != NULL ? ExecProject(state->ps_ProjInfo)
											  : node->ss.ss_ScanTupleSlot;
		InstrCountFiltered1(state, 1);
	}
	return NULL;
}

static void
forget_outer_rows(SimilarityJoin *join)
{
	if (join->spill != NULL)
		sketch_join_spill_end(join->spill);
	join->spill = NULL;
	join->outer.side.input_ended = false;
}

static void
rescan_join(CustomScanState *node)
{
	SimilarityJoin *join = (SimilarityJoin *) node;

	/* The server passes changed parameters on only to the inputs of its own nodes. */
	if (node->ss.ps.chgParam != NULL)
	{
		UpdateChangedParamSet(join->outer.side.input, node->ss.ps.chgParam);
		UpdateChangedParamSet(join->inner.side.input, node->ss.ps.chgParam);
	}
	if (join->inner.side.input->chgParam != NULL)
		join->holds_all_inner_rows = false;
	if (join->outer.side.input->chgParam == NULL)
		ExecReScan(join->outer.side.input);
	forget_outer_rows(join);
	join->phase = STARTING;
}

static void
end_join(CustomScanState *node)
{
	SimilarityJoin *join = (SimilarityJoin *) node;

	forget_outer_rows(join);
	ExecEndNode(join->outer.side.input);
	ExecEndNode(join->inner.side.input);
}

/* Prints an expression that a plan node evaluates. */
static char *
expression_text(Node *expression, Plan *plan, List *ancestors, const ExplainState *explain)
{
	return deparse_expression(
		expression, set_deparse_context_plan(explain->deparse_cxt, plan, ancestors), true, false);
}

static char *
signature_text(const PlanState *input, List *ancestors, const ExplainState *explain)
{
	return expression_text((Node *) llast_node(TargetEntry, input->plan->targetlist)->expr,
						   input->plan, ancestors, explain);
}

static void
explain_run(SketchInnerTotals totals, ExplainState *explain)
{
	ExplainPropertyUInteger("Batches", NULL, totals.batches, explain);
	ExplainPropertyUInteger("Memory Usage", "kB", (totals.peak_bytes + 1023) / 1024, explain);
	ExplainPropertyUInteger("Probes by Island", NULL, totals.probes_by_island, explain);
	ExplainPropertyUInteger("Probes by Buckets", NULL, totals.probes.by_buckets, explain);
	ExplainPropertyUInteger("Probes by Sweep", NULL, totals.probes.by_sweep, explain);
	ExplainPropertyUInteger("Probes Row by Row", NULL, totals.probes.row_by_row, explain);
}

static void
explain_join(CustomScanState *node, List *ancestors, ExplainState *explain)
{
	static const char *const type_names[] = {
		[JOIN_INNER] = "Inner", [JOIN_LEFT] = "Left", [JOIN_SEMI] = "Semi", [JOIN_ANTI] = "Anti"};
	SimilarityJoin *join = (SimilarityJoin *) node;
	const NodeInstrumentation *runs = explain->analyze ? node->ss.ps.instrument : NULL;
	Plan *plan = node->ss.ps.plan;
	List *lineage = lcons(plan, list_copy(ancestors));
	char *outer = signature_text(join->outer.side.input, lineage, explain);
	char *inner = signature_text(join->inner.side.input, lineage, explain);
	Node *limit = list_nth(plan_of(join)->custom_exprs, SKETCH_JOIN_LIMIT);
	List *filter = list_nth(plan_of(join)->custom_exprs, SKETCH_JOIN_FILTER);

	ExplainPropertyText("Join Type", type_names[join->type], explain);
	ExplainPropertyText(
		"Similarity Cond",
		psprintf("%s(%s, %s, %s)", quote_identifier(get_func_name(function_of(join))),
				 join->outer_is_first ? outer : inner, join->outer_is_first ? inner : outer,
				 expression_text(limit, plan, ancestors, explain)),
		explain);
	if (filter != NIL)
		ExplainPropertyText(
			"Join Filter",
			expression_text((Node *) make_ands_explicit(filter), plan, ancestors, explain),
			explain);
	if (filter != NIL && runs != NULL && runs->nloops > 0)
		ExplainPropertyFloat("Rows Removed by Join Filter", NULL, runs->nfiltered2 / runs->nloops,
							 0, explain);
	if (explain->analyze && join->inner.totals.batches > 0)
		explain_run(sketch_inner_totals(&join->inner), explain);
}

static const CustomExecMethods execute_methods = {
	.CustomName = SKETCH_JOIN_NAME,
	.BeginCustomScan = begin_join,
	.ExecCustomScan = execute_join,
	.ReScanCustomScan = rescan_join,
	.EndCustomScan = end_join,
	.ExplainCustomScan = explain_join,
};

static Node *
create_join(CustomScan *plan)
{
	SimilarityJoin *join = (SimilarityJoin *) newNode(sizeof(SimilarityJoin), T_CustomScanState);

	join->scan.methods = &execute_methods;
	return (Node *) join;
}

const CustomScanMethods sketch_join_scan_methods = {
	.CustomName = SKETCH_JOIN_NAME,
	.CreateCustomScanState = create_join,
};
