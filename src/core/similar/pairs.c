/*
 * pairs.c
 *	  Reads a probe's candidates, a few at a time, and gives those that are similar.
 *
 * chooser.c picks the method that proposes them.
 */
#include "core/similar/pairs.h"

/* A step finds at most twice this many candidates, so that a caller can stop early. */
#define STEP_ROWS 64

/* The rows at the start of each bucket that a crowded probe meets before the rest. */
#define TRIAL_ROWS 4

/* How much of a candidate's signature is fetched ahead.  The CPU follows a longer one by itself. */
#define PREFETCH_BYTES 256

struct SketchPairs
{
	SketchRows rows;
	SketchChooser chooser;

	/*
	 * The probe under way.  A row's mark is the stamp plus the number of buckets
	 * in which the probe has met it, so the lower marks of earlier probes count as
	 * none.  A row becomes a candidate when its mark reaches the goal.
	 */
	SketchMethod method;
	bool finished; /* the method has no more candidates */
	uint32_t stamp;
	uint32_t goal;
	uint32_t cursor; /* a bucket, a position in the sweep or a row, by the method */
	uint32_t candidates[2 * STEP_ROWS];
	int candidate_count;
	int candidates_taken;
};

SketchPairs *
sketch_pairs_create(SketchMetric metric, const uint8_t *signatures, uint32_t rows, size_t memory,
					double expected_probes)
{
	SketchPairs *pairs = sketch_alloc_zero(sizeof(SketchPairs));

	SKETCH_ASSERT(rows <= SKETCH_MAX_ROWS && metric.places <= SKETCH_MAX_PLACES);
	pairs->rows = (SketchRows){.metric = metric,
							   .signatures = signatures,
							   .marks = sketch_alloc_zero(rows * SKETCH_PAIRS_ROW_BYTES),
							   .count = rows,
							   .remaining = rows};
	pairs->chooser =
		(SketchChooser){.rows = &pairs->rows,
						.memory = memory - SKETCH_MIN(memory, rows * SKETCH_PAIRS_ROW_BYTES),
						.expected_probes = expected_probes};
	pairs->finished = true;
	return pairs;
}

void
sketch_pairs_remove(SketchPairs *pairs, uint32_t row)
{
	SKETCH_ASSERT(!sketch_row_is_removed(&pairs->rows, row));
	pairs->rows.marks[row] = SKETCH_REMOVED;
	pairs->rows.remaining--;
}

bool
sketch_pairs_is_removed(const SketchPairs *pairs, uint32_t row)
{
	return sketch_row_is_removed(&pairs->rows, row);
}

void
sketch_pairs_announce(SketchPairs *pairs, const uint8_t *const *probes, int count)
{
	pairs->finished = true;
	sketch_chooser_announce(&pairs->chooser, probes, count);
}

/* Takes a stamp above every mark but SKETCH_REMOVED. */
static void
renew_stamp(SketchPairs *pairs)
{
	pairs->stamp += SKETCH_MAX_HITS;
	if (pairs->stamp < SKETCH_REMOVED - 2 * SKETCH_MAX_HITS)
		return;
	for (uint32_t row = 0; row < pairs->rows.count; row++)
		if (!sketch_row_is_removed(&pairs->rows, row))
			pairs->rows.marks[row] = 0;
	pairs->stamp = 0;
}

void
sketch_pairs_start(SketchPairs *pairs, int probe)
{
	sketch_poll();
	renew_stamp(pairs);
	pairs->candidate_count = pairs->candidates_taken = 0;
	pairs->finished = pairs->rows.remaining == 0;
	if (pairs->finished)
		return;
	pairs->method = sketch_chooser_start(&pairs->chooser, probe);
	pairs->cursor = 0;

	const SketchFilter *filter = pairs->chooser.filter;

	pairs->goal = pairs->stamp + (filter != NULL ? (uint32_t) filter->needed_hits : 1);
}

static inline void
add_candidate(SketchPairs *pairs, uint32_t row)
{
	const uint8_t *signature = sketch_row_signature(&pairs->rows, row);
	size_t length = SKETCH_MIN(sketch_metric_width(pairs->rows.metric), PREFETCH_BYTES);

	for (size_t at = 0; at < length; at += SKETCH_CACHE_LINE)
		__builtin_prefetch(signature + at);
	__builtin_prefetch(signature + length - 1);
	pairs->candidates[pairs->candidate_count++] = row;
}

/* Counts a meeting with a row in a bucket. */
static inline void
meet_row(SketchPairs *pairs, uint32_t row)
{
	uint32_t *mark = &pairs->rows.marks[row];

	if (*mark >= pairs->goal)
		return;
	*mark = SKETCH_MAX(*mark, pairs->stamp) + 1;
	if (*mark == pairs->goal)
		add_candidate(pairs, row);
}

/* Meets the next most rows of a bucket, and drops the removed ones on the way. */
static inline void
meet_rows(SketchPairs *pairs, SketchFilterBucket *bucket, int most)
{
	const SketchFilter *filter = pairs->chooser.filter;

	while (most > 0 &&
		   (bucket->next = sketch_skip_ruled_out(filter, bucket->next, bucket->end)) < bucket->end)
	{
		uint32_t *entry = bucket->next;
		uint32_t row = sketch_entry_row(filter, entry);

		bucket->next += sketch_entry_words(filter);
		if (sketch_row_is_removed(&pairs->rows, row))
			sketch_bucket_drop(filter, bucket, entry);
		else
		{
			meet_row(pairs, row);
			most--;
		}
	}
}

/*
 * Full buckets often mean a flood of near-copies, so a few rows at the ends of
 * each are tried first.  One of them may be all that the caller wants.  And if
 * the flood has been removed, this drops it, and the buckets turn out to be small.
 */
static void
try_buckets(SketchPairs *pairs)
{
	SketchFilter *filter = pairs->chooser.filter;

	if (pairs->cursor == (uint32_t) filter->bucket_count)
	{
		pairs->method = sketch_chooser_after_trial(&pairs->chooser);
		pairs->cursor = 0;
		return;
	}
	while (pairs->cursor < (uint32_t) filter->bucket_count && pairs->candidate_count < STEP_ROWS)
	{
		SketchFilterBucket *bucket = &filter->buckets[pairs->cursor++];

		meet_rows(pairs, bucket, TRIAL_ROWS);
		if (bucket->next == bucket->end)
			continue;
		bucket->end -= sketch_entry_words(filter);
		meet_row(pairs, sketch_entry_row(filter, bucket->end));
	}
}

static void
visit_buckets(SketchPairs *pairs)
{
	SketchFilter *filter = pairs->chooser.filter;

	while (pairs->cursor < (uint32_t) filter->bucket_count)
	{
		SketchFilterBucket *bucket = &filter->buckets[pairs->cursor];

		if (pairs->candidate_count >= STEP_ROWS)
			return;
		meet_rows(pairs, bucket, STEP_ROWS);
		pairs->cursor += bucket->next == bucket->end;
	}
	pairs->finished = true;
}

static void
read_full_pass(SketchPairs *pairs)
{
	for (int i = 0; i < STEP_ROWS; i++)
	{
		uint32_t row =
			pairs->method == SKETCH_ROW_BY_ROW
				? pairs->cursor++
				: sketch_sweep_next(pairs->chooser.sweep, pairs->chooser.probe, &pairs->cursor);

		if (row >= pairs->rows.count)
		{
			pairs->finished = true;
			return;
		}
		/* A row at the goal was a candidate in the trial. */
		if (pairs->rows.marks[row] < pairs->goal)
			add_candidate(pairs, row);
	}
}

bool
sketch_pairs_next(SketchPairs *pairs, uint32_t *row)
{
	for (;;)
	{
		while (pairs->candidates_taken < pairs->candidate_count)
		{
			*row = pairs->candidates[pairs->candidates_taken++];
			if (sketch_metric_similar(pairs->rows.metric,
									  pairs->chooser.probes[pairs->chooser.probe],
									  sketch_row_signature(&pairs->rows, *row)) &&
				!sketch_row_is_removed(&pairs->rows, *row))
				return true;
		}
		if (pairs->finished)
			return false;

		sketch_poll();
		pairs->candidate_count = pairs->candidates_taken = 0;
		if (pairs->method == SKETCH_BY_TRIAL)
			try_buckets(pairs);
		else if (pairs->method == SKETCH_BY_BUCKETS)
			visit_buckets(pairs);
		else
			read_full_pass(pairs);
	}
}

SketchMethodUsage
sketch_pairs_usage(const SketchPairs *pairs)
{
	return pairs->chooser.usage;
}

void
sketch_pairs_free(SketchPairs *pairs)
{
	sketch_chooser_clear(&pairs->chooser);
	sketch_free(pairs->rows.marks);
	sketch_free(pairs);
}
