/*
 * hooks.c
 *	  Installs the server's hooks, and runs the library's steps from them.
 *
 * Another hook needs a Chain, a function that runs it, and a line in install_hooks().
 */
#include "pg/planner/hooks.h"

#include "executor/executor.h"
#include "miscadmin.h"
#include "optimizer/planner.h"
#include "storage/ipc.h"

#include "pg/base/hooks_compat.h"

#define MAX_STEPS 8

/* The steps of one hook, and what the server had in its place. */
#define Chain(step_type, hook_type)                                                                \
	struct                                                                                         \
	{                                                                                              \
		step_type steps[MAX_STEPS];                                                                \
		int count;                                                                                 \
		hook_type previous;                                                                        \
	}

#define ADD_STEP(chain, step) ((chain).steps[claim_step(&(chain).count)] = (step))

#define INSTALL(chain, hook, ours, standard)                                                       \
	((chain).previous = (hook) != NULL ? (hook) : (standard), (hook) = (ours))

static Chain(SketchPlanningStep, planner_hook_type) planners;
static Chain(SketchUtilityStep, ProcessUtility_hook_type) utilities;
static Chain(SketchRunStep, ExecutorRun_hook_type) runs;
static Chain(set_rel_pathlist_hook_type, set_rel_pathlist_hook_type) scans;
static Chain(set_join_pathlist_hook_type, set_join_pathlist_hook_type) joins;
static Chain(SketchGroupingStep, create_upper_paths_hook_type) groupings;
static Chain(get_index_stats_hook_type, get_index_stats_hook_type) statistics;

static shmem_startup_hook_type previous_startup;

static int
claim_step(int *count)
{
	if (*count == MAX_STEPS)
		elog(ERROR, "a hook cannot have more than %d steps", MAX_STEPS);
	return (*count)++;
}

void
sketch_around_planning(SketchPlanningStep step)
{
	ADD_STEP(planners, step);
}

PlannedStmt *
sketch_continue_planning(const SketchPlanning *planning)
{
	SketchPlanning rest = *planning;

	if (rest.next_step < planners.count)
		return planners.steps[rest.next_step++](&rest);
	return planners.previous(rest.query, rest.text, rest.cursor_options,
							 rest.parameters SKETCH_PLANNER_EXPLAIN(rest.explain));
}

static PlannedStmt *
plan_query(Query *query, const char *text, int cursor_options,
		   ParamListInfo parameters SKETCH_PLANNER_EXPLAIN(struct ExplainState *explain))
{
	return sketch_continue_planning(
		&(SketchPlanning){.query = query,
						  .text = text,
						  .cursor_options = cursor_options,
						  .parameters = parameters SKETCH_PLANNER_EXPLAIN(.explain = explain)});
}

void
sketch_around_utility(SketchUtilityStep step)
{
	ADD_STEP(utilities, step);
}

void
sketch_continue_utility(const SketchUtility *utility)
{
	SketchUtility rest = *utility;

	if (rest.next_step < utilities.count)
		utilities.steps[rest.next_step++](&rest);
	else
		utilities.previous(rest.plan, rest.text, rest.read_only_tree, rest.context, rest.parameters,
						   rest.environment, rest.receiver, rest.completion);
}

static void
process_utility(PlannedStmt *plan, const char *text, bool read_only_tree,
				ProcessUtilityContext context, ParamListInfo parameters,
				QueryEnvironment *environment, DestReceiver *receiver, QueryCompletion *completion)
{
	sketch_continue_utility(&(SketchUtility){.plan = plan,
											 .text = text,
											 .read_only_tree = read_only_tree,
											 .context = context,
											 .parameters = parameters,
											 .environment = environment,
											 .receiver = receiver,
											 .completion = completion});
}

void
sketch_around_run(SketchRunStep step)
{
	ADD_STEP(runs, step);
}

void
sketch_continue_run(const SketchExecution *run)
{
	SketchExecution rest = *run;

	if (rest.next_step < runs.count)
		runs.steps[rest.next_step++](&rest);
	else
		runs.previous(rest.query, rest.direction,
					  rest.count SKETCH_EXECUTE_ONCE(rest.execute_once));
}

static void
run_plan(QueryDesc *query, ScanDirection direction,
		 uint64 count SKETCH_EXECUTE_ONCE(bool execute_once))
{
	sketch_continue_run(
		&(SketchExecution){.query = query,
						   .direction = direction,
						   .count = count SKETCH_EXECUTE_ONCE(.execute_once = execute_once)});
}

void
sketch_on_scan_paths(set_rel_pathlist_hook_type step)
{
	ADD_STEP(scans, step);
}

static void
add_scan_paths(PlannerInfo *root, RelOptInfo *relation, Index index, RangeTblEntry *table)
{
	if (scans.previous != NULL)
		scans.previous(root, relation, index, table);
	for (int i = 0; i < scans.count; i++)
		scans.steps[i](root, relation, index, table);
}

void
sketch_on_join_paths(set_join_pathlist_hook_type step)
{
	ADD_STEP(joins, step);
}

static void
add_join_paths(PlannerInfo *root, RelOptInfo *joined, RelOptInfo *outer, RelOptInfo *inner,
			   JoinType type, JoinPathExtraData *extra)
{
	if (joins.previous != NULL)
		joins.previous(root, joined, outer, inner, type, extra);
	for (int i = 0; i < joins.count; i++)
		joins.steps[i](root, joined, outer, inner, type, extra);
}

void
sketch_on_grouping_paths(SketchGroupingStep step)
{
	ADD_STEP(groupings, step);
}

static void
add_upper_paths(PlannerInfo *root, UpperRelationKind stage, RelOptInfo *input, RelOptInfo *output,
				void *extra)
{
	if (groupings.previous != NULL)
		groupings.previous(root, stage, input, output, extra);
	for (int i = 0; stage == UPPERREL_GROUP_AGG && i < groupings.count; i++)
		groupings.steps[i](root, output);
}

void
sketch_on_index_statistics(get_index_stats_hook_type step)
{
	ADD_STEP(statistics, step);
}

static bool
get_index_statistics(PlannerInfo *root, Oid index, AttrNumber column, VariableStatData *found)
{
	for (int i = 0; i < statistics.count; i++)
		if (statistics.steps[i](root, index, column, found))
			return true;
	return statistics.previous != NULL && statistics.previous(root, index, column, found);
}

static void
install_hooks(void)
{
	INSTALL(planners, planner_hook, plan_query, standard_planner);
	INSTALL(utilities, ProcessUtility_hook, process_utility, standard_ProcessUtility);
	INSTALL(runs, ExecutorRun_hook, run_plan, standard_ExecutorRun);
	INSTALL(scans, set_rel_pathlist_hook, add_scan_paths, NULL);
	INSTALL(joins, set_join_pathlist_hook, add_join_paths, NULL);
	INSTALL(groupings, create_upper_paths_hook, add_upper_paths, NULL);
	INSTALL(statistics, get_index_stats_hook, get_index_statistics, NULL);
}

/* The postmaster calls this once every library has started, and again after each crash. */
static void
install_hooks_once(void)
{
	if (previous_startup != NULL)
		previous_startup();
	if (planners.previous == NULL)
		install_hooks();
}

/* Citus refuses to start if a hook is already set, so a preloaded library waits for its turn. */
void
sketch_hooks_init(void)
{
	if (process_shared_preload_libraries_in_progress)
	{
		previous_startup = shmem_startup_hook;
		shmem_startup_hook = install_hooks_once;
	}
	else
		install_hooks();
}
