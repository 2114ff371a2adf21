/*
 * filter_build.c
 *	  Fills a filter's tables.
 */
#include "core/similar/filter_tables.h"

/* How far ahead a table's sort fetches the entries that it will write. */
#define PREFETCH_ROWS 16

size_t
sketch_filter_bytes(const SketchFilter *filter, const SketchRows *rows)
{
	size_t table = rows->remaining * sketch_entry_words(filter) + sketch_directory_length(filter);
	size_t scratch = (size_t) rows->count + (filter->tag_bits > 0 ? rows->remaining : 0);
	size_t sharing = filter->tag_bits > 0 ? rows->count * sizeof(uint16_t) : 0;

	return ((size_t) filter->tables * table + scratch) * sizeof(uint32_t) +
		   (size_t) filter->tables * (size_t) filter->part_places * sizeof(SketchBitRun) + sharing +
		   (size_t) filter->lookup_count * (sizeof(SketchLookup) + sizeof(SketchFilterBucket));
}

/* Lists the remaining rows in the order of their keys' tags. */
static void
order_by_tag(const SketchFilter *filter, const SketchRows *rows, const uint32_t *keys,
			 uint32_t *order)
{
	uint32_t places[(1 << SKETCH_MAX_TAG_BITS) + 1] = {0};
	uint32_t mask = (UINT32_C(1) << filter->tag_bits) - 1;

	for (uint32_t row = 0; row < rows->count; row++)
		places[(keys[row] & mask) + 1] += keys[row] != SKETCH_NO_ROW;
	for (uint32_t tag = 0; tag < mask; tag++)
		places[tag + 1] += places[tag];
	for (uint32_t row = 0; row < rows->count; row++)
	{
		if (keys[row] != SKETCH_NO_ROW)
			order[places[keys[row] & mask]++] = row;
		sketch_poll_step(row);
	}
}

/* Turns a table that holds each remaining row's key into sorted entries, by a radix sort. */
static void
sort_table(SketchFilter *filter, const SketchRows *rows, size_t table, uint32_t *keys,
		   uint32_t *order)
{
	uint32_t *directory = sketch_directory_of(filter, table);
	uint32_t *entries = sketch_entries_of(filter, table);
	size_t words = sketch_entry_words(filter);

	sketch_poll();
	memset(directory, 0, sketch_directory_length(filter) * sizeof(uint32_t));
	for (uint32_t row = 0, filed = 0; row < rows->count; row++)
	{
		keys[row] = sketch_row_is_removed(rows, row) ? SKETCH_NO_ROW : entries[filed++];
		if (keys[row] != SKETCH_NO_ROW)
			directory[keys[row] >> filter->tag_bits]++;
		sketch_poll_step(row);
	}
	for (size_t place = 1; place < sketch_directory_length(filter); place++)
		directory[place] += directory[place - 1];
	if (order != NULL)
		order_by_tag(filter, rows, keys, order);

	/* Each place fills from its end, which leaves its start in the directory. */
	for (uint32_t i = order != NULL ? rows->remaining : rows->count; i-- > 0;)
	{
		uint32_t row = order != NULL ? order[i] : i;

		sketch_poll_step(i);
		if (order != NULL && i >= 2 * PREFETCH_ROWS)
		{
			__builtin_prefetch(&keys[order[i - 2 * PREFETCH_ROWS]]);
			__builtin_prefetch(entries +
							   directory[keys[order[i - PREFETCH_ROWS]] >> filter->tag_bits]);
		}
		if (keys[row] == SKETCH_NO_ROW)
			continue;

		uint32_t *entry = entries + --directory[keys[row] >> filter->tag_bits] * words;

		entry[0] = sketch_entry_tag(filter, keys[row]) | row;
		if (filter->has_digests)
			entry[1] = sketch_digest_of(filter, sketch_row_signature(rows, row));
	}
}

/* Counts a shared bucket for each row of a table that has the tag of a neighbour. */
static void
count_shared_buckets(SketchFilter *filter, size_t table)
{
	const uint32_t *entries = sketch_entries_of(filter, table);
	uint32_t count = filter->table_rows;
	uint32_t least_tag = 2 * filter->skip_flag;
	bool like_last = false;

	for (uint32_t i = 0; i < count; i++)
	{
		bool like_next = i + 1 < count && (entries[i] ^ entries[i + 1]) < least_tag;

		if (like_last || like_next)
			filter->shared_buckets[sketch_entry_row(filter, &entries[i])]++;
		like_last = like_next;
	}
}

void
sketch_filter_build(SketchFilter *filter, const SketchRows *rows)
{
	size_t tables = (size_t) filter->tables;
	uint32_t *row_keys = sketch_alloc(rows->count * sizeof(uint32_t));
	uint32_t *order =
		filter->tag_bits > 0 ? sketch_alloc(rows->remaining * sizeof(uint32_t)) : NULL;
	uint32_t keys[SKETCH_MAX_PLACES];

	SKETCH_ASSERT(filter->tag_bits + sketch_bit_length(rows->count) < 32);
	SKETCH_ASSERT(filter->tag_bits + filter->directory_bits < 32);
	SKETCH_ASSERT(filter->tag_bits == 0 || (!filter->has_digests && filter->lookups == NULL));
	filter->rows = rows;
	filter->table_rows = rows->remaining;
	filter->skip_flag = UINT32_C(1) << sketch_bit_length(rows->count);
	filter->directories = sketch_alloc(tables * sketch_directory_length(filter) * sizeof(uint32_t));
	filter->entries =
		sketch_alloc(tables * filter->table_rows * sketch_entry_words(filter) * sizeof(uint32_t));
	filter->buckets = sketch_alloc((size_t) filter->lookup_count * sizeof(SketchFilterBucket));

	/* Each signature is read only once, so its keys wait in the tables until those are sorted. */
	size_t table_words = filter->table_rows * sketch_entry_words(filter);
	uint32_t *waiting = filter->entries;

	for (uint32_t row = 0; row < rows->count; row++)
	{
		if (sketch_row_is_removed(rows, row))
			continue;
		filter->keys(filter, sketch_row_signature(rows, row), keys);
		for (size_t table = 0; table < tables; table++)
			waiting[table * table_words] = keys[table];
		waiting++;
		sketch_poll();
	}
	for (size_t table = 0; table < tables; table++)
		sort_table(filter, rows, table, row_keys, order);
	if (filter->tag_bits > 0)
		filter->shared_buckets = sketch_alloc_zero(rows->count * sizeof(uint16_t));
	for (size_t table = 0; table < tables && filter->tag_bits > 0; table++)
	{
		sketch_poll();
		count_shared_buckets(filter, table);
	}
	sketch_free(row_keys);
	sketch_free(order);
}

void
sketch_filter_free(SketchFilter *filter)
{
	sketch_free(filter->lookups);
	sketch_free(filter->runs);
	sketch_free(filter->shared_buckets);
	sketch_free(filter->directories);
	sketch_free(filter->entries);
	sketch_free(filter->buckets);
}
