/*
 * objects.h
 *	  Creates and drops the schema of a rollup, with all that is in it.
 */
#ifndef SKETCH_PG_ROLLUP_OBJECTS_H
#define SKETCH_PG_ROLLUP_OBJECTS_H

#include "pg/rollup/rollup.h"

/*
 * Call this while acting as the view's owner.  The tables start empty, and the
 * view is unchanged.
 */
extern const SketchRollup *sketch_create_objects(Oid view);

/* Drops the schema, and with it the triggers.  The view must no longer read it. */
extern void sketch_drop_objects(const char *schema_name, Oid owner, Oid source);

/* Gives the view, the schema and all that is in it to another role. */
extern void sketch_give_objects(Oid view, const char *schema_name, Oid owner);

#endif /* SKETCH_PG_ROLLUP_OBJECTS_H */
