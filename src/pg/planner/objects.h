/*
 * objects.h
 *	  Finds the SQL objects of the extension.
 *
 * An object is ours if it is a member of the extension.  Its name and its schema
 * prove nothing, since a database's owner can plant objects there.
 */
#ifndef SKETCH_PG_OBJECTS_H
#define SKETCH_PG_OBJECTS_H

#include "pg/base/compat.h"

struct PlannerInfo;

/* Whether an object belongs to sketch or to sketch_hll_compat. */
extern bool sketch_owns_object(Oid catalog, Oid object);

/* Whether the query level that is being planned has one of our aggregates. */
extern bool sketch_builds_sketches(const struct PlannerInfo *root);

/* Whether a node itself, apart from its arguments, calls a function that is not built in. */
extern bool sketch_calls_added_function(Node *node);

/* Our function or aggregate with exactly these argument types, or InvalidOid. */
extern Oid sketch_own_function(const char *name, int argument_count, const Oid *types);

/* The name of a function or aggregate if it is ours, or else NULL. */
extern char *sketch_own_function_name(Oid function);

/* The name of one of our objects, qualified and quoted for a query. */
extern char *sketch_qualified_name(const char *name);

#endif /* SKETCH_PG_OBJECTS_H */
