/*
 * catalog.h
 *	  Finds rollups.  Nothing here takes a lock, unless it says so.
 *
 * Anyone can imitate the names.  So a schema is a rollup only if all its parts belong
 * to the owner of the table that it describes.
 */
#ifndef SKETCH_PG_ROLLUP_CATALOG_H
#define SKETCH_PG_ROLLUP_CATALOG_H

#include "pg/base/compat.h"

#include "storage/lockdefs.h"

#include "pg/rollup/rollup.h"

extern bool sketch_has_rollup_prefix(const char *name);

/* A function in the schema sketch_rollup, or InvalidOid. */
extern Oid sketch_rollup_function(const char *name, int argument_count, const Oid *types);

/* The rollup in a schema, or NULL. */
extern const SketchRollup *sketch_rollup_in(Oid schema);

/* The rollup that a relation is a part of.  Raises an error if there is none. */
extern const SketchRollup *sketch_rollup_with_part(Oid relation);

/* The rollup of a view, or NULL. */
extern const SketchRollup *sketch_rollup_of_view(Oid view);

/* The view of a rollup.  InvalidOid unless exactly one view reads its parts. */
extern Oid sketch_view_of(const SketchRollup *rollup);

/* Checks that a relation is a view that the user owns, and then locks it. */
extern void sketch_lock_own_view(Oid view, LOCKMODE mode);

/* The same, and returns its rollup, or raises an error if it has none. */
extern const SketchRollup *sketch_lock_own_rollup(Oid view, LOCKMODE mode);

/* Locks a view and returns its rollup, or NULL if that was dropped during the wait. */
extern const SketchRollup *sketch_lock_rollup_if_any(Oid view, LOCKMODE mode);

/* Whether a table is a rollup's source, or a partition of it at any depth. */
extern bool sketch_rollup_covers(const SketchRollup *rollup, Oid table);

/* The rollup whose trigger for inserts has this name, or NULL. */
extern const SketchRollup *sketch_rollup_of_trigger(const char *name);

/* The rollups that cover a table. */
extern List *sketch_rollups_covering(Oid table);

/* All rollups of the database, by the names of their schemas. */
extern List *sketch_all_rollups(void);

/* The views of the rollups that the user owns, in that order. */
extern List *sketch_own_views(void);

/* The first argument of a function, which is a view.  Raises an error if it is NULL. */
extern Oid sketch_view_argument(FunctionCallInfo fcinfo);

/* A Form_pg_trigger for each trigger of a table that has our prefix. */
extern List *sketch_rollup_triggers_on(Oid table);

/* Whether a B-tree on all of a table's rows starts with this column.  It locks the table. */
extern bool sketch_has_index_on(Oid table, AttrNumber column);

#endif /* SKETCH_PG_ROLLUP_CATALOG_H */
