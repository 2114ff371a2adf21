/*
 * watch.h
 *	  Remembers the rollups from before a command, to see afterwards what it did to them.
 */
#ifndef SKETCH_PG_ROLLUP_WATCH_H
#define SKETCH_PG_ROLLUP_WATCH_H

#include "pg/rollup/rollup.h"

/*
 * Adds the present rollups to those that this transaction watches.  Returns
 * whether there are any.
 */
extern bool sketch_watch_rollups(void);

/*
 * Drops each watched rollup whose view is gone, gives each to the owner of its table,
 * and raises an error if one has been broken in any other way.
 */
extern void sketch_review_rollups(void);

#endif /* SKETCH_PG_ROLLUP_WATCH_H */
