/*
 * join_spill.c
 *	  Splits both sides of a join into partitions, as a hash join does.
 *
 * Similar rows have no common key to hash.  So both sides are spooled, and their
 * islands (core/similar/islands.h) serve as that key.  Each partition is then joined by
 * itself, in one batch unless an island is very large.
 *
 * Islands take memory for each row.  So the outer rows are taken in chunks, each at
 * least as large as the inner side, which keeps the total time linear.
 *
 * If the outer rows are fewer than one batch, they simply meet each batch of the input.
 */
#include "pg/similar/join_spill.h"

#include <math.h>

#include "utils/memutils.h"

#include "core/base/hash.h"
#include "core/similar/islands.h"
#include "pg/similar/files.h"

/* The divisor of the memory that gives the buffers of all the spools. */
#define BUFFER_SHARE 16

/* A partition is planned to fill this share of a batch, as islands fall unevenly. */
#define PARTITION_FILL 0.75
#define MOST_PARTITIONS 1024

/* Probes are faster in a partition that fits the CPU's cache, which is worth a few more files. */
#define CACHED_ROWS 16384
#define MOST_CACHED_PARTITIONS 64

typedef struct Partition
{
	SketchRowSpool inner;
	SketchRowSpool outer;
} Partition;

struct SketchJoinSpill
{
	SketchOuter *outer;
	SketchInner *inner;
	bool returns_unmatched;
	MemoryContext memory;

	/* The first batch's shape.  A row that is odd beside it must meet all the other side's. */
	SketchValue header;
	SketchMetric metric;
	double batch_rows;
	bool has_odd_inner_rows;
	bool has_odd_outer_rows;

	Partition whole; /* the inner side, unless it is read from its input; and one outer chunk */
	Partition *partitions;
	int partition_count;
	int partition; /* the one under way */
};

static size_t
join_memory(void)
{
	return (size_t) sketch_join_memory * 1024;
}

static void
open_spool(SketchJoinSpill *spill, SketchRowSpool *spool, size_t memory)
{
	MemoryContext caller = MemoryContextSwitchTo(spill->memory);

	sketch_row_spool_open(spool, memory);
	MemoryContextSwitchTo(caller);
}

static void
open_whole(SketchJoinSpill *spill, SketchRowSpool *spool)
{
	open_spool(spill, spool, sketch_spool_share(join_memory() / BUFFER_SHARE, 8));
}

static bool
is_odd(const SketchJoinSpill *spill, const SketchJoinRow *row)
{
	return !sketch_inner_matches_nothing(spill->inner, &row->signature) &&
		   !sketch_is_searchable(&spill->header, &row->signature);
}

static void
put_outer_row(SketchJoinSpill *spill, const SketchJoinRow *row)
{
	spill->has_odd_outer_rows |= is_odd(spill, row);
	sketch_row_spool_put(&spill->whole.outer, row);
}

static void
spool_outer_rows(SketchJoinSpill *spill, uint64 most)
{
	SketchJoinRow row;

	while (spill->whole.outer.count < most && sketch_side_read(&spill->outer->side, &row))
		put_outer_row(spill, &row);
}

static void
spool_inner_rows(SketchJoinSpill *spill)
{
	SketchInner *inner = spill->inner;
	SketchJoinRow row;

	open_whole(spill, &spill->whole.inner);
	spill->has_odd_inner_rows = inner->batch.odd_rows != NULL;
	sketch_inner_unload(inner, &spill->whole.inner);
	while (sketch_side_read(&inner->side, &row))
		if (!sketch_inner_matches_nothing(inner, &row.signature))
		{
			spill->has_odd_inner_rows |= is_odd(spill, &row);
			sketch_row_spool_put(&spill->whole.inner, &row);
		}
}

static bool
are_twins(const SketchJoinSpill *spill, const SketchJoinRow *inner, const SketchJoinRow *outer)
{
	return sketch_is_searchable(&spill->header, &outer->signature) &&
		   memcmp(inner->signature.body, outer->signature.body, spill->header.length) == 0;
}

/*
 * In a self-join, the outer rows repeat the signatures of the inner ones, in order.  Sets a
 * bit for each outer row that repeats the next inner one, its twin, and counts those.
 */
static uint32
find_twins(SketchJoinSpill *spill, uint8 *has_twin)
{
	Partition *whole = &spill->whole;
	const SketchType *type = spill->header.type;
	SketchJoinRow inner;
	SketchJoinRow outer;
	uint32 twins = 0;

	whole->inner.offset = whole->outer.offset = 0;
	for (uint32 row = 0; sketch_row_spool_get(&whole->inner, type, &inner); twins++)
	{
		do
		{
			if (!sketch_row_spool_get(&whole->outer, type, &outer))
				return twins;
			row++;
		} while (!are_twins(spill, &inner, &outer));
		sketch_bitmap_set(has_twin, row - 1);
	}
	return twins;
}

/* Adds the first count rows of a spool that have no bit in skipped, which may be NULL. */
static void
add_to_islands(const SketchJoinSpill *spill, SketchRowSpool *spool, uint32 count,
			   const uint8 *skipped, SketchIslands *islands)
{
	SketchJoinRow row;

	spool->offset = 0;
	for (uint32 i = 0; count > 0 && sketch_row_spool_get(spool, spill->header.type, &row); i++)
	{
		if (skipped != NULL && sketch_bitmap_has(skipped, i))
			continue;
		sketch_islands_add(islands, sketch_is_searchable(&spill->header, &row.signature)
										? row.signature.body
										: NULL);
		count--;
	}
}

/*
 * The inner rows are numbered first, so an island that has any is named after one.
 * An outer row that has a twin takes no part in the search, and gets its twin's label.
 */
static uint32 *
find_islands(SketchJoinSpill *spill)
{
	Partition *whole = &spill->whole;
	uint32 inner_rows = (uint32) whole->inner.count;
	uint32 outer_rows = (uint32) whole->outer.count;
	uint8 *has_twin = sketch_alloc_zero(outer_rows / 8 + 1);
	uint32 twins = find_twins(spill, has_twin);
	uint32 searched = inner_rows + outer_rows - twins;
	SketchIslands *islands =
		sketch_islands_create(spill->metric, searched, join_memory() - join_memory() / BUFFER_SHARE,
							  &sketch_temporary_files);
	uint32 *labels;

	do
	{
		add_to_islands(spill, &whole->inner, inner_rows, NULL, islands);
		add_to_islands(spill, &whole->outer, outer_rows - twins, has_twin, islands);
	} while ((labels = sketch_islands_finish(islands)) == NULL);

	labels = sketch_resize(labels, ((size_t) inner_rows + outer_rows) * sizeof(uint32));
	for (uint32 row = outer_rows; row-- > 0;)
	{
		labels[inner_rows + row] = labels[sketch_bitmap_has(has_twin, row) ? --twins : --searched];
		sketch_poll_step(row);
	}
	sketch_free(has_twin);
	return labels;
}

/* Sets a bit for each island that has rows of both sides, and counts the inner ones. */
static uint64
mark_shared_islands(const SketchJoinSpill *spill, const uint32 *labels, uint8 *shared)
{
	uint64 inner_rows = spill->whole.inner.count;
	uint64 count = 0;

	for (uint64 row = inner_rows; row < inner_rows + spill->whole.outer.count; row++)
	{
		if (labels[row] < inner_rows)
			sketch_bitmap_set(shared, labels[row]);
		sketch_poll_step(row);
	}
	for (uint64 row = 0; row < inner_rows; row++)
	{
		count += sketch_bitmap_has(shared, labels[row]);
		sketch_poll_step(row);
	}
	return count;
}

static void
open_partitions(SketchJoinSpill *spill, uint64 inner_rows)
{
	double needed = 1 + floor(inner_rows / (PARTITION_FILL * spill->batch_rows));
	double cached = Min(inner_rows / CACHED_ROWS, MOST_CACHED_PARTITIONS);
	int count = (int) Min(Max(needed, cached), MOST_PARTITIONS);
	size_t buffer = sketch_spool_share(join_memory() / BUFFER_SHARE, 2 * (size_t) count + 8);

	spill->partitions = palloc(count * sizeof(Partition));
	spill->partition_count = count;
	for (int i = 0; i < count; i++)
	{
		sketch_row_spool_open(&spill->partitions[i].inner, buffer);
		sketch_row_spool_open(&spill->partitions[i].outer, buffer);
	}
}

/* Sends each row of one side to its island's partition, unless it can give no result. */
static void
distribute(SketchJoinSpill *spill, bool is_outer, const uint32 *labels, const uint8 *shared)
{
	SketchRowSpool *spool = is_outer ? &spill->whole.outer : &spill->whole.inner;
	SketchJoinRow row;

	for (spool->offset = 0; sketch_row_spool_get(spool, spill->header.type, &row);)
	{
		row.island = *labels++;

		bool is_shared = sketch_bitmap_has(shared, row.island);
		Partition *partition = &spill->partitions[sketch_hash_reduce(sketch_remix(row.island, 0),
																	 spill->partition_count)];

		if (!is_shared)
			row.signature = (SketchValue){0};
		if (is_shared || (is_outer && spill->returns_unmatched))
			sketch_row_spool_put(is_outer ? &partition->outer : &partition->inner, &row);
	}
}

static void
make_partitions(SketchJoinSpill *spill)
{
	MemoryContext caller = MemoryContextSwitchTo(spill->memory);
	uint64 inner_rows = spill->whole.inner.count;
	uint32 *labels = find_islands(spill);
	uint8 *shared = sketch_alloc_zero((inner_rows + spill->whole.outer.count) / 8 + 1);

	open_partitions(spill, mark_shared_islands(spill, labels, shared));
	distribute(spill, false, labels, shared);
	if (spill->outer->side.input_ended)
		sketch_row_spool_close(&spill->whole.inner);
	distribute(spill, true, labels + inner_rows, shared);
	sketch_row_spool_close(&spill->whole.outer);
	sketch_free(shared);
	sketch_free(labels);
	MemoryContextSwitchTo(caller);
}

static void
close_partition(Partition *partition)
{
	sketch_row_spool_close(&partition->inner);
	sketch_row_spool_close(&partition->outer);
}

static void
load_batch(SketchJoinSpill *spill)
{
	sketch_inner_load(spill->inner, join_memory() - join_memory() / BUFFER_SHARE);
}

static void
start_partition(SketchJoinSpill *spill, Partition *partition)
{
	spill->inner->side.spool = &partition->inner;
	spill->inner->has_islands = partition != &spill->whole;
	spill->inner->expected_probes = (double) partition->outer.count;
	partition->inner.offset = 0;
	sketch_outer_switch(spill->outer, &partition->outer);
	load_batch(spill);
}

/* Completes the chunk of outer rows, and starts its first pass.  False if it has no rows. */
static bool
start_chunk(SketchJoinSpill *spill)
{
	uint64 inner_rows = spill->whole.inner.count;
	uint64 affordable = Min(join_memory() / SKETCH_ISLANDS_ROW_BYTES, SKETCH_MAX_ROWS);

	/* One more than the inner rows, so that a self-join meets the end of its input. */
	spool_outer_rows(spill, Max(2 * inner_rows + 1, affordable) - inner_rows);
	if (spill->whole.outer.count == 0)
		return false;
	if (spill->has_odd_inner_rows || spill->has_odd_outer_rows ||
		sketch_value_is_empty(&spill->header) ||
		inner_rows + spill->whole.outer.count > SKETCH_MAX_ROWS)
		start_partition(spill, &spill->whole);
	else
	{
		make_partitions(spill);
		start_partition(spill, &spill->partitions[0]);
	}
	return true;
}

static void
end_chunk(SketchJoinSpill *spill)
{
	sketch_outer_switch(spill->outer, NULL);
	for (int i = spill->partition; i < spill->partition_count; i++)
		close_partition(&spill->partitions[i]);
	sketch_free(spill->partitions);
	spill->partitions = NULL;
	spill->partition = spill->partition_count = 0;
	sketch_row_spool_close(&spill->whole.outer);
	spill->has_odd_outer_rows = false;
}

SketchJoinSpill *
sketch_join_spill_start(SketchOuter *outer, SketchInner *inner, bool returns_unmatched)
{
	MemoryContext memory = AllocSetContextCreate(MemoryContextGetParent(inner->memory),
												 "sketch join spill", ALLOCSET_SMALL_SIZES);
	SketchJoinSpill *spill = MemoryContextAlloc(memory, sizeof(SketchJoinSpill));

	*spill = (SketchJoinSpill){.outer = outer,
							   .inner = inner,
							   .returns_unmatched = returns_unmatched,
							   .memory = memory,
							   .header = inner->batch.header,
							   .metric = inner->batch.metric,
							   .batch_rows = Max(inner->batch.count, 1)};
	open_whole(spill, &spill->whole.outer);
	for (int i = 0; i < outer->count; i++)
		put_outer_row(spill, &outer->rows[i]);
	spool_outer_rows(spill, inner->batch.count);
	if (outer->side.input_ended)
	{
		inner->expected_probes = (double) spill->whole.outer.count;
		sketch_outer_switch(outer, &spill->whole.outer);
	}
	else
	{
		spool_inner_rows(spill);
		start_chunk(spill);
	}
	return spill;
}

bool
sketch_join_spill_next_pass(SketchJoinSpill *spill)
{
	SketchInner *inner = spill->inner;

	if (!inner->is_last_batch && sketch_outer_rewind(spill->outer))
	{
		sketch_inner_load(inner, inner->memory_limit);
		return true;
	}
	if (spill->partition + 1 < spill->partition_count)
	{
		close_partition(&spill->partitions[spill->partition++]);
		start_partition(spill, &spill->partitions[spill->partition]);
		return true;
	}
	sketch_inner_unload(inner, NULL);
	end_chunk(spill);
	open_whole(spill, &spill->whole.outer);
	return start_chunk(spill);
}

void
sketch_join_spill_end(SketchJoinSpill *spill)
{
	end_chunk(spill);
	close_partition(&spill->whole);
	spill->inner->side.spool = NULL;
	spill->inner->has_islands = false;
	MemoryContextDelete(spill->memory);
}
