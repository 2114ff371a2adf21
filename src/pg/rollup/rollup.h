/*
 * rollup.h
 *	  A rollup: an index for a view.  Start reading here.
 *
 * rollup_create('hourly') makes a schema sketch_rollup_hourly, which only the owner can use:
 *
 *	definition	a view with the query as it was written
 *	groups		the stored groups: keys k1, k2, ... and measures m1, m2, ...
 *	log			the inserted rows that are not yet in those groups
 *	marks		the buckets in which a row was updated or deleted
 *	state		the time of the last refresh, and the horizon of frozen buckets
 *	parts		a view of three kinds of partial groups: the stored ones and those of the
 *				log, both without marked buckets, and the marked buckets from the table
 *
 * and then has the view hourly merge the parts.  Say that 09:00 is stored with a count of 5
 * and 10:00 with 7.  An insert at 09:30 appends a row to the log, and a delete at 10:15
 * appends the mark 10:00.  The view now gives 5 + 1 for 09:00, and counts 10:00 in the
 * table, since a sketch cannot subtract.  Writers only append, so they never wait for each
 * other.  All of these are ordinary tables, so the sum is right in every snapshot.
 * A large load into new buckets marks them too, which is cheaper than logging its rows.
 *
 * A refresh moves what one snapshot sees of the log and the marks into the groups.
 *
 * There is no catalog table.  All that is known of a rollup is in these objects and in
 * the triggers on its table, so a dump of the schema alone gives a working rollup.
 */
#ifndef SKETCH_PG_ROLLUP_H
#define SKETCH_PG_ROLLUP_H

#include "pg/rollup/definition.h"

/* The names of rollups' schemas and triggers start with this. */
#define SKETCH_ROLLUP_PREFIX "sketch_rollup_"

/*
 * A trigger's name is its rollup's schema and an ending.  This one tells that the
 * rollup is there.
 */
#define SKETCH_INSERT_ENDING "_insert"

typedef enum SketchPart
{
	SKETCH_GROUPS,
	SKETCH_LOG,
	SKETCH_MARKS,
	SKETCH_STATE,
	SKETCH_DEFINITION,
	SKETCH_PARTS
} SketchPart;

#define SKETCH_TABLE_COUNT (SKETCH_STATE + 1)
#define SKETCH_PART_COUNT (SKETCH_PARTS + 1)

extern const char *const sketch_part_names[SKETCH_PART_COUNT];

typedef struct SketchColumn
{
	const char *name;
	Oid type;
	int32 modifier;
	Oid collation;
} SketchColumn;

/* It is cached, must not be changed, and lasts until the end of the transaction. */
typedef struct SketchRollup
{
	Oid schema;
	const char *schema_name;
	Oid owner; /* of the table, the view, and all in the schema */
	Oid parts[SKETCH_PART_COUNT];
	SketchDefinition *definition;
	List *columns[SKETCH_TABLE_COUNT]; /* a SketchColumn for each column of each table */
} SketchRollup;

#endif /* SKETCH_PG_ROLLUP_H */
