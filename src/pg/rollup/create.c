/*
 * create.c
 *	  rollup_create and rollup_drop.
 */
#include "pg/base/compat.h"

#include "access/xact.h"
#include "catalog/pg_inherits.h"
#include "miscadmin.h"
#include "storage/lmgr.h"
#include "tcop/utility.h"
#include "utils/acl.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"

#include "pg/rollup/catalog.h"
#include "pg/rollup/history.h"
#include "pg/rollup/objects.h"
#include "pg/rollup/refresh.h"
#include "pg/rollup/refusal.h"
#include "pg/rollup/state.h"
#include "pg/rollup/view.h"

/* The owner gets a new schema, so the caller must already be able to create objects. */
static void
check_may_create(Oid view)
{
	Oid schema = get_rel_namespace(view);

	if (!DatumGetBool(DirectFunctionCall2(has_schema_privilege_id, ObjectIdGetDatum(schema),
										  CStringGetTextDatum("CREATE"))))
		aclcheck_error(ACLCHECK_NO_PRIV, OBJECT_SCHEMA, get_namespace_name(schema));
}

/* Checks that a view can have a rollup, and holds off the writers of its table. */
static void
check_and_lock(Oid view)
{
	Query *query = sketch_view_query(view);

	if (sketch_rollup_of_view(view) != NULL)
		ereport(ERROR, errcode(ERRCODE_DUPLICATE_OBJECT),
				errmsg("view \"%s\" already has a rollup", get_rel_name(view)));
	check_may_create(view);
	sketch_check_view_query(view, query);

	SketchDefinition *definition = sketch_definition_of(query);

	/* The view's owner must own the table before this queues for its lock, and after. */
	sketch_check_view(view, definition->source);
	LockRelationOid(definition->source, ShareRowExclusiveLock);
	find_all_inheritors(definition->source, ShareRowExclusiveLock, NULL);
	sketch_check_view(view, definition->source);
	sketch_check_tables(view, definition->source, definition->source);
	sketch_check_definition(view, definition);
}

/* rollup_create(view, history, populate) */
PG_FUNCTION_INFO_V1(sketch_sql_rollup_create);
Datum
sketch_sql_rollup_create(PG_FUNCTION_ARGS)
{
	Oid view = sketch_view_argument(fcinfo);
	bool populates = PG_ARGISNULL(2) || PG_GETARG_BOOL(2);

	PreventCommandIfReadOnly("rollup_create()");
	sketch_lock_own_view(view, SKETCH_REFRESH_LOCK);

	const SketchRollup *history =
		PG_ARGISNULL(1) ? NULL : sketch_lock_own_rollup(PG_GETARG_OID(1), SKETCH_REFRESH_LOCK);

	check_and_lock(view);

	SketchCaller caller = sketch_act_as(sketch_owner_of(view));
	const SketchRollup *rollup = sketch_create_objects(view);

	if (history != NULL)
	{
		sketch_check_history(view, rollup->definition, history);
		sketch_copy_history(rollup, history);
	}

	/*
	 * A snapshot from before the lock may lack rows that no trigger saw.  The
	 * refresh knows that.
	 */
	sketch_note_upheaval(rollup, true);
	if (populates)
		sketch_refresh(rollup, SKETCH_NEVER);
	if (populates && IsolationUsesXactSnapshot())
		ereport(NOTICE,
				errmsg("view \"%s\" reads its table until a refresh in a later transaction",
					   get_rel_name(view)),
				errdetail("The snapshot of this transaction is older than the rollup's triggers."));

	/* This comes last, because it holds off the view's readers. */
	sketch_view_from_parts(view, rollup, history != NULL);
	sketch_act_as_caller(caller);
	PG_RETURN_VOID();
}

/* rollup_drop(view, discard_frozen) */
PG_FUNCTION_INFO_V1(sketch_sql_rollup_drop);
Datum
sketch_sql_rollup_drop(PG_FUNCTION_ARGS)
{
	Oid view = sketch_view_argument(fcinfo);
	bool discards = !PG_ARGISNULL(1) && PG_GETARG_BOOL(1);

	PreventCommandIfReadOnly("rollup_drop()");

	const SketchRollup *rollup = sketch_lock_own_rollup(view, AccessExclusiveLock);

	if (!discards && sketch_read_state(rollup, NULL).horizon != SKETCH_NEVER)
		ereport(
			ERROR, errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
			errmsg("rollup \"%s\" has frozen buckets, whose rows may be gone", get_rel_name(view)),
			errhint("To lose them, pass discard_frozen => true. To keep them, first pass this "
					"view to rollup_create as the history of another."));

	/* Writers lock the table before the log, so this order cannot deadlock with them. */
	LockRelationOid(rollup->definition->source, AccessExclusiveLock);
	find_all_inheritors(rollup->definition->source, AccessExclusiveLock, NULL);

	SketchCaller caller = sketch_act_as(rollup->owner);

	sketch_view_from_table(view, rollup);
	sketch_act_as_caller(caller);
	sketch_drop_objects(rollup->schema_name, rollup->owner, rollup->definition->source);
	PG_RETURN_VOID();
}
