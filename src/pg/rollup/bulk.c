/*
 * bulk.c
 *	  Marks the new buckets that a statement fills, in place of logging their rows.
 *
 * The log writes each row a second time.  But if a bucket has no stored group, all its
 * rows are waiting, and a refresh can as well read them from the table.  So once RUN_ROWS
 * rows in a row have fallen in such a bucket, it is marked, as it would be by a delete.
 * Rows that arrive together also lie together, so an index finds them cheaply.
 */
#include "pg/rollup/bulk.h"

#include "access/xact.h"
#include "lib/ilist.h"
#include "utils/lsyscache.h"

#include "pg/rollup/catalog.h"
#include "pg/rollup/execute.h"
#include "pg/rollup/marks.h"
#include "pg/rollup/queries.h"

/* Judging a bucket takes about as long as logging this many rows. */
#define RUN_ROWS 500

static const SketchTimeSpan no_times = {.first = PG_INT64_MAX, .last = PG_INT64_MIN};

struct SketchBulkLoad
{
	dlist_node node;
	MemoryContextCallback on_end;
	const SketchRollup *rollup;
	SubTransactionId subtransaction;

	SketchTimeSpan run; /* the times of the last run_rows rows */
	int run_rows;
	SketchTimeSpan judged; /* the times of the last bucket that had a whole run */
	bool is_marked;		   /* whether that bucket is */
	int64 unlogged_rows;
};

static dlist_head loads = DLIST_STATIC_INIT(loads);

static void
end_load(void *load)
{
	dlist_delete(&((SketchBulkLoad *) load)->node);
}

SketchBulkLoad *
sketch_bulk_begin(const SketchRollup *rollup, MemoryContext memory)
{
	/*
	 * With a WHERE clause, a bucket of many old rows can lack groups.  A serializable
	 * writer that read the groups could fail on a refresh's account.
	 */
	if (rollup->definition->bucket == NULL || rollup->definition->where != NULL ||
		IsolationIsSerializable())
		return NULL;

	SketchBulkLoad *load = MemoryContextAlloc(memory, sizeof(SketchBulkLoad));

	*load = (SketchBulkLoad){.on_end = {.func = end_load, .arg = load},
							 .rollup = rollup,
							 .subtransaction = GetCurrentSubTransactionId(),
							 .run = no_times,
							 .judged = no_times};
	MemoryContextRegisterResetCallback(memory, &load->on_end);
	dlist_push_head(&loads, &load->node);
	return load;
}

static bool
has_time_index(const SketchDefinition *definition, Oid table)
{
	const char *name = get_attname(definition->source, definition->bucket->column->varattno, false);

	return sketch_has_index_on(table, get_attnum(table, name));
}

static bool
has_stored_groups(const SketchRollup *rollup, Datum unit)
{
	SketchMarks one = {.rollup = rollup, .count = 1, .units = &unit};
	SketchCaller caller = sketch_act_as(rollup->owner);
	bool found = false;

	sketch_select(psprintf("SELECT FROM %s WHERE %s LIMIT 1",
						   sketch_part_text(rollup, SKETCH_GROUPS),
						   sketch_marked_groups_text(&one)),
				  false, sketch_note_row, &found);
	sketch_act_as_caller(caller);
	return found;
}

/* Marks the bucket of a whole run, if it has one and that pays. */
static void
judge_run(SketchBulkLoad *load, Oid table)
{
	const SketchRollup *rollup = load->rollup;
	const SketchBucketing *bucket = rollup->definition->bucket;
	int64 value = sketch_bucket_of(bucket, load->run.first);
	Datum unit = sketch_time_to_datum(bucket->type, value);

	if (value != sketch_bucket_of(bucket, load->run.last))
		return;

	/* An insert does not wait for a freeze, which may be about to wait for the insert. */
	load->judged = sketch_bucket_span(bucket, value, value);
	load->is_marked = load->judged.is_exact && has_time_index(rollup->definition, table) &&
					  !has_stored_groups(rollup, unit) && sketch_try_to_hold_horizon(rollup) &&
					  value >= sketch_hold_horizon(rollup);
	if (load->is_marked)
	{
		sketch_mark_unit(rollup, unit, false);

		/* The mark is itself counted as a waiting row. */
		load->unlogged_rows--;
	}
}

static bool
is_judged(const SketchBulkLoad *load, int64 time)
{
	return time >= load->judged.first && time <= load->judged.last;
}

bool
sketch_bulk_covers(SketchBulkLoad *load, Oid table, int64 time)
{
	if (!is_judged(load, time))
	{
		load->run.first = Min(load->run.first, time);
		load->run.last = Max(load->run.last, time);
		if (++load->run_rows < RUN_ROWS)
			return false;
		judge_run(load, table);
		load->run = no_times;
		load->run_rows = 0;
	}

	bool is_covered = load->is_marked && is_judged(load, time);

	load->unlogged_rows += is_covered;
	return is_covered;
}

void
sketch_forget_loaded_rows(const SketchRollup *rollup)
{
	dlist_iter each;

	dlist_foreach (each, &loads)
	{
		SketchBulkLoad *load = dlist_container(SketchBulkLoad, node, each.cur);

		if (load->rollup->schema != rollup->schema)
			continue;
		load->judged = no_times;
		load->unlogged_rows = 0;
	}
}

void
sketch_count_loaded_rows(void)
{
	dlist_iter each;

	dlist_foreach (each, &loads)
	{
		SketchBulkLoad *load = dlist_container(SketchBulkLoad, node, each.cur);

		/* The count must commit or roll back with the rows. */
		if (load->unlogged_rows <= 0 || load->subtransaction != GetCurrentSubTransactionId())
			continue;
		sketch_note_unlogged_rows(load->rollup, load->unlogged_rows);
		load->unlogged_rows = 0;
	}
}
