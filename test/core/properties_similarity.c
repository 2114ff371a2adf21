/*
 * properties_similarity.c
 *	  Signatures, index keys, pairs, clusters and keepers, against brute force.
 */
#include "properties.h"

#include "core/kernels/kernels.h"
#include "core/similar/cluster.h"
#include "core/similar/lsh.h"
#include "core/similar/pairs.h"

static uint8_t *
random_bytes(size_t length)
{
	uint8_t *bytes = kept_zeros(length);

	for (size_t i = 0; i < length; i++)
		bytes[i] = (uint8_t) random_word();
	return bytes;
}

/* Changes exactly so many units of 1 or 16 bits: at random, or evenly, to spoil most parts. */
static void
change_units(uint8_t *bytes, int units, int unit_bits, int changes)
{
	bool spread = random_below(2);

	for (int unit = 0, left = changes; unit < units; unit++)
		if (spread ? (unit + 1) * changes / units > unit * changes / units
				   : (int) random_below((size_t) (units - unit)) < left)
		{
			size_t bit = (size_t) unit * unit_bits + random_below((size_t) unit_bits);

			bytes[bit / 8] ^= (uint8_t) (0x80 >> bit % 8);
			left--;
		}
}

static void
minhash_slots_are_the_least_places(void)
{
	for (int trial = 0; trial < 200; trial++, release_kept())
	{
		Sketch sketch = {.type = &sketch_minhash_type, .size = 7 + (SketchSize) random_zipf(1017)};
		size_t count = random_zipf(300);
		uint64_t *hashes = kept_zeros(count * sizeof(uint64_t));

		/* Aim each key at a small place in some slot, as in a set of billions. */
		for (size_t i = 0; i < count; i++)
		{
			uint64_t low = (uint32_t) random_word();
			uint32_t high = (uint32_t) random_zipf(1 << 14) - 1 - sketch_slot_value(low, i % 8);

			hashes[i] = (uint64_t) high << 32 | low;
		}
		EXPECT_OK(sketch_add_hashes(&sketch, SKETCH_NUMBER, hashes, count));

		SketchValue value = finished(&sketch);

		for (size_t slot = 0; slot < (size_t) value.size; slot++)
		{
			uint64_t least = UINT64_MAX;
			uint64_t exponent = 0;

			for (size_t i = 0; i < count; i++)
				least = SKETCH_MIN(least, (uint64_t) sketch_slot_value(hashes[i], slot) << 10 |
											  sketch_remix(hashes[i], slot) >> 54);
			for (; least >= 4096; least /= 2)
				exponent++;
			EXPECT(sketch_load(value.body + 2 * slot, 2) == 2048 * exponent + least);
		}
	}
}

static void
tolerance_is_the_scan_s_own(void)
{
	for (int slots = 8; slots <= SKETCH_MAX_SLOTS; slots++)
		for (int equal = 0; equal <= slots; equal++)
		{
			double share = (double) equal / slots;

			EXPECT(sketch_minhash_tolerance(slots, share) == slots - equal);
			EXPECT(equal == slots ||
				   sketch_minhash_tolerance(slots, nextafter(share, 1)) == slots - equal - 1);
		}
}

static void
simhash_weights_equal_repeats(void)
{
	for (int trial = 0; trial < 100; trial++, release_kept())
	{
		Sketch repeated = {.type = &sketch_simhash_sums_type};
		size_t count = random_zipf(1000);

		repeated.size = random_size(repeated.type);

		Sketch weighted = repeated;

		add_range(&repeated, 0, count);
		add_range(&repeated, 0, count);
		for (uint64_t key = 0; key < count; key++)
			add_number(&weighted, key, (int64_t) (2 / SKETCH_SIMHASH_WEIGHT_UNIT));
		EXPECT(same_bytes(finished(&repeated), finished(&weighted)));
	}
}

static void
simhash_prefixes_are_shorter_simhashes(void)
{
	for (int trial = 0; trial < 100; trial++, release_kept())
	{
		SketchSize bits = random_size(&sketch_simhash_type);
		Sketch sums[2] = {{.type = &sketch_simhash_sums_type, .size = SKETCH_SIMHASH_MAX_BITS},
						  {.type = &sketch_simhash_sums_type, .size = bits}};
		double vector[3] = {random_unit(), -random_unit(), 0};
		double scaled[3] = {ldexp(vector[0], 1000), ldexp(vector[1], 1000), 0};
		uint8_t bytes[2][SKETCH_SIMHASH_MAX_BYTES];

		for (int i = 0; i < 2; i++)
		{
			add_range(&sums[i], 0, 1 + (size_t) trial);
			sketch_simhash_of_sums(&sums[i], bytes[i]);
			sketch_clear(&sums[i]);
		}
		EXPECT(same_bytes(folded(simhash_from(bytes[0], SKETCH_SIMHASH_MAX_BITS), bits),
						  simhash_from(bytes[1], bits)));
		EXPECT(sketch_simhash_of_vector(vector, 3, SKETCH_SIMHASH_MAX_BITS, bytes[0]));
		EXPECT(sketch_simhash_of_vector(scaled, 2, bits, bytes[1]));
		EXPECT(memcmp(bytes[0], bytes[1], (size_t) bits / 8) == 0);
		EXPECT(!sketch_simhash_of_vector(vector + 2, 1, bits, bytes[0]));
	}
}

static bool
probe_finds(const SketchLshProbe *probe, const SketchLshProbe *row)
{
	int found = 0;

	for (int i = 0; i < probe->count; i++)
		found += probe->keys[i] == row->keys[probe->keys[i] >> 32];
	return found >= probe->needed;
}

static void
minhash_probes_miss_nothing(void)
{
	for (int trial = 0; trial < 3000; trial++, release_kept())
	{
		int slots = 7 + (int) random_zipf(1017);
		int band_rows = (int) random_zipf(16);
		int key_bits = 1 + (int) random_below(32);
		int tolerance = (int) random_zipf((size_t) slots + 1) - 1;
		SketchValue query = {.size = slots, .body = random_bytes(2 * (size_t) slots)};
		uint8_t *changed = kept_copy(query.body, 2 * (size_t) slots);
		SketchValue near = {.size = slots, .body = changed};
		SketchValue far = {.size = slots, .body = random_bytes(2 * (size_t) slots)};
		SketchLshProbe probe;
		SketchLshProbe row;

		change_units(changed, slots, 16, tolerance);
		sketch_lsh_minhash_probe(&query, band_rows, key_bits, tolerance, &probe);
		sketch_lsh_minhash_probe(&near, band_rows, key_bits, 0, &row);
		EXPECT(probe_finds(&probe, &row));
		sketch_lsh_minhash_probe(&far, band_rows, key_bits, 0, &row);
		EXPECT(probe.needed <= 0 || key_bits < 24 || !probe_finds(&probe, &row));
	}
}

static void
simhash_probes_miss_nothing(void)
{
	int served = 0;

	for (int trial = 0; trial < 3000; trial++, release_kept())
	{
		SketchSize bits = random_size(&sketch_simhash_type);
		int block_bits = 1 + (int) random_below(32);
		int distance = (int) random_zipf((size_t) bits + 1) - 1;
		uint8_t *bytes = random_bytes((size_t) bits / 8);
		SketchValue query = simhash_from(bytes, bits);
		SketchLshProbe probe;
		SketchLshProbe row;

		change_units(bytes, bits, 1, trial % 2 ? distance : (int) random_below(distance + 1U));

		SketchValue near = simhash_from(bytes, bits);

		sketch_lsh_simhash_probe(&query, block_bits, distance, &probe);
		sketch_lsh_simhash_keys(&near, block_bits, &row);
		EXPECT(probe_finds(&probe, &row));
		served += probe.needed > 0;
	}
	EXPECT(served > 2000);
}

/* The rows range from never set to always set, and needed is often the very count of some row. */
static void
tallies_equal_a_plain_count(void)
{
	for (int trial = 0; trial < 100; trial++, release_kept())
	{
		size_t count = SKETCH_BITMAP_GROUP *
					   (trial < 6 ? SKETCH_MAX_SLOTS / SKETCH_BITMAP_GROUP : random_zipf(20));
		SketchRowBitmap *bitmaps = kept_zeros(count * sizeof(SketchRowBitmap));
		uint32_t *offsets = kept_zeros(count * sizeof(uint32_t));
		int counts[SKETCH_BITMAP_ROWS] = {0};

		for (size_t i = 0; i < count; i++)
			for (size_t row = 0; row < SKETCH_BITMAP_ROWS; row++)
				bitmaps[i].words[row / 64] |= (uint64_t) (random_below(8) < row % 9) << row % 64;
		for (size_t i = 0; i < count; i++)
		{
			size_t chosen = random_below(count);

			offsets[i] = (uint32_t) (chosen * sizeof(SketchRowBitmap));
			for (size_t row = 0; row < SKETCH_BITMAP_ROWS; row++)
				counts[row] += (int) (bitmaps[chosen].words[row / 64] >> row % 64 & 1);
		}

		int choices[] = {1, 64, 65, (int) count, 1 + counts[4], SKETCH_MAX(counts[5], 1)};
		int needed = choices[(size_t) trial % LENGTH_OF(choices)];

		for (int i = 0; sketch_kernels_available(i) != NULL; i++)
		{
			SketchRowBitmap result;

			sketch_kernels_available(i)->rows_in_enough((const uint8_t *) bitmaps, offsets, count,
														needed, &result);
			for (size_t row = 0; row < SKETCH_BITMAP_ROWS; row++)
				EXPECT((result.words[row / 64] >> row % 64 & 1) == (counts[row] >= needed));
		}
	}
}

/* Signatures to search, end to end. */
typedef struct Corpus
{
	SketchMetric metric;
	uint32_t rows;
	size_t width;
	uint8_t *signatures;
	bool *absent; /* for a row that has no signature */
} Corpus;

static uint8_t *
signature_of(const Corpus *corpus, uint32_t row)
{
	return corpus->signatures + row * corpus->width;
}

static bool
are_similar(const Corpus *corpus, uint32_t a, uint32_t b)
{
	return !corpus->absent[a] && !corpus->absent[b] &&
		   sketch_metric_similar(corpus->metric, signature_of(corpus, a), signature_of(corpus, b));
}

static SketchMetric
random_metric(int place_bits)
{
	size_t most = random_below(10) == 0 ? SKETCH_MAX_PLACES : 192;
	int places =
		place_bits == 1 ? 64 * (int) random_zipf(most / 64) : 7 + (int) random_zipf(most - 7);

	return (SketchMetric){places, place_bits, (int) random_zipf((size_t) places + 1) - 1};
}

/*
 * Rows that are new, or else copies of an earlier one, just close enough to it, or
 * just too far.  Some corpora have a flood around their first rows, and some have
 * bytes that most rows share, which crowd the buckets.
 */
static Corpus
random_corpus(SketchMetric metric, uint32_t rows)
{
	size_t width = sketch_metric_width(metric);
	Corpus corpus = {metric, rows, width, random_bytes(rows * width), kept_zeros(rows)};
	size_t shared_bytes = random_below(2) * random_below(width);
	bool has_flood = random_below(3) == 0;

	for (uint32_t row = 1; row < rows; row++)
	{
		int changes[] = {0, 1, metric.tolerance, metric.tolerance, metric.tolerance + 1};
		int change = changes[random_below(LENGTH_OF(changes))];
		size_t sources = has_flood && random_below(2) ? SKETCH_MIN(row, 3) : row;

		corpus.absent[row] = random_below(20) == 0;
		if (random_below(2))
			memcpy(signature_of(&corpus, row), corpus.signatures,
				   random_below(8) > 0 ? shared_bytes : 0);
		else
		{
			memcpy(signature_of(&corpus, row),
				   signature_of(&corpus, (uint32_t) random_below(sources)), width);
			change_units(signature_of(&corpus, row), metric.places, metric.place_bits,
						 SKETCH_MIN(change, metric.places));
		}
	}
	return corpus;
}

/* A probe gives each similar row once.  If it is stopped early, it gives only such rows. */
static void
expect_neighbours(Corpus *corpus, SketchPairs *pairs, const uint8_t *probe)
{
	bool *given = kept_zeros(corpus->rows);
	size_t wanted = random_below(4) == 0 ? random_zipf(10) : SIZE_MAX;
	uint32_t row;

	for (; wanted > 0 && sketch_pairs_next(pairs, &row); wanted--)
	{
		EXPECT(!given[row]);
		given[row] = true;
	}
	for (row = 0; row < corpus->rows; row++)
	{
		bool similar = !corpus->absent[row] &&
					   sketch_metric_similar(corpus->metric, probe, signature_of(corpus, row));

		EXPECT(given[row] == similar || (similar && wanted == 0));
		if (!corpus->absent[row] && random_below(given[row] ? 8 : 400) == 0)
		{
			corpus->absent[row] = true;
			sketch_pairs_remove(pairs, row);
		}
	}
}

static SketchMethodUsage
expect_pairs(SketchMetric metric)
{
	Corpus corpus = random_corpus(metric, 1 + (uint32_t) random_below(2500));
	size_t memory = random_below(2) ? SIZE_MAX : corpus.rows * random_zipf(4 * corpus.width);
	SketchPairs *pairs = sketch_pairs_create(metric, corpus.signatures, corpus.rows, memory,
											 random_below(4) > 0 ? 1e9 : 0);

	memset(corpus.absent, 0, corpus.rows);
	for (int batch = 0; batch < 4; batch++)
	{
		const uint8_t *probes[SKETCH_BATCH_PROBES];
		int count = 1 + (int) random_below(SKETCH_BATCH_PROBES);

		for (int i = 0; i < count; i++)
			probes[i] = random_below(10) == 0
							? NULL
							: signature_of(&corpus, (uint32_t) random_below(corpus.rows));
		sketch_pairs_announce(pairs, probes, count);
		for (int i = 0; i < count; i++)
			if (probes[i] != NULL)
			{
				sketch_pairs_start(pairs, i);
				expect_neighbours(&corpus, pairs, probes[i]);
			}
	}

	SketchMethodUsage usage = sketch_pairs_usage(pairs);

	sketch_pairs_free(pairs);
	return usage;
}

static void
probes_give_the_similar_rows(void)
{
	for (int place_bits = 1; place_bits <= 16; place_bits *= 16)
	{
		SketchMethodUsage total = {0};

		for (int trial = 0; trial < 60; trial++, release_kept())
		{
			SketchMethodUsage usage = expect_pairs(random_metric(place_bits));

			total.by_buckets += usage.by_buckets;
			total.by_sweep += usage.by_sweep;
			total.row_by_row += usage.row_by_row;
		}
		EXPECT(total.by_buckets > 200 && total.by_sweep > 200 && total.row_by_row > 200);
	}
}

/* The share of a corpus's rows that buckets serve, when each is a probe. */
static double
share_by_buckets(const Corpus *corpus)
{
	SketchPairs *pairs =
		sketch_pairs_create(corpus->metric, corpus->signatures, corpus->rows, SIZE_MAX, 1e9);
	uint32_t probes = 1000;
	uint32_t found;

	for (uint32_t row = 0; row < probes; row++)
	{
		const uint8_t *probe = signature_of(corpus, row);

		sketch_pairs_announce(pairs, &probe, 1);
		for (sketch_pairs_start(pairs, 0); sketch_pairs_next(pairs, &found);)
			EXPECT(are_similar(corpus, row, found));
	}

	double share = (double) sketch_pairs_usage(pairs).by_buckets / probes;

	sketch_pairs_free(pairs);
	return share;
}

static void
constant_and_copied_bits_crowd_no_bucket(void)
{
	for (int pattern = 0; pattern < 5; pattern++, release_kept())
	{
		Corpus corpus = {{64, 1, 3}, 5000, 8, kept_zeros(5000 * 8), kept_zeros(5000)};

		for (uint32_t row = 0; row < corpus.rows; row++)
		{
			uint64_t half = (uint32_t) random_word();
			uint64_t even = random_word() & UINT64_C(0x5555555555555555);
			uint64_t patterns[] = {half, even, half << 32 | half, even << 1 | even,
								   (uint64_t) (int32_t) half};

			sketch_store(signature_of(&corpus, row), 8, patterns[pattern]);
		}
		EXPECT(share_by_buckets(&corpus) == 1);
	}
}

/* Too few wide bands hold a slot that is a row's own, so bands of one slot must take over. */
static void
boilerplate_crowds_no_bucket(void)
{
	Corpus corpus = {{128, 16, 25}, 5000, 256, random_bytes(5000 * 256), kept_zeros(5000)};

	for (uint32_t row = 0; row < corpus.rows; row++)
		memset(signature_of(&corpus, row), 0, 2 * 90);
	EXPECT(share_by_buckets(&corpus) > 0.95);
}

static uint32_t *
labels_of(const Corpus *corpus, uint32_t *(*label)(SketchCluster *cluster))
{
	size_t least_memory = corpus->rows * sketch_cluster_row_bytes(corpus->metric);
	SketchCluster cluster;

	sketch_cluster_start(&cluster, corpus->metric, corpus->rows,
						 random_below(4) == 0 ? least_memory : SIZE_MAX);
	for (uint32_t row = 0; row < corpus->rows; row++)
		if (!corpus->absent[row])
			sketch_cluster_add(&cluster, row, signature_of(corpus, row));
	return label(&cluster);
}

static void
expect_components(const Corpus *corpus)
{
	uint32_t *labels = labels_of(corpus, sketch_cluster_components);
	uint32_t *stack = kept_zeros(corpus->rows * sizeof(uint32_t));
	bool *seen = kept_zeros(corpus->rows);

	for (uint32_t first = 0; first < corpus->rows; first++)
	{
		size_t depth = !seen[first];

		stack[0] = first;
		while (depth > 0)
		{
			uint32_t row = stack[--depth];

			EXPECT(labels[row] == first);
			for (uint32_t other = first + 1; other < corpus->rows; other++)
				if (!seen[other] && are_similar(corpus, row, other))
				{
					seen[other] = true;
					stack[depth++] = other;
				}
		}
	}
	sketch_free(labels);
}

static void
expect_keepers(const Corpus *corpus)
{
	uint32_t *labels = labels_of(corpus, sketch_cluster_keepers);

	for (uint32_t row = 0; row < corpus->rows; row++)
	{
		uint32_t keeper = 0;

		while (keeper < row && !(labels[keeper] == keeper && are_similar(corpus, keeper, row)))
			keeper++;
		EXPECT(labels[row] == keeper);
	}
	sketch_free(labels);
}

/* Most corpora are small, and every tenth is large enough for a filter. */
static void
expect_of_corpora(void (*expect)(const Corpus *corpus))
{
	for (int trial = 0; trial < 200; trial++, release_kept())
	{
		uint32_t rows = trial % 20 < 2 ? 1500 : (uint32_t) random_zipf(400) - 1;
		Corpus corpus = random_corpus(random_metric(trial % 2 ? 1 : 16), rows);

		expect(&corpus);
	}
}

static void
clusters_are_the_components(void)
{
	expect_of_corpora(expect_components);
}

static void
keepers_are_the_first_similar_kept_rows(void)
{
	expect_of_corpora(expect_keepers);
}

void
claim_similarity(void)
{
	claim("minhash: each slot holds its least place, however small",
		  minhash_slots_are_the_least_places);
	claim("minhash: the tolerance admits exactly what the threshold does",
		  tolerance_is_the_scan_s_own);
	claim("simhash: a weight equals repeats", simhash_weights_equal_repeats);
	claim("simhash: a prefix is a shorter simhash", simhash_prefixes_are_shorter_simhashes);
	claim("minhash: index probes miss nothing", minhash_probes_miss_nothing);
	claim("simhash: index probes miss nothing", simhash_probes_miss_nothing);
	claim("pairs: every kernel's tally equals a plain count", tallies_equal_a_plain_count);
	claim("pairs: every method gives a probe exactly its similar rows",
		  probes_give_the_similar_rows);
	claim("pairs: constant and copied bits crowd no bucket",
		  constant_and_copied_bits_crowd_no_bucket);
	claim("pairs: nor does boilerplate", boilerplate_crowds_no_bucket);
	claim("clusters are the connected components", clusters_are_the_components);
	claim("a keeper is the first similar row that is kept",
		  keepers_are_the_first_similar_kept_rows);
}
