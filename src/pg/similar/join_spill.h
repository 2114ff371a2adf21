/*
 * join_spill.h
 *	  The passes of a Similarity Join whose inner rows do not fit in one batch.
 */
#ifndef SKETCH_PG_JOIN_SPILL_H
#define SKETCH_PG_JOIN_SPILL_H

#include "pg/similar/join_inner.h"
#include "pg/similar/join_outer.h"

typedef struct SketchJoinSpill SketchJoinSpill;

/*
 * Takes over a join that has read its first block and its first batch, which is not the
 * last.  Afterwards a batch is loaded, and the outer side is at the start of its pass.
 */
extern SketchJoinSpill *sketch_join_spill_start(SketchOuter *outer, SketchInner *inner,
												bool returns_unmatched);

/* Once a pass has ended, starts the next in the same way.  Returns false if there is none. */
extern bool sketch_join_spill_next_pass(SketchJoinSpill *spill);

/* Frees it and its files, and turns both sides back to their inputs. */
extern void sketch_join_spill_end(SketchJoinSpill *spill);

#endif /* SKETCH_PG_JOIN_SPILL_H */
