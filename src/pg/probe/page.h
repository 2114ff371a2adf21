/*
 * page.h
 *	  Decides "filter @> column" for the visible rows of a heap page, ahead of a scan.
 */
#ifndef SKETCH_PG_PROBE_PAGE_H
#define SKETCH_PG_PROBE_PAGE_H

#include "pg/probe/condition.h"

#include "access/heapam.h"

#include "pg/generic/stored.h"
#include "pg/key/key.h"

typedef enum SketchRowVerdict
{
	SKETCH_FAILS = false,
	SKETCH_PASSES = true,
	SKETCH_UNDECIDED /* the condition has to be evaluated */
} SketchRowVerdict;

/* Give it a condition and a context; the rest starts as zeros. */
typedef struct SketchPageProbe
{
	SketchProbeCondition condition;
	MemoryContext query; /* in which the scan lives */
	SketchKeyer keyer;
	SketchStored stored;

	/* For each visible row of the latest page, in the scan's order. */
	uint8 verdicts[MaxHeapTuplesPerPage];
	uint16 failures_after[MaxHeapTuplesPerPage]; /* before the next row that may pass */
} SketchPageProbe;

/*
 * Decides the rows of the page that a scan is on.  Returns false if it leaves them all to
 * the condition.  It allocates in the current context, and needs none of that afterwards.
 */
extern bool sketch_probe_page(SketchPageProbe *probe, HeapScanDesc scan, Datum filter);

#endif /* SKETCH_PG_PROBE_PAGE_H */
