/*
 * filter.h
 *	  Tables of buckets, which give a probe the few rows that can be similar to it.
 *
 * A filter cuts signatures into disjoint parts, and files every row in one table
 * for each part, under that part's content.  If a probe visits all the buckets
 * within r places of its own part, a row in none of them differs from it in at
 * least r + 1 places there.  Once such differences add up to more than the
 * tolerance, every similar row has been met.  This is the pigeonhole principle,
 * so nothing is left to chance.
 *
 * A table is an array of entries, sorted by key.  A key's high bits number its
 * place in a directory.  Its low bits, the tag, are kept in the entry:
 *
 *		| tag | skip flag | row |	and perhaps a second word:	| digest |
 *
 * Nearly all the time goes to cache misses.  Tags make the directory small enough
 * to stay in cache, and a digest rules a row out without a look at its signature.
 *
 * bands.c designs filters for slots, and blocks.c for bits.  A design changes
 * only the speed.
 */
#ifndef SKETCH_CORE_FILTER_H
#define SKETCH_CORE_FILTER_H

#include "core/base/bytes.h"
#include "core/similar/metric.h"

/* The costs of filing a row in one table, and of finding a bucket. */
#define SKETCH_FILING_COST 15.0
#define SKETCH_LOOKUP_COST 30.0

/* The most buckets of a probe in which a row can be required to lie. */
#define SKETCH_MAX_HITS 3

#define SKETCH_MAX_TAG_BITS 10

/*
 * The entries with one key.  Removed rows are moved to the start as probes meet
 * them.  The first entry then has the skip flag, and their number as its row.
 */
typedef struct SketchFilterBucket
{
	uint32_t key;
	uint32_t *start;
	uint32_t *kept; /* past the removed rows */
	uint32_t *next; /* the first that this probe has not met */
	uint32_t *end;
} SketchFilterBucket;

/* A bucket for probes to look up: the one whose key differs from theirs in these bits. */
typedef struct SketchLookup
{
	uint32_t table;
	uint32_t flips;
} SketchLookup;

/* Neighbouring bits within one word of a signature. */
typedef struct SketchBitRun
{
	uint16_t first;
	uint16_t length;
} SketchBitRun;

typedef struct SketchFilter SketchFilter;

struct SketchFilter
{
	/* The design. */
	SketchMetric metric;
	int tables;
	int directory_bits;
	int tag_bits;
	bool has_digests;
	int lookup_count;
	int spare_lookups;	   /* how many of its lookups a probe may leave out */
	SketchLookup *lookups; /* NULL if there is one in each table, with no flips */
	double probe_cost;	   /* if the rows are spread evenly */
	int part_places;	   /* the most in a part */
	SketchBitRun *runs;	   /* for parts of bits: part_places for each table, the last ones empty */

	/* Writes the key of a signature in each table. */
	void (*keys)(const SketchFilter *filter, const uint8_t *signature, uint32_t *keys);

	/* The tables, end to end. */
	const SketchRows *rows;
	uint32_t table_rows;
	uint32_t skip_flag;	   /* the bits below it hold a row */
	uint32_t *directories; /* where the entries of each place begin, and where the last end */
	uint32_t *entries;
	uint16_t *shared_buckets; /* if there are tags: how many of its buckets each row may share */

	/* The latest probe's buckets.  A similar row lies in at least needed_hits of them. */
	SketchFilterBucket *buckets;
	int bucket_count;
	int needed_hits;
	uint32_t digest;
};

/*
 * Design a filter that takes at most memory bytes, or return false.  Level 0
 * is the first choice, and higher levels serve rows that crowd the ones before.
 * Without signatures they only estimate, and allocate nothing.
 */
extern bool sketch_bands_design(SketchFilter *filter, const SketchRows *rows, int level,
								size_t memory);
extern bool sketch_blocks_design(SketchFilter *filter, const SketchRows *rows, int level,
								 size_t memory);

/* The slots in a band at level 0.  The tolerance is less than the number of slots. */
extern int sketch_wide_band_slots(SketchMetric metric);

/* Writes a hash of key_bits bits for each of the first bands of a signature of width bytes. */
extern void sketch_hash_bands(const uint8_t *signature, size_t width, int band_slots, int bands,
							  int key_bits, uint32_t *restrict keys);

/* The most memory that a filter of this design takes, while it is built and after. */
extern size_t sketch_filter_bytes(const SketchFilter *filter, const SketchRows *rows);

/* The cost of meeting a row in a bucket, if it must be met needed_hits times to be compared. */
extern double sketch_filter_meeting_cost(const SketchFilter *filter, int needed_hits);

/* Files the remaining rows in a filter that has been designed for them. */
extern void sketch_filter_build(SketchFilter *filter, const SketchRows *rows);

/* Sets the filter's buckets to those that a probe must visit. */
extern void sketch_filter_choose(SketchFilter *filter, const uint8_t *signature);

/* The cost of meeting the rows in them that the probe has not yet met. */
extern double sketch_filter_visit_cost(const SketchFilter *filter);

/* Frees what the design and the build allocated. */
extern void sketch_filter_free(SketchFilter *filter);

static inline size_t
sketch_entry_words(const SketchFilter *filter)
{
	return filter->has_digests ? 2 : 1;
}

static inline uint32_t
sketch_entry_row(const SketchFilter *filter, const uint32_t *entry)
{
	return entry[0] & (filter->skip_flag - 1);
}

/* The first entry from one on that its digest does not rule out for the latest probe, or end. */
static inline uint32_t *
sketch_skip_ruled_out(const SketchFilter *filter, uint32_t *entry, const uint32_t *end)
{
	for (; filter->has_digests && entry < end; entry += 2)
	{
		/* Counts the ones in pairs, nibbles and bytes, as a CPU may have no instruction for it. */
		uint32_t ones = entry[1] ^ filter->digest;

		ones -= ones >> 1 & 0x55555555;
		ones = (ones & 0x33333333) + (ones >> 2 & 0x33333333);
		ones = ((ones + (ones >> 4)) & 0x0F0F0F0F) * 0x01010101 >> 24;
		if ((int) ones <= filter->metric.tolerance)
			break;
	}
	return entry;
}

/* Hides an entry that the latest probe has just met from later probes. */
static inline void
sketch_bucket_drop(const SketchFilter *filter, SketchFilterBucket *bucket, uint32_t *entry)
{
	size_t words = sketch_entry_words(filter);
	uint32_t tag = *bucket->start & ~(2 * filter->skip_flag - 1);

	SKETCH_ASSERT(bucket->kept <= entry && entry < bucket->next);
	for (size_t i = 0; i < words; i++)
		entry[i] = *bucket->kept++;
	*bucket->start =
		tag | filter->skip_flag | (uint32_t) (bucket->kept - bucket->start) >> (words - 1);
}

#endif /* SKETCH_CORE_FILTER_H */
