/*
 * scan.c
 *	  Puts the scan in a query, plans it, and runs it.
 *
 * In the query it is a call in FROM: sketch_rollup.scan(match, groups, arguments...).  The
 * planner prepares the arguments as it would any function's, and its path for the call
 * is then replaced by ours.
 */
#include "pg/answer/scan.h"

#include "pg/base/join_compat.h"

#include "catalog/pg_type.h"
#include "executor/executor.h"
#include "miscadmin.h"
#include "nodes/makefuncs.h"
#include "nodes/nodeFuncs.h"
#include "optimizer/pathnode.h"
#include "optimizer/restrictinfo.h"
#include "parser/parsetree.h"
#include "utils/datum.h"
#include "utils/lsyscache.h"
#include "utils/memutils.h"

#include "pg/answer/nodes.h"
#include "pg/answer/parts.h"
#include "pg/planner/hooks.h"
#include "pg/rollup/catalog.h"

#define SCAN_NAME "Rollup"

typedef struct RollupScan
{
	CustomScanState server;
	List *arguments;	  /* an ExprState for each */
	MemoryContext memory; /* of the run */
	SketchParts *parts;	  /* NULL between runs */
	SketchPartCounts counts;
} RollupScan;

/* A plan's private data is the OID of the table "groups", and the request. */
static const SketchRollup *
rollup_of(const CustomScanState *node)
{
	List *groups = linitial(((CustomScan *) node->ss.ps.plan)->custom_private);

	return sketch_rollup_with_part(linitial_oid(groups));
}

static void
begin_scan(CustomScanState *node, EState *estate, int flags)
{
	RollupScan *scan = (RollupScan *) node;

	scan->arguments =
		ExecInitExprList(((CustomScan *) node->ss.ps.plan)->custom_exprs, &node->ss.ps);
	scan->memory =
		AllocSetContextCreate(CurrentMemoryContext, "sketch rollup scan", ALLOCSET_DEFAULT_SIZES);
}

static Const *
value_of(ExprState *argument, ExprContext *context)
{
	Const *value =
		makeNullConst(exprType((Node *) argument->expr), exprTypmod((Node *) argument->expr),
					  exprCollation((Node *) argument->expr));
	Datum datum = ExecEvalExprSwitchContext(argument, context, &value->constisnull);

	if (!value->constisnull)
		value->constvalue = value->constlen == -1
								? PointerGetDatum(PG_DETOAST_DATUM_COPY(datum))
								: datumCopy(datum, value->constbyval, value->constlen);
	return value;
}

static void
begin_run(RollupScan *scan)
{
	PlanState *state = &scan->server.ss.ps;
	SketchRequest request =
		sketch_unpack_request(lsecond(((CustomScan *) state->plan)->custom_private));
	List *values = NIL;
	ListCell *cell;

	foreach (cell, scan->arguments)
		values = lappend(values, value_of(lfirst(cell), state->ps_ExprContext));
	request = sketch_bind_request(&request, values);
	scan->parts = sketch_parts_begin(rollup_of(&scan->server), &request, state->state->es_snapshot,
									 &scan->counts);
}

static bool
next_group(RollupScan *scan)
{
	MemoryContext caller = MemoryContextSwitchTo(scan->memory);

	if (scan->parts == NULL)
		begin_run(scan);

	bool found = sketch_parts_next(scan->parts, scan->server.ss.ss_ScanTupleSlot);

	MemoryContextSwitchTo(caller);
	return found;
}

/* In the recheck of an updated row, ExecScan() would take a scan of no relation for a join. */
static TupleTableSlot *
execute_scan(CustomScanState *node)
{
	PlanState *state = &node->ss.ps;
	ExprContext *context = state->ps_ExprContext;

	while (next_group((RollupScan *) node))
	{
		CHECK_FOR_INTERRUPTS();
		ResetExprContext(context);
		context->ecxt_scantuple = node->ss.ss_ScanTupleSlot;
		if (ExecQual(state->qual, context))
			return state->ps_ProjInfo != NULL ? ExecProject(state->ps_ProjInfo)
											  : context->ecxt_scantuple;
		InstrCountFiltered1(node, 1);
	}
	return NULL;
}

static void
end_run(CustomScanState *node)
{
	RollupScan *scan = (RollupScan *) node;
	MemoryContext caller = MemoryContextSwitchTo(scan->memory);

	if (scan->parts != NULL)
		sketch_parts_end(scan->parts);
	scan->parts = NULL;
	MemoryContextSwitchTo(caller);
	MemoryContextReset(scan->memory);
}

static const char *
name_of(const SketchRollup *rollup)
{
	const char *name = get_rel_name(sketch_view_of(rollup));

	return name != NULL ? name : rollup->schema_name;
}

static void
explain_scan(CustomScanState *node, List *ancestors, ExplainState *output)
{
	const SketchPartCounts *counts = &((RollupScan *) node)->counts;

	ExplainPropertyText("Rollup", name_of(rollup_of(node)), output);
	if (!output->analyze)
		return;
	ExplainPropertyInteger("Stored Groups", NULL, counts->groups[SKETCH_FROM_GROUPS], output);
	ExplainPropertyInteger("Waiting Groups", NULL, counts->groups[SKETCH_FROM_LOG], output);
	ExplainPropertyText("Read From Table",
						counts->read_everything
							? "everything"
							: psprintf(INT64_FORMAT " %s%s", counts->units_read,
									   counts->units_read == 1 ? "bucket" : "buckets",
									   counts->read_frozen ? ", and the frozen ones" : ""),
						output);
}

static const CustomExecMethods execute_methods = {.CustomName = SCAN_NAME,
												  .BeginCustomScan = begin_scan,
												  .ExecCustomScan = execute_scan,
												  .EndCustomScan = end_run,
												  .ReScanCustomScan = end_run,
												  .ExplainCustomScan = explain_scan};

static Node *
create_state(CustomScan *plan)
{
	RollupScan *scan = (RollupScan *) newNode(sizeof(RollupScan), T_CustomScanState);

	scan->server.methods = &execute_methods;
	return (Node *) scan;
}

static const CustomScanMethods plan_methods = {.CustomName = SCAN_NAME,
											   .CreateCustomScanState = create_state};

static Oid
scan_function(void)
{
	return sketch_rollup_function("scan", 2, (Oid[]){INTERNALOID, ANYOID});
}

/*
 * The arguments of an entry that is our call, or else NIL.  No SQL can pass a
 * value of type internal.
 */
static List *
scan_arguments(const RangeTblEntry *entry)
{
	const FuncExpr *call =
		entry->rtekind == RTE_FUNCTION
			? (FuncExpr *) linitial_node(RangeTblFunction, entry->functions)->funcexpr
			: NULL;

	return call != NULL && IsA(call, FuncExpr) && call->args != NIL &&
				   IsA(linitial(call->args), Const) &&
				   exprType(linitial(call->args)) == INTERNALOID && call->funcid == scan_function()
			   ? call->args
			   : NIL;
}

static const SketchMatch *
match_in(const List *arguments)
{
	return (SketchMatch *) DatumGetPointer(linitial_node(Const, arguments)->constvalue);
}

static Plan *
create_plan(PlannerInfo *root, RelOptInfo *relation, CustomPath *path, List *targets,
			List *conditions, List *children)
{
	List *arguments = scan_arguments(planner_rt_fetch(relation->relid, root));
	const SketchMatch *match = match_in(arguments);
	Oid groups = DatumGetObjectId(lsecond_node(Const, arguments)->constvalue);
	CustomScan *plan = makeNode(CustomScan);
	ListCell *cell;

	foreach (cell, match->request.columns)
	{
		int number = foreach_current_index(cell) + 1;
		Var *column = sketch_column_like((int) relation->relid, number, lfirst(cell));

		plan->custom_scan_tlist =
			lappend(plan->custom_scan_tlist,
					makeTargetEntry((Expr *) column, (AttrNumber) number, NULL, false));
	}
	plan->scan.plan.targetlist = targets;
	plan->scan.plan.qual = extract_actual_clauses(conditions, false);
	plan->flags = path->flags;
	plan->methods = &plan_methods;
	plan->custom_exprs = list_copy_tail(arguments, 2);
	plan->custom_private = list_make2(list_make1_oid(groups), sketch_pack_request(&match->request));
	root->glob->relationOids = lappend_oid(root->glob->relationOids, groups);
	return (Plan *) plan;
}

static const CustomPathMethods path_methods = {.CustomName = SCAN_NAME,
											   .PlanCustomPath = create_plan};

static void
replace_paths(PlannerInfo *root, RelOptInfo *relation, Index index, RangeTblEntry *entry)
{
	List *arguments = scan_arguments(entry);

	if (arguments == NIL || IS_DUMMY_REL(relation))
		return;

	const SketchScanCost *estimate = &match_in(arguments)->estimate;
	CustomPath *path = makeNode(CustomPath);

	relation->tuples = relation->rows = estimate->rows;
	relation->reltarget->width = estimate->width;
	path->path = (Path){.type = T_CustomPath,
						.pathtype = T_CustomScan,
						.parent = relation,
						.pathtarget = relation->reltarget,
						.rows = estimate->rows,
						.total_cost = estimate->scan_cost};
	path->flags = CUSTOMPATH_SUPPORT_PROJECTION;
	path->methods = &path_methods;
	relation->pathlist = list_make1(path);
}

/* EXPLAIN shows a column under the name of the table's column, or of its outermost function. */
static char *
column_name(const SketchMatch *match, Node *column)
{
	if (IsA(column, Var))
		return get_attname(match->rollup->definition->source, ((Var *) column)->varattno, false);
	if (IsA(column, Aggref))
		return get_func_name(((Aggref *) column)->aggfnoid);
	return IsA(column, FuncExpr) ? get_func_name(((FuncExpr *) column)->funcid)
								 : pstrdup("expression");
}

Query *
sketch_query_with_scan(SketchMatch *match)
{
	RangeTblFunction *call = makeNode(RangeTblFunction);
	RangeTblEntry *scan = makeNode(RangeTblEntry);
	List *own =
		list_make2(sketch_constant(INTERNALOID, PointerGetDatum(match)),
				   sketch_constant(OIDOID, ObjectIdGetDatum(match->rollup->parts[SKETCH_GROUPS])));
	ListCell *cell;

	call->funcexpr = (Node *) sketch_call_of(scan_function(), list_concat(own, match->arguments));
	((FuncExpr *) call->funcexpr)->funcretset = true;
	foreach (cell, match->request.columns)
	{
		call->funccolnames =
			lappend(call->funccolnames, makeString(column_name(match, lfirst(cell))));
		call->funccoltypes = lappend_oid(call->funccoltypes, exprType(lfirst(cell)));
		call->funccoltypmods = lappend_int(call->funccoltypmods, exprTypmod(lfirst(cell)));
		call->funccolcollations = lappend_oid(call->funccolcollations, exprCollation(lfirst(cell)));
		call->funccolcount++;
	}
	scan->rtekind = RTE_FUNCTION;
	scan->functions = list_make1(call);
	scan->eref = makeAlias(name_of(match->rollup), call->funccolnames);
	scan->inFromCl = true;

	/* The table stays at the end of the range table, for its lock and its privilege checks. */
	List *entries = lappend(match->query->rtable, rt_fetch(match->table, match->query->rtable));

	lfirst(list_nth_cell(entries, match->table - 1)) = scan;
	match->query->rtable = entries;
	return copyObjectImpl(match->query);
}

PG_FUNCTION_INFO_V1(sketch_sql_rollup_scan);
Datum
sketch_sql_rollup_scan(PG_FUNCTION_ARGS)
{
	elog(ERROR, "the scan of a rollup was planned as a function call");
}

void
sketch_rollup_scan_init(void)
{
	RegisterCustomScanMethods(&plan_methods);
	sketch_on_scan_paths(replace_paths);
}
