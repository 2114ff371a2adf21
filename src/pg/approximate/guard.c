/*
 * guard.c
 *	  Stops an estimate from being stored in ways that the planner cannot foresee.
 *
 * A function can fetch from a cursor that the client declared.  And a function
 * that is labelled STABLE can still write, by calling one that is VOLATILE.  By
 * then it is too late to be exact, so both are errors.
 */
#include "pg/approximate/guard.h"

#include "tcop/utility.h"

#include "pg/approximate/client.h"
#include "pg/planner/hooks.h"

/*
 * A plan has no field for extensions.  So the mark is a dependency on a system
 * cache that does not exist, which the server copies and otherwise ignores.
 */
#define MARK_CACHE (-1)
#define MARK_HASH 0x736B6574

/* Whether a marked plan is running, so that any other statement comes from a function in it. */
static bool estimating = false;

void
sketch_guard_plan(PlannedStmt *plan)
{
	PlanInvalItem *mark = makeNode(PlanInvalItem);

	mark->cacheId = MARK_CACHE;
	mark->hashValue = MARK_HASH;
	plan->invalItems = lappend(plan->invalItems, mark);
}

static bool
is_marked(const PlannedStmt *plan)
{
	ListCell *cell;

	foreach (cell, plan->invalItems)
	{
		const PlanInvalItem *item = lfirst_node(PlanInvalItem, cell);

		if (item->cacheId == MARK_CACHE && item->hashValue == MARK_HASH)
			return true;
	}
	return false;
}

/* The statements that write are those that log_statement = mod would log. */
static void
refuse_write(PlannedStmt *plan)
{
	if (estimating && (plan->hasModifyingCTE || GetCommandLogLevel((Node *) plan) <= LOGSTMT_MOD))
		ereport(ERROR, errcode(ERRCODE_READ_ONLY_SQL_TRANSACTION),
				errmsg("cannot write from within a query that is estimated"),
				errdetail("The query calls no volatile function itself, so sketch.approximate "
						  "applied to it."),
				errhint("Declare the function that the query calls VOLATILE, or turn "
						"sketch.approximate off."));
}

static void
run_plan(SketchExecution *run)
{
	const QueryDesc *query = run->query;

	refuse_write(query->plannedstmt);
	if (!is_marked(query->plannedstmt))
	{
		sketch_continue_run(run);
		return;
	}
	if (estimating || !sketch_client_receives(query->dest))
		ereport(ERROR, errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
				errmsg("only the client can read the rows of a query that is estimated"),
				errhint("Open the cursor within the function, or with sketch.approximate off."));
	estimating = true;
	PG_TRY();
	{
		sketch_continue_run(run);
	}
	PG_FINALLY();
	{
		estimating = false;
	}
	PG_END_TRY();
}

static void
process_utility(SketchUtility *utility)
{
	refuse_write(utility->plan);
	sketch_continue_utility(utility);
}

void
sketch_guard_init(void)
{
	sketch_around_run(run_plan);
	sketch_around_utility(process_utility);
}
