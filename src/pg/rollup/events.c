/*
 * events.c
 *	  The event triggers, through which rollups follow DDL, or refuse it.
 *
 * While a dump is restored, the objects of a rollup come and go one at a time.  So nothing
 * is refused or tidied then, and a rollup whose table is touched is left to be rebuilt.
 */
#include "pg/base/compat_rollup.h"

#include "access/table.h"
#include "catalog/index.h"
#include "catalog/namespace.h"
#include "catalog/partition.h"
#include "catalog/pg_inherits.h"
#include "catalog/pg_proc.h"
#include "catalog/pg_trigger.h"
#include "catalog/pg_type.h"
#include "commands/event_trigger.h"
#include "miscadmin.h"
#include "storage/lmgr.h"
#include "utils/acl.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"
#include "utils/snapmgr.h"

#include "pg/rollup/catalog.h"
#include "pg/rollup/dependencies.h"
#include "pg/rollup/execute.h"
#include "pg/rollup/marks.h"
#include "pg/rollup/partitions.h"
#include "pg/rollup/refusal.h"
#include "pg/rollup/storage.h"
#include "pg/rollup/triggers.h"
#include "pg/rollup/watch.h"

/* The statement that set off an event trigger, or NULL if it is to be ignored. */
static Node *
statement_of(FunctionCallInfo fcinfo)
{
	if (!CALLED_AS_EVENT_TRIGGER(fcinfo))
		elog(ERROR, "function was not called by an event trigger");
	return IsBinaryUpgrade || sketch_is_running_ddl()
			   ? NULL
			   : ((EventTriggerData *) fcinfo->context)->parsetree;
}

static void
touch_in_restore(Oid table)
{
	ListCell *cell;

	sketch_enable_triggers(table);
	foreach (cell, sketch_rollups_covering(table))
		sketch_mark_everything(lfirst(cell));
}

static void
refuse_our_trigger(const char *name)
{
	if (sketch_has_rollup_prefix(name))
		ereport(ERROR, errcode(ERRCODE_RESERVED_NAME),
				errmsg("trigger name \"%s\" is reserved for rollups", name),
				errhint("To remove a rollup's triggers, call rollup_drop."));
}

/* Whether the server will let the user drop or alter a table.  If not, it raises the error. */
static bool
may_change(Oid table)
{
	return OidIsValid(table) && (has_privs_of_role(GetUserId(), sketch_owner_of(table)) ||
								 sketch_owns_schema(get_rel_namespace(table)));
}

/* Checks a partition for each rollup of a table above it, unless that is being dropped too. */
static void
check_removal(Oid partition, LOCKMODE mode, const char *verb, List *dropped)
{
	ListCell *cell;

	if (!get_rel_relispartition(partition) || sketch_rollups_covering(partition) == NIL)
		return;

	/* The server is about to take the same locks, in the same order. */
	LockRelationOid(get_partition_parent(partition, true), mode);
	LockRelationOid(partition, mode);
	find_all_inheritors(partition, mode, NULL);

	foreach (cell, sketch_rollups_covering(partition))
	{
		const SketchRollup *rollup = lfirst(cell);
		Oid source = rollup->definition->source;

		if (source != partition && !list_member_oid(dropped, source))
			sketch_check_removal(rollup, partition, verb);
	}
}

static void
before_drop(const DropStmt *drop)
{
	bool is_trigger = drop->removeType == OBJECT_TRIGGER;
	List *tables = NIL;
	ListCell *cell;

	if (!is_trigger && drop->removeType != OBJECT_TABLE)
		return;
	foreach (cell, drop->objects)
	{
		List *name = lfirst(cell);

		if (is_trigger && !sketch_is_restoring())
			refuse_our_trigger(strVal(llast(name)));
		name = list_truncate(list_copy(name), list_length(name) - is_trigger);
		tables =
			lappend_oid(tables, RangeVarGetRelid(makeRangeVarFromNameList(name), NoLock, true));
	}
	foreach (cell, tables)
	{
		if (!may_change(lfirst_oid(cell)))
			continue;
		if (sketch_is_restoring())
			touch_in_restore(lfirst_oid(cell));
		else if (!is_trigger)
			check_removal(lfirst_oid(cell), AccessExclusiveLock, "drop", tables);
	}
}

static Oid
partition_of(const AlterTableCmd *command)
{
	return RangeVarGetRelid(castNode(PartitionCmd, command->def)->name, NoLock, true);
}

static void
before_alter(const AlterTableStmt *alter)
{
	const AlterTableCmd *command = linitial(alter->cmds);

	if (command->subtype != AT_DetachPartition)
		return;

	Oid parent = RangeVarGetRelid(alter->relation, NoLock, true);
	Oid partition = partition_of(command);

	if (may_change(parent) && get_rel_relispartition(partition) &&
		get_partition_parent(partition, true) == parent)
		check_removal(partition,
					  castNode(PartitionCmd, command->def)->concurrent ? ShareUpdateExclusiveLock
																	   : AccessExclusiveLock,
					  "detach", NIL);
}

PG_FUNCTION_INFO_V1(sketch_sql_rollup_before_ddl);
Datum
sketch_sql_rollup_before_ddl(PG_FUNCTION_ARGS)
{
	Node *statement = statement_of(fcinfo);

	if (statement == NULL || !sketch_watch_rollups())
		PG_RETURN_VOID();
	if (IsA(statement, DropStmt))
		before_drop((DropStmt *) statement);
	if (sketch_is_restoring())
		PG_RETURN_VOID();
	if (IsA(statement, AlterTableStmt))
		before_alter((AlterTableStmt *) statement);
	else if (IsA(statement, CreateTrigStmt))
		refuse_our_trigger(((CreateTrigStmt *) statement)->trigname);
	else if (IsA(statement, RenameStmt) && ((RenameStmt *) statement)->renameType == OBJECT_TRIGGER)
	{
		refuse_our_trigger(((RenameStmt *) statement)->subname);
		refuse_our_trigger(((RenameStmt *) statement)->newname);
	}
	PG_RETURN_VOID();
}

/* Other commands drop a partition by a cascade, and then its rows are gone before we can look. */
PG_FUNCTION_INFO_V1(sketch_sql_rollup_on_drop);
Datum
sketch_sql_rollup_on_drop(PG_FUNCTION_ARGS)
{
	Node *statement = statement_of(fcinfo);
	ListCell *cell;

	if (statement == NULL || sketch_is_restoring() || sketch_all_rollups() == NIL ||
		(IsA(statement, DropStmt) && ((DropStmt *) statement)->removeType == OBJECT_TABLE))
		PG_RETURN_VOID();
	foreach (cell, sketch_select_texts(
					   "SELECT address_names[2], address_names[3] "
					   "FROM pg_catalog.pg_event_trigger_dropped_objects() "
					   "WHERE object_type OPERATOR(pg_catalog.=) 'trigger'::pg_catalog.text"))
	{
		const SketchRollup *rollup = sketch_rollup_of_trigger(lsecond((List *) lfirst(cell)));
		Oid view = rollup != NULL ? sketch_view_of(rollup) : InvalidOid;

		if (OidIsValid(view))
			sketch_refuse_rollup(view,
								 psprintf("The command would drop partition \"%s\" of its table.",
										  (char *) linitial((List *) lfirst(cell))),
								 "Drop the partition first, with DROP TABLE.");
	}
	PG_RETURN_VOID();
}

static void
after_table_command(Oid table, const AlterTableCmd *command)
{
	ListCell *cell;

	if (command->subtype == AT_AddColumn || command->subtype == AT_DropColumn)
		sketch_note_changed_type(get_rel_type_id(table));

	foreach (cell, sketch_rollups_covering(table))
	{
		if (command->subtype == AT_AttachPartition)
			sketch_note_attached(lfirst(cell), partition_of(command));
		else if (sketch_sets_expression(command))
			sketch_note_upheaval(lfirst(cell), true);
		/* A concurrent detach lets writers in after the check. */
		else if (command->subtype == AT_DetachPartition ||
				 command->subtype == AT_DetachPartitionFinalize)
			sketch_note_removed(lfirst(cell), partition_of(command));
	}
	if (command->subtype == AT_DetachPartition || command->subtype == AT_DetachPartitionFinalize)
		sketch_place_truncate_triggers(partition_of(command));
}

/* Checks the rollups of a table, and those of the tables that it may now inherit from. */
static void
check_table(Oid table)
{
	ListCell *cell;

	foreach (cell, sketch_all_rollups())
	{
		const SketchRollup *rollup = lfirst(cell);
		Oid source = rollup->definition->source;

		if (sketch_rollup_covers(rollup, table))
		{
			sketch_check_tables(sketch_view_of(rollup), source, table);
			sketch_place_truncate_triggers(table);
		}
		else if (has_superclass(table) && !get_rel_relispartition(table) &&
				 list_member_oid(find_inheritance_children(source, NoLock), table))
			sketch_check_tables(sketch_view_of(rollup), source, table);
	}
}

static void
refuse_change_in(const SketchRollup *holder)
{
	if (holder != NULL && !sketch_is_restoring())
		sketch_refuse_rollup(sketch_view_of(holder),
							 "The command would change the code in its schema.",
							 "Call rollup_drop first.");
}

static void
after_relation(Oid relation, const Node *statement)
{
	char kind = get_rel_relkind(relation);
	const SketchRollup *holder = sketch_rollup_in(get_rel_namespace(relation));
	const SketchRollup *viewed = kind == RELKIND_VIEW ? sketch_rollup_of_view(relation) : NULL;
	ListCell *cell;

	if (viewed != NULL)
		sketch_check_view(relation, viewed->definition->source);
	if (IsA(statement, ViewStmt))
		refuse_change_in(holder);
	for (int table = 0; holder != NULL && table < SKETCH_TABLE_COUNT; table++)
		table_close(sketch_storage_open(holder, table, AccessShareLock), NoLock);
	if (kind == RELKIND_INDEX || kind == RELKIND_PARTITIONED_INDEX || kind == RELKIND_VIEW)
		return;

	if (sketch_enable_triggers(relation))
		ereport(NOTICE,
				errmsg("the triggers of rollups on \"%s\" stay enabled", get_rel_name(relation)));
	check_table(relation);
	if (IsA(statement, AlterTableStmt))
		foreach (cell, ((const AlterTableStmt *) statement)->cmds)
			after_table_command(relation, lfirst(cell));
}

static void
after_restored_object(Oid catalog, Oid object, const Node *statement)
{
	if (catalog == RelationRelationId &&
		(IsA(statement, AlterTableStmt) || IsA(statement, CreateStmt)))
		touch_in_restore(object);
	else if (IsA(statement, CreateTrigStmt))
		touch_in_restore(
			RangeVarGetRelid(((const CreateTrigStmt *) statement)->relation, NoLock, false));
}

/* Follows up on an object that the statement made or changed. */
static void
after_object(Oid catalog, Oid object, const Node *statement)
{
	if (IsA(statement, CreateFunctionStmt) || IsA(statement, AlterFunctionStmt))
	{
		refuse_change_in(sketch_rollup_in(get_func_namespace(object)));
		sketch_note_changed_function(object);
	}
	else if (IsA(statement, AlterEnumStmt) && ((const AlterEnumStmt *) statement)->oldVal != NULL)
		sketch_note_changed_type(object);
	else if (sketch_is_restoring())
		after_restored_object(catalog, object, statement);
	else if (catalog == RelationRelationId)
		after_relation(object, statement);
}

PG_FUNCTION_INFO_V1(sketch_sql_rollup_after_ddl);
Datum
sketch_sql_rollup_after_ddl(PG_FUNCTION_ARGS)
{
	Node *statement = statement_of(fcinfo);
	ListCell *cell;

	if (statement == NULL || IsA(statement, CommentStmt))
		PG_RETURN_VOID();

	/* A concurrent command ends without a snapshot. */
	PushActiveSnapshot(GetTransactionSnapshot());
	if (!sketch_is_restoring())
		sketch_review_rollups();
	if (sketch_all_rollups() != NIL)
		foreach (
			cell,
			sketch_select_texts(
				"SELECT DISTINCT classid, objid FROM pg_catalog.pg_event_trigger_ddl_commands() WHERE objid IS NOT NULL"))
			after_object(atooid(linitial((List *) lfirst(cell))),
						 atooid(lsecond((List *) lfirst(cell))), statement);
	PopActiveSnapshot();
	PG_RETURN_VOID();
}
