/*
 * hooks.h
 *	  The one owner of the server's hooks.
 *
 * A part of the library registers its steps as it starts, and they run in that
 * order, which init.c sets.  Their signatures are the same on every server.
 *
 * A step around the planner, a utility statement or a run gets the server's
 * arguments in a struct.  It may change them, and calls sketch_continue_*(), which
 * runs the later steps, other libraries' hooks, and the server's own code.
 */
#ifndef SKETCH_PG_HOOKS_H
#define SKETCH_PG_HOOKS_H

#include "pg/base/compat.h"

#include "executor/execdesc.h"
#include "optimizer/paths.h"
#include "tcop/utility.h"
#include "utils/selfuncs.h"

typedef struct SketchPlanning
{
	Query *query;
	const char *text;
	int cursor_options;
	ParamListInfo parameters;
	struct ExplainState *explain; /* NULL before server 19 */
	int next_step;
} SketchPlanning;

typedef struct SketchUtility
{
	PlannedStmt *plan;
	const char *text;
	bool read_only_tree;
	ProcessUtilityContext context;
	ParamListInfo parameters;
	QueryEnvironment *environment;
	DestReceiver *receiver;
	QueryCompletion *completion;
	int next_step;
} SketchUtility;

typedef struct SketchExecution
{
	QueryDesc *query;
	ScanDirection direction;
	uint64 count;
	bool execute_once; /* false from server 18 on */
	int next_step;
} SketchExecution;

typedef PlannedStmt *(*SketchPlanningStep)(SketchPlanning *planning);
typedef void (*SketchUtilityStep)(SketchUtility *utility);
typedef void (*SketchRunStep)(SketchExecution *run);

extern void sketch_around_planning(SketchPlanningStep step);
extern PlannedStmt *sketch_continue_planning(const SketchPlanning *planning);

extern void sketch_around_utility(SketchUtilityStep step);
extern void sketch_continue_utility(const SketchUtility *utility);

extern void sketch_around_run(SketchRunStep step);
extern void sketch_continue_run(const SketchExecution *run);

/* These steps offer paths, after the server and other libraries have offered theirs. */
extern void sketch_on_scan_paths(set_rel_pathlist_hook_type step);
extern void sketch_on_join_paths(set_join_pathlist_hook_type step);

/* These steps see the paths of a GROUP BY, before the cheapest is chosen. */
typedef void (*SketchGroupingStep)(PlannerInfo *root, RelOptInfo *grouped);
extern void sketch_on_grouping_paths(SketchGroupingStep step);

/* The first step to return true supplies the statistics of an index's expression. */
extern void sketch_on_index_statistics(get_index_stats_hook_type step);

/* Installs the hooks, now or once all preloaded libraries have started. */
extern void sketch_hooks_init(void);

#endif /* SKETCH_PG_HOOKS_H */
