/*
 * filter_probe.c
 *	  Chooses the buckets that a probe visits.
 *
 * Where a design has lookups to spare, a probe leaves out its fullest buckets.
 * This is a prefix filter: text that every document has is then never the reason
 * to compare two.  A similar row must lie in one more bucket for each spare one
 * that the probe does visit, which rules out most rows without a comparison.
 *
 * A row that is alone in more buckets than the tolerance is *lonely*: no other is
 * similar to it.  In a self-join or a cluster, each probe is one of the rows, and
 * most are lonely.  Such a probe is done as soon as it finds its own row.
 */
#include "core/similar/filter_tables.h"

/* The costs of checking a digest, of counting a hit, and of fetching a signature. */
#define DIGEST_COST 2.0
#define HIT_COST 6.0
#define FETCH_COST 30.0

/* Buckets are ranked by a float of their size, with 2 bits of fraction. */
#define SIZE_CLASSES 132

/* A spare bucket is visited if its size is at most 1 / SPARE_SHARE of the needed ones' total. */
#define SPARE_SHARE 2

/* The lookups in which a probe seeks its own row. */
#define OWN_ROW_LOOKUPS 2

#define ENTRIES_IN_A_CACHE_LINE 16

double
sketch_filter_meeting_cost(const SketchFilter *filter, int needed_hits)
{
	if (filter->has_digests)
		return DIGEST_COST;

	/* Rows that share one bucket often share another, so some reach any number of hits. */
	return HIT_COST +
		   (FETCH_COST + sketch_metric_cost(filter->metric)) / (needed_hits * needed_hits);
}

static size_t
bucket_words(const SketchFilterBucket *bucket)
{
	return (size_t) (bucket->end - bucket->start);
}

/* The first of some entries, sorted by tag, that is above a value; or their end. */
static uint32_t *
first_above(uint32_t *entries, const uint32_t *end, int64_t value)
{
	size_t count = (size_t) (end - entries);

	/*
	 * A long run is mostly one full bucket, with a few strays on either side.  So
	 * the answer is near an end, which has been prefetched as the middle has not.
	 */
	if (count > 2 * ENTRIES_IN_A_CACHE_LINE && entries[ENTRIES_IN_A_CACHE_LINE - 1] > value)
		count = ENTRIES_IN_A_CACHE_LINE;
	else if (count > 2 * ENTRIES_IN_A_CACHE_LINE && end[-ENTRIES_IN_A_CACHE_LINE] <= value)
	{
		entries += count - ENTRIES_IN_A_CACHE_LINE;
		count = ENTRIES_IN_A_CACHE_LINE;
	}
	for (; count > 1; count -= count / 2)
		entries += entries[count / 2 - 1] <= value ? count / 2 : 0;
	return entries + (count == 1 && entries[0] <= value);
}

/* Narrows the entries of a place in the directory to those with its key's tag. */
static void
narrow_to_tag(const SketchFilter *filter, SketchFilterBucket *bucket)
{
	int64_t least = sketch_entry_tag(filter, bucket->key);
	int64_t most = least + 2 * (int64_t) filter->skip_flag - 1;
	uint32_t *start = first_above(bucket->start, bucket->end, least - 1);

	bucket->start = start;
	if (bucket_words(bucket) > 1 && start[1] <= most)
		bucket->end = first_above(start, bucket->end, most);
	else
		bucket->end = start + (start < bucket->end && start[0] <= most);
}

/*
 * Finds the places of some lookups in the directory, and returns about how many
 * words their buckets have.  Without tags, a place is a bucket.
 */
static double
find_places(SketchFilter *filter, const uint32_t *keys, int first, int end)
{
	size_t words = sketch_entry_words(filter);
	size_t strays = filter->tag_bits > 0 ? filter->table_rows >> filter->directory_bits : 0;
	size_t total = 0;

	for (int i = first; i < end; i++)
	{
		SketchLookup lookup =
			filter->lookups != NULL ? filter->lookups[i] : (SketchLookup){.table = (uint32_t) i};
		uint32_t key = keys[lookup.table] ^ lookup.flips;
		const uint32_t *place =
			sketch_directory_of(filter, lookup.table) + (key >> filter->tag_bits);

		filter->buckets[i].key = key;
		filter->buckets[i].start = sketch_entries_of(filter, lookup.table) + place[0] * words;
		filter->buckets[i].end = sketch_entries_of(filter, lookup.table) + place[1] * words;
		total += bucket_words(&filter->buckets[i]);
	}
	return (double) total - (double) strays * (end - first);
}

/* Narrows some places to their buckets.  The cache misses overlap. */
static void
narrow_places(SketchFilter *filter, int first, int end)
{
	if (filter->tag_bits == 0)
		return;
	for (int i = first; i < end; i++)
	{
		const SketchFilterBucket *place = &filter->buckets[i];

		__builtin_prefetch(place->start);
		__builtin_prefetch(place->end);
		if (bucket_words(place) > ENTRIES_IN_A_CACHE_LINE)
		{
			__builtin_prefetch(place->start + ENTRIES_IN_A_CACHE_LINE);
			__builtin_prefetch(place->end - ENTRIES_IN_A_CACHE_LINE);
		}
	}
	for (int i = first; i < end; i++)
		narrow_to_tag(filter, &filter->buckets[i]);
}

static int
size_class(const SketchFilterBucket *bucket)
{
	size_t size = bucket_words(bucket);
	int exponent = sketch_bit_length(size >> 2) - 1;

	return 4 * exponent + (int) (size >> exponent);
}

/* Sorts the first count buckets by size class. */
static void
rank_buckets(SketchFilter *filter, int count)
{
	SketchFilterBucket found[SKETCH_MAX_PLACES];
	uint8_t classes[SKETCH_MAX_PLACES];
	uint16_t places[SIZE_CLASSES + 1] = {0};
	int fullest = 0;

	SKETCH_ASSERT(count <= SKETCH_MAX_PLACES);
	memcpy(found, filter->buckets, (size_t) count * sizeof(SketchFilterBucket));
	for (int i = 0; i < count; i++)
	{
		classes[i] = (uint8_t) size_class(&found[i]);
		places[classes[i] + 1]++;
		fullest = SKETCH_MAX(fullest, classes[i]);
	}
	for (int i = 0; i < fullest; i++)
		places[i + 1] += places[i];
	for (int i = 0; i < count; i++)
		filter->buckets[places[classes[i]]++] = found[i];
}

/*
 * Moves the smallest buckets to the front, and returns how many to visit: least, or up
 * to most if the extra ones are small.  Only the most smallest places are narrowed to
 * their buckets, since a full place seldom holds a small one.
 */
static int
keep_smallest(SketchFilter *filter, int least, int most)
{
	int kept = 0;
	size_t words = 0;

	rank_buckets(filter, filter->lookup_count);
	if (filter->tag_bits > 0)
	{
		narrow_places(filter, 0, most);
		rank_buckets(filter, most);
	}
	for (; kept < least; kept++)
		words += bucket_words(&filter->buckets[kept]);
	while (kept < most && bucket_words(&filter->buckets[kept]) <= words / SPARE_SHARE + 1)
		kept++;
	return kept;
}

/* Drops the empty ones among the first count buckets, and points the rest at their first rows. */
static void
open_buckets(SketchFilter *filter, int count)
{
	SketchFilterBucket *buckets = filter->buckets;
	int filled = 0;

	for (int i = 0; i < count; i++)
	{
		buckets[filled].start = buckets[i].start;
		buckets[filled].end = buckets[i].end;
		filled += bucket_words(&buckets[i]) > 0;
	}
	filter->bucket_count = filled < filter->needed_hits ? 0 : filled;
	for (int i = 0; i < filter->bucket_count; i++)
	{
		uint32_t *start = buckets[i].start;
		size_t skipped = (*start & filter->skip_flag) != 0 ? sketch_entry_row(filter, start) : 0;

		buckets[i].kept = buckets[i].next = start + skipped * sketch_entry_words(filter);
		if (bucket_words(&buckets[i]) > ENTRIES_IN_A_CACHE_LINE)
			__builtin_prefetch(buckets[i].next + ENTRIES_IN_A_CACHE_LINE);
	}
}

/*
 * Whether the bucket's only row is lonely and has the probe's signature.  Any other row
 * that was similar to the probe would be similar to that one, so there is none.
 */
static bool
holds_lonely_twin(const SketchFilter *filter, const SketchFilterBucket *bucket,
				  const uint8_t *signature)
{
	if (bucket_words(bucket) != 1 || (*bucket->start & filter->skip_flag) != 0)
		return false;

	uint32_t row = sketch_entry_row(filter, bucket->start);

	return filter->shared_buckets[row] <= filter->spare_lookups &&
		   memcmp(signature, sketch_row_signature(filter->rows, row),
				  sketch_metric_width(filter->metric)) == 0;
}

void
sketch_filter_choose(SketchFilter *filter, const uint8_t *signature)
{
	int least = filter->lookup_count - filter->spare_lookups;
	int count = SKETCH_MIN(least + SKETCH_MAX_HITS - 1, filter->lookup_count);
	uint32_t keys[SKETCH_MAX_PLACES];

	filter->keys(filter, signature, keys);
	filter->digest = sketch_digest_of(filter, signature);

	int first = filter->shared_buckets != NULL ? SKETCH_MIN(OWN_ROW_LOOKUPS, count) : 0;
	double words = find_places(filter, keys, 0, first);

	narrow_places(filter, 0, first);
	for (int i = 0; i < first; i++)
		if (holds_lonely_twin(filter, &filter->buckets[i], signature))
		{
			filter->buckets[0] = filter->buckets[i];
			filter->needed_hits = 1;
			open_buckets(filter, 1);
			return;
		}

	/* Look up the remaining tables only if skipping the rows found so far could repay that. */
	double saving = (words + find_places(filter, keys, first, count)) * HIT_COST;

	if (filter->spare_lookups > 0 &&
		saving > (filter->lookup_count - count + 2) * SKETCH_LOOKUP_COST + count * HIT_COST)
	{
		find_places(filter, keys, count, filter->lookup_count);
		count = keep_smallest(filter, least, count);
	}
	else
		narrow_places(filter, first, count);
	filter->needed_hits = count - least + 1;
	open_buckets(filter, count);
}

double
sketch_filter_visit_cost(const SketchFilter *filter)
{
	size_t words = 0;

	for (int i = 0; i < filter->bucket_count; i++)
		words += (size_t) (filter->buckets[i].end - filter->buckets[i].next);
	return (double) words / (double) sketch_entry_words(filter) *
		   sketch_filter_meeting_cost(filter, filter->needed_hits);
}
