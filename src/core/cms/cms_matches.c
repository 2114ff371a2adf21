/*
 * cms_matches.c
 *	  Asking a cms about many keys at once.
 *
 * Each row is read for a whole batch of keys, with all the addresses prefetched
 * first, so that the cache misses overlap.  A key goes on to the next row only if
 * its counter is high enough, so a rare key seldom reads more than one.
 */
#include "core/cms/cms_matches.h"

/* In a sorted list of cells, CORRECTIONS steps bring a guess to within a few entries. */
#define CORRECTIONS 2
#define NEIGHBOURS 8

static void
read_dense(const SketchCmsReader *source, const uint32_t *cells, size_t count,
		   uint64_t *restrict counters)
{
	const SketchCmsReader reader = *source; /* a copy stays in registers */
	const uint8_t *entries = reader.value->body + reader.run.offset;

	for (size_t i = 0; i < count; i++)
		counters[i] = sketch_cms_dense_counter(&reader, entries + cells[i] * reader.counter_bytes);
}

/* A cell has at most 4 bytes, and the prelude lets us load the 4 that end with it. */
static inline int64_t
cell_at(const SketchRun *run, const uint8_t *entries, int64_t index)
{
	const uint8_t *end = entries + (size_t) index * run->stride + run->key_width;

	return (int64_t) (sketch_load(end - 4, 4) >> (32 - 8 * run->key_width));
}

/*
 * Looks for a cell among the NEIGHBOURS entries from first on, or, if it lies
 * outside them, in all.
 */
static inline const uint8_t *
find_entry(const SketchValue *value, const SketchRun *run, int64_t first, uint32_t cell)
{
	const uint8_t *entries = value->body + run->offset;
	int64_t index = first;

	if (cell < cell_at(run, entries, first) || cell > cell_at(run, entries, first + NEIGHBOURS - 1))
		return sketch_search(value, run, cell);
	for (int i = 0; i < NEIGHBOURS - 1; i++)
		index += cell_at(run, entries, first + i) < cell;
	return cell_at(run, entries, index) == cell ? entries + (size_t) index * run->stride : NULL;
}

/* The cells in use are spread evenly, so a cell's number predicts its place in the list. */
static void
read_sparse(const SketchCmsReader *reader, const uint32_t *cells, size_t count,
			uint64_t *restrict counters)
{
	const SketchRun run = reader->run;
	const uint8_t *entries = reader->value->body + run.offset;
	int64_t length = (int64_t) run.count;
	int64_t guesses[SKETCH_CMS_BATCH];

	for (int step = 0; step <= CORRECTIONS; step++)
		for (size_t i = 0; i < count; i++)
		{
			int64_t distance = cells[i] - (step == 0 ? 0 : cell_at(&run, entries, guesses[i]));
			int64_t guess =
				(step == 0 ? 0 : guesses[i]) + (int64_t) ((double) distance * run.density);

			guesses[i] = SKETCH_CLAMP(guess, 0, length - 1);
			__builtin_prefetch(entries + (size_t) guesses[i] * run.stride);
		}
	for (size_t i = 0; i < count; i++)
	{
		int64_t first = SKETCH_CLAMP(guesses[i] - NEIGHBOURS / 2, 0, length - NEIGHBOURS);
		const uint8_t *entry = find_entry(reader->value, &run, first, cells[i]);

		counters[i] =
			entry == NULL ? 0 : sketch_load_narrow(entry + run.key_width, reader->counter_bytes);
	}
}

/* Keeps those of the found keys whose counter in one row is high enough. */
static size_t
match_row(const SketchCmsReader *reader, uint32_t row, const uint64_t *hashes, uint64_t at_least,
		  uint8_t *found, size_t count)
{
	const uint8_t *entries = reader->value->body + reader->run.offset;
	size_t stride = reader->dense ? reader->counter_bytes : 0;
	SketchCmsShape shape = reader->shape;
	uint32_t cells[SKETCH_CMS_BATCH];
	uint64_t counters[SKETCH_CMS_BATCH];
	size_t passed = 0;

	for (size_t i = 0; i < count; i++)
	{
		cells[i] = sketch_cms_cell(shape, hashes[found[i]], row);
		__builtin_prefetch(entries + cells[i] * stride);
	}
	if (reader->dense)
		read_dense(reader, cells, count, counters);
	else
		read_sparse(reader, cells, count, counters);
	for (size_t i = 0; i < count; i++)
	{
		found[passed] = found[i];
		passed += counters[i] >= at_least;
	}
	return passed;
}

size_t
sketch_cms_matches(const SketchCmsReader *reader, const uint64_t *hashes, size_t count,
				   int64_t at_least, uint8_t *found)
{
	size_t matches = 0;

	SKETCH_ASSERT(count <= SKETCH_CMS_BATCH);
	if (at_least > reader->total)
		return 0;

	/* There is nothing to prefetch in a value that is read by slices, or in a very short list. */
	if (reader->value->body == NULL || reader->run.count < NEIGHBOURS)
	{
		for (size_t i = 0; i < count; i++)
		{
			found[matches] = (uint8_t) i;
			matches += sketch_cms_count(reader, hashes[i]) >= at_least;
		}
		return matches;
	}
	for (size_t i = 0; i < count; i++)
		found[i] = (uint8_t) i;
	for (uint32_t row = 0; row < reader->shape.depth && count > 0 && at_least > 0; row++)
		count = match_row(reader, row, hashes, (uint64_t) at_least, found, count);
	return count;
}
