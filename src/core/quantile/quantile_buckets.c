/*
 * quantile_buckets.c
 *	  Encodes and decodes the buckets of a quantile.
 *
 * Each 32 buckets are a block of gaps, one bit, and a block of counts.
 *
 * A gap is the number of units that are skipped before a bucket.  The first
 * bucket holds the least value, so its gap is 0.  If the bit is 0, each count
 * is stored less one.  If it is 1, each is stored as its difference from the
 * count before, with 0, -1, 1, -2 ... written as 0, 1, 2, 3 ...
 */
#include "core/quantile/quantile_buckets.h"

#include "core/quantile/quantile_narrow.h"

#define PADDING_BYTES (2 * SKETCH_BLOCK_MAX_BYTES)

/* A run's buckets may be 2^15 units wide.  A place in one, plus a block's units, fits a lane. */
#define MOST_WIDENING 15

static inline uint64_t
zigzag(uint64_t difference)
{
	return difference << 1 ^ -(difference >> 63);
}

static inline uint64_t
unzigzag(uint64_t number)
{
	return number >> 1 ^ -(number & 1);
}

static void
put_block(SketchRiceWriter *writer, const SketchBucket *buckets, size_t length, int unit,
		  SketchBucket previous)
{
	uint64_t gaps[SKETCH_BLOCK_LENGTH];
	uint64_t plain[SKETCH_BLOCK_LENGTH];
	uint64_t differences[SKETCH_BLOCK_LENGTH];
	uint64_t plain_sum = 0;
	uint64_t distance_sum = 0;

	for (size_t i = 0; i < length; previous = buckets[i++])
	{
		gaps[i] = ((buckets[i].start - previous.start) >> unit) - 1;
		plain[i] = buckets[i].count - 1;
		differences[i] = zigzag(buckets[i].count - previous.count);
		plain_sum += plain[i];
		distance_sum += differences[i] - differences[i] / 2;
	}

	/* A difference is written as about twice its size. */
	bool are_differences = distance_sum < plain_sum / 2;

	sketch_block_put(writer, gaps, length);
	sketch_rice_put_bits(writer, are_differences, 1);
	sketch_block_put(writer, are_differences ? differences : plain, length);
}

/* The bucket that the first is coded against. */
static SketchBucket
before_first(const SketchHistogram *histogram, int unit)
{
	uint64_t first = sketch_bucket_start(histogram->summary.least, histogram->shift);

	return (SketchBucket){.start = first - (UINT64_C(1) << unit)};
}

void
sketch_buckets_write(const SketchHistogram *histogram, int unit, SketchBuffer *out)
{
	const SketchBucket *buckets = histogram->buckets;
	SketchRiceWriter writer = {0};

	for (size_t done = 0; done < histogram->length; done += SKETCH_BLOCK_LENGTH)
	{
		uint8_t bytes[2 * SKETCH_BLOCK_MAX_BYTES];

		writer.at = bytes;
		put_block(&writer, buckets + done,
				  SKETCH_MIN(histogram->length - done, SKETCH_BLOCK_LENGTH), unit,
				  done == 0 ? before_first(histogram, unit) : buckets[done - 1]);
		sketch_buffer_append(out, bytes, (size_t) (writer.at - bytes));
	}
	if (writer.pending_bits > 0)
		sketch_buffer_put(out, 1, writer.pending);
}

/* Follows the buckets as they are decoded, to keep them within what the prefix says. */
typedef struct Cursor
{
	SketchBlockReader reader;
	SketchBucket previous;
	int unit;
	uint64_t units_left;   /* up to the bucket of the greatest value */
	uint64_t values_left;  /* of the sum of the counts */
	SketchBucketRun run;   /* takes the blocks that lie within it */
	SketchBucket *buckets; /* takes the rest */
	size_t written;
} Cursor;

/* Reads the gaps of any block. */
static SketchStatus
take_any_starts(Cursor *cursor, SketchBucket *buckets, size_t length)
{
	uint64_t gaps[SKETCH_BLOCK_LENGTH];
	uint64_t start = cursor->previous.start;
	uint64_t left = cursor->units_left;
	uint64_t unit = UINT64_C(1) << cursor->unit;

	/* Where counts are too large for a narrow block, the buckets are nearly always adjacent. */
	if (length == SKETCH_BLOCK_LENGTH && left >= length &&
		sketch_block_peek(cursor->reader.bytes, cursor->reader.bit) % 2 == 0)
	{
#pragma GCC unroll 32
		for (size_t i = 0; i < SKETCH_BLOCK_LENGTH; i++)
			buckets[i].start = start += unit;
		cursor->reader.bit++;
		cursor->previous.start = start;
		cursor->units_left -= length;
		return SKETCH_OK;
	}
	if (!sketch_block_take(&cursor->reader, gaps, length))
		return SKETCH_BAD_BODY;
	for (size_t i = 0; i < length; i++)
	{
		if (gaps[i] >= left)
			return SKETCH_BAD_BODY;
		left -= gaps[i] + 1;
		buckets[i].start = start += (gaps[i] + 1) * unit;
	}
	cursor->previous.start = start;
	cursor->units_left = left;
	return SKETCH_OK;
}

/* Reads the counts of any block. */
static SketchStatus
take_any_counts(Cursor *cursor, SketchBucket *buckets, size_t length)
{
	bool are_differences = sketch_block_take_bit(&cursor->reader);
	uint64_t numbers[SKETCH_BLOCK_LENGTH];
	uint64_t count = cursor->previous.count;
	uint64_t left = cursor->values_left;

	if (!sketch_block_take(&cursor->reader, numbers, length))
		return SKETCH_BAD_BODY;
#pragma GCC unroll 4
	for (size_t i = 0; i < length; i++)
	{
		count = are_differences ? count + unzigzag(numbers[i]) : numbers[i] + 1;
		if (count == 0 || count > left)
			return SKETCH_BAD_BODY;
		left -= count;
		buckets[i].count = count;
	}
	cursor->previous.count = count;
	cursor->values_left = left;
	return SKETCH_OK;
}

/*
 * These add a block to a run.  The bucket before the block lies lead units into the
 * run's bucket at first.  This one is for a block without gaps, in buckets of two units.
 */
static inline void
add_pairs(SketchBucket *first, size_t lead, const uint16_t *counts)
{
	const uint16_t *pairs = counts + 1 - lead;
	size_t last = SKETCH_BLOCK_LENGTH / 2;

	first[0].count += lead == 0 ? counts[0] : 0;
#pragma GCC unroll 16
	for (size_t i = 1; i < last; i++, pairs += 2)
		first[i].count += (uint64_t) pairs[0] + pairs[1];
	first[last].count += (uint64_t) pairs[0] + (lead == 0 ? 0 : pairs[1]);
}

/* This is for any block, in buckets of 2^widening units.  It overwrites the block's units. */
static inline void
add_scattered(SketchBucket *first, uint16_t lead, uint16_t widening, SketchNarrowBlock *block)
{
	SketchNarrowNumbers *offsets = &block->units;
	char *base = (char *) first + offsetof(SketchBucket, count);

#pragma GCC unroll 4
	for (size_t i = 0; i < SKETCH_NARROW_VECTORS; i++)
		offsets->vectors[i] =
			((offsets->vectors[i] + lead) >> widening) * (uint16_t) sizeof(SketchBucket);

		/* Evens go first, since neighbours in one bucket would wait for each other. */
#pragma GCC unroll 1
	for (size_t odd = 0; odd < 2; odd++)
#pragma GCC unroll 16
		for (size_t i = 0; i < SKETCH_BLOCK_LENGTH; i += 2)
			*(uint64_t *) (base + offsets->each[i + odd]) += block->counts.each[i + odd];
}

/* Adds a block that follows the bucket at start.  Returns false unless it lies within the run. */
static inline bool
add_to_run(const Cursor *cursor, uint64_t start, SketchNarrowBlock *block)
{
	SketchBucketRun run = cursor->run;

	if (start < run.start || (cursor->previous.start - run.start) >> run.shift >= run.length)
		return false;

	SketchBucket *first = run.buckets + ((start - run.start) >> run.shift);
	uint16_t lead = (uint16_t) ((start - sketch_bucket_start(start, run.shift)) >> cursor->unit);
	uint16_t widening = (uint16_t) (run.shift - cursor->unit);

	if (widening == 1 && block->units.each[SKETCH_BLOCK_LENGTH - 1] == SKETCH_BLOCK_LENGTH)
		add_pairs(first, lead, block->counts.each);
	else
		add_scattered(first, lead, widening, block);
	return true;
}

static inline SketchStatus
take_block(Cursor *cursor, size_t length)
{
	SketchBucket *buckets = cursor->buckets + cursor->written;
	uint64_t start = cursor->previous.start;
	uint64_t unit = UINT64_C(1) << cursor->unit;
	SketchNarrowBlock block;

	if (length < SKETCH_BLOCK_LENGTH ||
		!sketch_narrow_take(&cursor->reader, cursor->previous.count, &block))
	{
		cursor->written += length;
		SKETCH_TRY(take_any_starts(cursor, buckets, length));
		return take_any_counts(cursor, buckets, length);
	}

	uint64_t units = block.units.each[SKETCH_BLOCK_LENGTH - 1];

	if (units > cursor->units_left || block.values > cursor->values_left)
		return SKETCH_BAD_BODY;
	cursor->previous =
		(SketchBucket){start + units * unit, block.counts.each[SKETCH_BLOCK_LENGTH - 1]};
	cursor->units_left -= units;
	cursor->values_left -= block.values;

	/* The first bucket is always written, so that its start can be checked. */
	if (cursor->written > 0 && add_to_run(cursor, start, &block))
		return SKETCH_OK;
#pragma GCC unroll 32
	for (size_t i = 0; i < SKETCH_BLOCK_LENGTH; i++)
		buckets[i] = (SketchBucket){start + block.units.each[i] * unit, block.counts.each[i]};
	cursor->written += length;
	return SKETCH_OK;
}

/* Whether a bucket that holds nothing but zero has been counted as ordinary. */
static bool
has_bucket_of_zero(const SketchHistogram *histogram)
{
	const SketchSummary *summary = &histogram->summary;

	if (histogram->shift > 0 || summary->least > SKETCH_CODE_OF_ZERO)
		return false;
	for (size_t i = 0; i < histogram->length; i++)
		if (histogram->buckets[i].start == SKETCH_CODE_OF_ZERO)
			return true;
	return false;
}

/* Decodes length bytes, which are followed by PADDING_BYTES that can be read. */
static SketchStatus
take_blocks(const uint8_t *bytes, size_t length, int unit, SketchBucketRun run,
			SketchHistogram *histogram)
{
	uint64_t first = sketch_bucket_start(histogram->summary.least, histogram->shift);
	uint64_t last = sketch_bucket_start(histogram->summary.greatest, histogram->shift);
	Cursor cursor = {.reader.bytes = bytes,
					 .previous = before_first(histogram, unit),
					 .unit = unit,
					 .units_left = ((last - first) >> unit) + 1,
					 .values_left = sketch_summary_ordinary(&histogram->summary),
					 .buckets = histogram->buckets};

	/* Buckets cannot be narrowed, and exact ones are still to be checked for a zero. */
	if (histogram->shift > 0 && unit <= run.shift && run.shift - unit <= MOST_WIDENING)
		cursor.run = run;
	for (size_t done = 0; done < histogram->length; done += SKETCH_BLOCK_LENGTH)
	{
		SketchStatus status =
			take_block(&cursor, SKETCH_MIN(histogram->length - done, SKETCH_BLOCK_LENGTH));

		if (cursor.reader.bit > 8 * length)
			return SKETCH_BAD_LENGTH;
		SKETCH_TRY(status);
	}
	histogram->length = (uint32_t) cursor.written;
	if (histogram->buckets[0].start != first || cursor.previous.start != last ||
		cursor.values_left != 0 || has_bucket_of_zero(histogram))
		return SKETCH_BAD_BODY;
	return (cursor.reader.bit + 7) / 8 == length ? SKETCH_OK : SKETCH_BAD_LENGTH;
}

/* Decoding a padded copy saves checking the bounds at every load. */
SketchStatus
sketch_buckets_read(const uint8_t *bytes, size_t length, int unit, SketchBucketRun run,
					SketchHistogram *histogram)
{
	uint8_t *padded = memcpy(sketch_alloc(length + PADDING_BYTES), bytes, length);

	memset(padded + length, 0, PADDING_BYTES);
	histogram->buckets = sketch_alloc(histogram->length * sizeof(SketchBucket));

	SketchStatus status = take_blocks(padded, length, unit, run, histogram);

	sketch_free(padded);
	if (status != SKETCH_OK)
		sketch_free(histogram->buckets);
	return status;
}
