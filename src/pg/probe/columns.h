/*
 * columns.h
 *	  Reads columns straight from the page that a heap scan is on.
 *
 * A heap scan lists a page's visible rows as it enters the page, and its pin keeps
 * them in place.  So they can be read without a lock, as the scan reads them.
 */
#ifndef SKETCH_PG_PROBE_COLUMNS_H
#define SKETCH_PG_PROBE_COLUMNS_H

#include "pg/base/compat.h"

#include "access/heapam.h"
#include "storage/bufmgr.h"

/* The columns that a scan returns. */
typedef struct SketchColumns
{
	int count;
	AttrNumber numbers[FLEXIBLE_ARRAY_MEMBER];
} SketchColumns;

/* NULL unless every target is a column at a fixed offset, which can be read without the others. */
extern SketchColumns *sketch_fixed_columns(List *targets, TupleDesc table);

/* The visible row at an index of the scan's list, as far as heap_getattr() needs it. */
static inline HeapTupleData
sketch_visible_row(HeapScanDesc scan, Page page, int index)
{
	ItemId item = PageGetItemId(page, scan->rs_vistuples[index]);

	return (HeapTupleData){.t_len = ItemIdGetLength(item),
						   .t_data = (HeapTupleHeader) PageGetItem(page, item)};
}

/* Fills a virtual slot from the scan's current row, as a projection would. */
static inline void
sketch_copy_from_page(const SketchColumns *columns, HeapScanDesc scan, TupleTableSlot *result)
{
	TupleDesc table = RelationGetDescr(scan->rs_base.rs_rd);
	HeapTupleData row = sketch_visible_row(scan, BufferGetPage(scan->rs_cbuf), scan->rs_cindex);

	if (unlikely(TTS_SHOULDFREE(result)))
		ExecClearTuple(result);
	for (int i = 0; i < columns->count; i++)
		result->tts_values[i] =
			heap_getattr(&row, columns->numbers[i], table, &result->tts_isnull[i]);
	result->tts_flags &= ~TTS_FLAG_EMPTY;
	result->tts_nvalid = (AttrNumber) columns->count;
}

#endif /* SKETCH_PG_PROBE_COLUMNS_H */
