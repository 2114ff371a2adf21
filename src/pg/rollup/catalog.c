/*
 * catalog.c
 *	  Reads rollups from the catalog, and caches them for the session.
 */
#include "pg/rollup/catalog.h"

#include "access/genam.h"
#include "access/htup_details.h"
#include "access/table.h"
#include "catalog/namespace.h"
#include "catalog/partition.h"
#include "catalog/pg_am.h"
#include "catalog/pg_depend.h"
#include "catalog/pg_namespace.h"
#include "catalog/pg_proc.h"
#include "catalog/pg_rewrite.h"
#include "catalog/pg_trigger.h"
#include "miscadmin.h"
#include "rewrite/rewriteSupport.h"
#include "storage/lmgr.h"
#include "utils/acl.h"
#include "utils/builtins.h"
#include "utils/fmgroids.h"
#include "utils/inval.h"
#include "utils/lsyscache.h"
#include "utils/memutils.h"
#include "utils/syscache.h"

#include "pg/rollup/execute.h"
#include "pg/rollup/layout.h"

const char *const sketch_part_names[] = {"groups", "log", "marks", "state", "definition", "parts"};

typedef struct Entry
{
	SketchRollup rollup;
	bool is_valid;
	MemoryContext memory; /* holds this */
} Entry;

static List *cache = NIL;
static uint64 invalidations = 0;

bool
sketch_has_rollup_prefix(const char *name)
{
	return name != NULL && strncmp(name, SKETCH_ROLLUP_PREFIX, strlen(SKETCH_ROLLUP_PREFIX)) == 0;
}

Oid
sketch_rollup_function(const char *name, int argument_count, const Oid *types)
{
	return GetSysCacheOid3(PROCNAMEARGSNSP, Anum_pg_proc_oid, CStringGetDatum(name),
						   PointerGetDatum(buildoidvector(types, argument_count)),
						   ObjectIdGetDatum(get_namespace_oid("sketch_rollup", true)));
}

static void
forget_relation(Datum unused, Oid relation)
{
	ListCell *cell;

	invalidations++;
	foreach (cell, cache)
	{
		Entry *entry = lfirst(cell);

		entry->is_valid &= OidIsValid(relation) && relation != entry->rollup.definition->source;
		for (int part = 0; part < SKETCH_PART_COUNT; part++)
			entry->is_valid &= relation != entry->rollup.parts[part];
	}
}

static void
forget_all(Datum unused, int cache_id, uint32 hash)
{
	forget_relation(unused, InvalidOid);
}

/* Callers may still hold them, so they go at the end of the transaction. */
static void
remove_invalid_entries(void)
{
	ListCell *cell;

	foreach (cell, cache)
	{
		Entry *entry = lfirst(cell);

		if (!entry->is_valid)
		{
			MemoryContextSetParent(entry->memory, TopTransactionContext);
			cache = foreach_delete_current(cache, cell);
		}
	}
}

static bool
load(SketchRollup *rollup, Oid schema)
{
	HeapTuple row = SearchSysCache1(NAMESPACEOID, ObjectIdGetDatum(schema));

	if (!HeapTupleIsValid(row))
		return false;
	rollup->schema = schema;
	rollup->schema_name = pstrdup(NameStr(((Form_pg_namespace) GETSTRUCT(row))->nspname));
	rollup->owner = ((Form_pg_namespace) GETSTRUCT(row))->nspowner;
	ReleaseSysCache(row);
	if (!sketch_has_rollup_prefix(rollup->schema_name))
		return false;

	for (int part = 0; part < SKETCH_PART_COUNT; part++)
	{
		rollup->parts[part] = get_relname_relid(sketch_part_names[part], schema);
		if (sketch_owner_of(rollup->parts[part]) != rollup->owner)
			return false;
	}

	Query *query = sketch_view_query(rollup->parts[SKETCH_DEFINITION]);
	const RangeTblEntry *table = query != NULL ? sketch_only_table(query) : NULL;

	if (table == NULL || query->hasSubLinks || sketch_owner_of(table->relid) != rollup->owner)
		return false;
	rollup->definition = sketch_definition_of(query);
	for (int part = 0; part < SKETCH_TABLE_COUNT; part++)
		rollup->columns[part] = sketch_table_columns(rollup->definition, part);
	return true;
}

const SketchRollup *
sketch_rollup_in(Oid schema)
{
	static bool is_listening = false;
	ListCell *cell;

	remove_invalid_entries();
	foreach (cell, cache)
		if (((Entry *) lfirst(cell))->rollup.schema == schema)
			return lfirst(cell);

	if (!is_listening)
	{
		CacheRegisterRelcacheCallback(forget_relation, 0);
		CacheRegisterSyscacheCallback(NAMESPACEOID, forget_all, 0);
		is_listening = true;
	}

	uint64 before = invalidations;
	MemoryContext memory =
		AllocSetContextCreate(TopTransactionContext, "sketch rollup", ALLOCSET_SMALL_SIZES);
	MemoryContext caller = MemoryContextSwitchTo(memory);
	Entry *entry = palloc0(sizeof(Entry));
	bool found = load(&entry->rollup, schema);

	if (found)
	{
		MemoryContextSwitchTo(CacheMemoryContext);
		entry->memory = memory;
		entry->is_valid = invalidations == before;
		cache = lappend(cache, entry);
		MemoryContextSetParent(memory, CacheMemoryContext);
	}
	MemoryContextSwitchTo(caller);
	if (found)
		return &entry->rollup;
	MemoryContextDelete(memory);
	return NULL;
}

const SketchRollup *
sketch_rollup_with_part(Oid relation)
{
	const SketchRollup *rollup = sketch_rollup_in(get_rel_namespace(relation));

	if (rollup == NULL)
		ereport(ERROR, errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
				errmsg("relation with OID %u is not a part of a whole rollup", relation),
				errdetail("All its parts must exist, and belong to the owner of its table."));
	return rollup;
}

/* Copies of the rows of a catalog whose first index column, or two, have these values. */
static List *
catalog_rows(Oid catalog, Oid index, int count, const AttrNumber *columns, const Oid *values)
{
	Relation relation = table_open(catalog, AccessShareLock);
	ScanKeyData keys[2];
	List *rows = NIL;
	HeapTuple row;

	for (int i = 0; i < count; i++)
		ScanKeyInit(&keys[i], columns[i], BTEqualStrategyNumber, F_OIDEQ,
					ObjectIdGetDatum(values[i]));

	SysScanDesc scan = systable_beginscan(relation, index, true, NULL, count, keys);

	while (HeapTupleIsValid(row = systable_getnext(scan)))
		rows = lappend(rows, GETSTRUCT(heap_copytuple(row)));
	systable_endscan(scan);
	table_close(relation, AccessShareLock);
	return rows;
}

const SketchRollup *
sketch_rollup_of_view(Oid view)
{
	const Query *query = sketch_view_query(view);
	const RangeTblEntry *table = query != NULL ? sketch_only_table(query) : NULL;
	const SketchRollup *rollup =
		table != NULL ? sketch_rollup_in(get_rel_namespace(table->relid)) : NULL;

	return rollup != NULL && sketch_view_of(rollup) == view ? rollup : NULL;
}

Oid
sketch_view_of(const SketchRollup *rollup)
{
	List *views = NIL;
	ListCell *cell;

	foreach (cell, catalog_rows(DependRelationId, DependReferenceIndexId, 2,
								(AttrNumber[]){Anum_pg_depend_refclassid, Anum_pg_depend_refobjid},
								(Oid[]){RelationRelationId, rollup->parts[SKETCH_PARTS]}))
	{
		Form_pg_depend dependency = lfirst(cell);
		List *rules = dependency->classid != RewriteRelationId
						  ? NIL
						  : catalog_rows(RewriteRelationId, RewriteOidIndexId, 1,
										 (AttrNumber[]){Anum_pg_rewrite_oid}, &dependency->objid);
		Oid view = rules != NIL ? ((Form_pg_rewrite) linitial(rules))->ev_class : InvalidOid;

		if (view != rollup->parts[SKETCH_PARTS] && sketch_owner_of(view) != InvalidOid)
			views = list_append_unique_oid(views, view);
	}
	return list_length(views) == 1 ? linitial_oid(views) : InvalidOid;
}

static void
check_own_view(Oid view)
{
	char *name = get_rel_name(view);

	if (name == NULL)
		ereport(ERROR, errcode(ERRCODE_UNDEFINED_TABLE),
				errmsg("relation with OID %u does not exist", view));
	if (get_rel_relkind(view) != RELKIND_VIEW)
		ereport(ERROR, errcode(ERRCODE_WRONG_OBJECT_TYPE), errmsg("\"%s\" is not a view", name),
				errhint("A rollup is made of a plain view that groups one table."));
	if (!has_privs_of_role(GetUserId(), sketch_owner_of(view)))
		aclcheck_error(ACLCHECK_NOT_OWNER, OBJECT_VIEW, name);
}

void
sketch_lock_own_view(Oid view, LOCKMODE mode)
{
	/* Only an owner may queue for the lock, and anything can change during the wait. */
	check_own_view(view);
	LockRelationOid(view, mode);
	check_own_view(view);
}

const SketchRollup *
sketch_lock_own_rollup(Oid view, LOCKMODE mode)
{
	sketch_lock_own_view(view, mode);

	const SketchRollup *rollup = sketch_rollup_of_view(view);

	if (rollup == NULL)
		ereport(ERROR, errcode(ERRCODE_WRONG_OBJECT_TYPE),
				errmsg("view \"%s\" has no rollup", get_rel_name(view)),
				errhint("Call rollup_create first."));
	return rollup;
}

const SketchRollup *
sketch_lock_rollup_if_any(Oid view, LOCKMODE mode)
{
	LockRelationOid(view, mode);
	return sketch_rollup_of_view(view);
}

bool
sketch_rollup_covers(const SketchRollup *rollup, Oid table)
{
	while (table != rollup->definition->source && get_rel_relispartition(table))
		table = get_partition_parent(table, true);
	return table == rollup->definition->source;
}

List *
sketch_rollup_triggers_on(Oid table)
{
	List *triggers = NIL;
	ListCell *cell;

	foreach (cell, catalog_rows(TriggerRelationId, TriggerRelidNameIndexId, 1,
								(AttrNumber[]){Anum_pg_trigger_tgrelid}, &table))
		if (sketch_has_rollup_prefix(NameStr(((Form_pg_trigger) lfirst(cell))->tgname)))
			triggers = lappend(triggers, lfirst(cell));
	return triggers;
}

const SketchRollup *
sketch_rollup_of_trigger(const char *name)
{
	int schema_length = (int) strlen(name) - (int) strlen(SKETCH_INSERT_ENDING);

	if (!sketch_has_rollup_prefix(name) || strcmp(name + schema_length, SKETCH_INSERT_ENDING) != 0)
		return NULL;

	ListCell *cell;

	/* The planner asks this for every query that groups a table with a rollup. */
	foreach (cell, cache)
	{
		const Entry *entry = lfirst(cell);

		if (entry->is_valid && strncmp(entry->rollup.schema_name, name, schema_length) == 0 &&
			entry->rollup.schema_name[schema_length] == '\0')
			return &entry->rollup;
	}
	return sketch_rollup_in(get_namespace_oid(pnstrdup(name, schema_length), true));
}

List *
sketch_rollups_covering(Oid table)
{
	List *rollups = NIL;
	ListCell *cell;

	foreach (cell, sketch_rollup_triggers_on(table))
	{
		const SketchRollup *rollup =
			sketch_rollup_of_trigger(NameStr(((Form_pg_trigger) lfirst(cell))->tgname));

		if (rollup != NULL && sketch_rollup_covers(rollup, table))
			rollups = lappend(rollups, (void *) rollup);
	}
	return rollups;
}

List *
sketch_all_rollups(void)
{
	Relation catalog = table_open(NamespaceRelationId, AccessShareLock);
	List *rollups = NIL;
	NameData prefix;
	ScanKeyData key;
	HeapTuple row;

	/* A database can have many thousands of schemas, so this reads only those with the prefix. */
	namestrcpy(&prefix, SKETCH_ROLLUP_PREFIX);
	ScanKeyInit(&key, Anum_pg_namespace_nspname, BTGreaterEqualStrategyNumber, F_NAMEGE,
				NameGetDatum(&prefix));

	Relation index = index_open(NamespaceNameIndexId, AccessShareLock);
	SysScanDesc scan = systable_beginscan_ordered(catalog, index, NULL, 1, &key);

	while (HeapTupleIsValid(row = systable_getnext_ordered(scan, ForwardScanDirection)) &&
		   sketch_has_rollup_prefix(NameStr(((Form_pg_namespace) GETSTRUCT(row))->nspname)))
	{
		const SketchRollup *rollup = sketch_rollup_in(((Form_pg_namespace) GETSTRUCT(row))->oid);

		if (rollup != NULL)
			rollups = lappend(rollups, (void *) rollup);
	}
	systable_endscan_ordered(scan);
	index_close(index, AccessShareLock);
	table_close(catalog, AccessShareLock);
	return rollups;
}

List *
sketch_own_views(void)
{
	List *views = NIL;
	ListCell *cell;

	foreach (cell, sketch_all_rollups())
	{
		const SketchRollup *rollup = lfirst(cell);
		Oid view =
			has_privs_of_role(GetUserId(), rollup->owner) ? sketch_view_of(rollup) : InvalidOid;

		if (OidIsValid(view))
			views = lappend_oid(views, view);
	}
	return views;
}

Oid
sketch_view_argument(FunctionCallInfo fcinfo)
{
	if (PG_ARGISNULL(0))
		ereport(ERROR, errcode(ERRCODE_NULL_VALUE_NOT_ALLOWED),
				errmsg("the view must not be NULL"));
	return PG_GETARG_OID(0);
}

bool
sketch_has_index_on(Oid table, AttrNumber column)
{
	Relation relation = table_open(table, AccessShareLock);
	bool found = false;
	ListCell *cell;

	foreach (cell, RelationGetIndexList(relation))
	{
		Relation index = index_open(lfirst_oid(cell), AccessShareLock);

		found |= index->rd_rel->relam == BTREE_AM_OID && index->rd_index->indisvalid &&
				 index->rd_index->indkey.values[0] == column &&
				 heap_attisnull(index->rd_indextuple, Anum_pg_index_indpred, NULL);
		index_close(index, AccessShareLock);
	}
	table_close(relation, NoLock);
	return found;
}
