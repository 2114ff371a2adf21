/*
 * properties_types.c
 *	  What hll, cms and bloom each promise exactly.
 */
#include "harness/properties.h"

static void
hll_registers_are_the_classic_ones(void)
{
	for (int log2m = 4; log2m <= 18; log2m++)
		for (int trial = 0; trial < 6; trial++, release_kept())
		{
			size_t count = trial == 0 ? 0 : random_zipf(100000);
			size_t registers = (size_t) 1 << log2m;
			SketchValue value = built(&sketch_hll_type, log2m, 0, count);
			uint8_t *expected = kept_zeros(registers);
			uint8_t *actual = memset(kept_zeros(registers), 0xFF, registers);

			for (uint64_t key = 0; key < count; key++)
			{
				uint64_t hash = sketch_hash_word(key);
				uint8_t rank = (uint8_t) SKETCH_MIN(__builtin_clzll(hash | 1) + 1, 39);

				expected[hash % registers] = SKETCH_MAX(expected[hash % registers], rank);
			}
			EXPECT_OK(sketch_hll_registers(&value, actual));
			EXPECT(memcmp(actual, expected, registers) == 0);
		}
}

static void
hll_changes_form_at_its_limit(void)
{
	for (int log2m = 4; log2m <= 18; log2m++, release_kept())
	{
		size_t limit = SKETCH_MAX((size_t) 1 << (log2m - 2), 16);
		uint64_t *hashes = kept_zeros((limit + 1) * sizeof(uint64_t));
		Sketch sketch = {.type = &sketch_hll_type, .size = log2m};
		Sketch last = sketch;

		/* The deepest level and the widest gaps make the longest tokens. */
		for (size_t i = 0; i <= limit; i++)
			hashes[i] = i * ((1 << SKETCH_HLL_TOKEN_LOG2M) / limit - 1);
		EXPECT_OK(sketch_add_hashes(&sketch, SKETCH_NUMBER, hashes, limit));
		EXPECT_OK(sketch_add_hashes(&last, SKETCH_NUMBER, hashes + limit, 1));

		SketchValue at = encoded(&sketch);

		EXPECT_OK(sketch_add_hashes(&sketch, SKETCH_NUMBER, hashes + limit, 1));

		SketchValue past = finished(&sketch);

		EXPECT(hll_counts(&at).tokens == limit && hll_counts(&past).dense);
		EXPECT(is_valid(at) && is_valid(past) && same_bytes(merged(at, at), at));
		EXPECT(same_bytes(merged(at, finished(&last)), past));
	}
}

static void
expect_same_cms_answers(SketchValue whole, SketchCmsNoise *reused)
{
	SketchValue slices = sliced(whole);
	SketchCmsReader reader = cms_reader(&whole);
	SketchCmsReader slice_reader = cms_reader(&slices);
	SketchCmsNoise fresh = {0};

	for (int probe = 0; probe < 30; probe++)
	{
		uint64_t hash = sketch_hash_word(random_zipf(20000) - 1);
		SketchEstimate a = sketch_cms_bounds(&reader, &fresh, hash, 0.9);
		SketchEstimate b = sketch_cms_bounds(&slice_reader, reused, hash, 0.9);

		EXPECT(a.high == sketch_cms_count(&slice_reader, hash));
		EXPECT(a.estimate == b.estimate && a.low == b.low && a.high == b.high);
		EXPECT(sketch_cms_recurring(&reader, hash) == sketch_cms_recurring(&slice_reader, hash));
	}
	sketch_free(fresh.sampled.data);
}

static void
slices_answer_as_the_whole_does(void)
{
	SketchCmsNoise reused = {0};

	for (int trial = 0; trial < 150; trial++, release_kept())
	{
		size_t count = random_zipf(10000) - 1;
		SketchValue hll = built(&sketch_hll_type, random_size(&sketch_hll_type), 0, count);
		SketchValue hll_slices = sliced(hll);
		SketchHllCounts counts[2] = {hll_counts(&hll), hll_counts(&hll_slices)};
		SketchValue bloom =
			built(&sketch_bloom_type, size_of(&sketch_bloom_type, 5e4, 0.01), 0, count);
		SketchValue bloom_slices = sliced(bloom);
		SketchBloomReader readers[2] = {bloom_reader(&bloom), bloom_reader(&bloom_slices)};
		SketchSize cms_size = size_of(&sketch_cms_type, (double) random_zipf(8192) + 1, 3);

		EXPECT(sketch_hll_estimate(&counts[0]) == sketch_hll_estimate(&counts[1]));
		for (int probe = 0; probe < 100; probe++)
		{
			uint64_t key = random_below(2 * count + 1);
			bool found = sketch_bloom_contains(&readers[0], sketch_hash_word(key));

			EXPECT(found == sketch_bloom_contains(&readers[1], sketch_hash_word(key)));
			EXPECT(found || key >= count);
		}
		expect_same_cms_answers(built(&sketch_cms_type, cms_size, 0, count), &reused);
	}
	sketch_free(reused.sampled.data);
}

static void
a_probe_reads_few_slices(void)
{
	for (size_t count = 50000; count <= 100000; count *= 2)
	{
		SketchValue filter = sliced(built(&sketch_bloom_type, SKETCH_UNSIZED, 0, count));
		SketchBloomReader reader = bloom_reader(&filter);

		EXPECT(reader.dense == (count == 100000));
		slices_read = 0;
		for (uint64_t key = 0; key < 1000; key++)
			EXPECT(sketch_bloom_contains(&reader, sketch_hash_word(key)));
		EXPECT(slices_read <= (reader.dense ? 1000 : 2500));
	}
}

/* Weights of every width, so that the bytes of a counter, and the form, go up and down. */
static SketchValue
weighted_cms(SketchSize size)
{
	Sketch sketch = {.type = &sketch_cms_type, .size = size};
	size_t heaviest = random_zipf((size_t) 1 << 53);

	for (size_t keys = random_zipf(500); keys > 0; keys--)
		add_number(&sketch, random_zipf(1000), (int64_t) random_zipf(heaviest));
	return finished(&sketch);
}

static SketchValue
subtracted(SketchValue a, SketchValue b)
{
	Sketch sketch = {.type = &sketch_cms_type};

	EXPECT_OK(sketch_merge(&sketch, &a));
	EXPECT_OK(sketch_cms_subtract(&sketch, &b));
	return finished(&sketch);
}

static void
cms_subtraction_undoes_addition(void)
{
	for (int trial = 0; trial < 500; trial++, release_kept())
	{
		SketchValue a = weighted_cms(random_size(&sketch_cms_type));
		SketchValue b = weighted_cms(trial % 2 ? a.size : random_size(&sketch_cms_type));
		SketchValue both = merged(a, b);
		Sketch in_memory = {.type = &sketch_cms_type};

		EXPECT(is_valid(both));
		EXPECT(same_bytes(subtracted(both, b), folded(a, both.size)));
		EXPECT(same_bytes(subtracted(a, a), built(&sketch_cms_type, a.size, 0, 0)));

		EXPECT_OK(sketch_merge(&in_memory, &a));
		EXPECT_OK(sketch_merge(&in_memory, &b));
		EXPECT_OK(sketch_cms_subtract(&in_memory, &a));
		EXPECT(same_bytes(encoded(&in_memory), folded(b, both.size)));
		EXPECT(sketch_cms_subtract(&in_memory, &both) == SKETCH_UNDERFLOW);
		sketch_clear(&in_memory);
	}
}

static void
cms_counters_are_the_plain_sums(void)
{
	for (int trial = 0; trial < 300; trial++, release_kept())
	{
		Sketch sketch = {.type = &sketch_cms_type, .size = random_size(&sketch_cms_type)};
		SketchCmsShape shape = sketch_cms_shape(sketch.size);
		int64_t *sums = kept_zeros(sketch_cms_cells(shape) * sizeof(int64_t));
		size_t heaviest = random_zipf((size_t) 1 << 53);
		size_t keys = random_zipf(500);

		for (uint64_t key = 0; key < keys; key++)
		{
			int64_t weight = (int64_t) random_zipf(heaviest);

			add_number(&sketch, key, weight);
			for (uint32_t row = 0; row < shape.depth; row++)
				sums[sketch_cms_cell(shape, sketch_hash_word(key), row)] += weight;
		}

		SketchValue value = finished(&sketch);
		SketchCmsReader reader = cms_reader(&value);

		for (uint64_t key = 0; key < keys + 10; key++)
		{
			uint64_t hash = sketch_hash_word(key);
			int64_t least = INT64_MAX;
			int rows = 0;

			for (uint32_t row = 0; row < shape.depth; row++)
				least = SKETCH_MIN(least, sums[sketch_cms_cell(shape, hash, row)]);
			for (uint32_t row = 0; row < shape.depth; row++)
				rows += sums[sketch_cms_cell(shape, hash, row)] == least;
			EXPECT(sketch_cms_count(&reader, hash) == least);
			EXPECT(sketch_cms_recurring(&reader, hash) == (rows > 1));
		}
	}
}

static void
cms_refuses_to_remove_what_is_not_there(void)
{
	SketchValue absent = built(&sketch_cms_type, SKETCH_UNSIZED, 1000000, 1);

	for (size_t count = 0; count <= 1000; count = 3 * count + 1)
	{
		Sketch sketch = {.type = &sketch_cms_type};

		add_range(&sketch, 0, count);
		EXPECT(sketch_cms_subtract(&sketch, &absent) == SKETCH_UNDERFLOW);
		sketch_clear(&sketch);
	}
}

static void
weights_never_wrap(void)
{
	for (size_t i = 0; all_types[i] != NULL; i++)
	{
		Sketch sketch = {.type = all_types[i]->type};
		SketchKey key = number_key(1);

		if (sketch.type->add_key == NULL)
			continue;
		add_number(&sketch, 1, INT64_MAX - 1);
		add_number(&sketch, 1, 1);

		SketchValue full = encoded(&sketch);

		EXPECT(is_valid(full));
		EXPECT(sketch_add_key(&sketch, &key, 1) == SKETCH_OVERFLOW);
		sketch_clear(&sketch);
		add_number(&sketch, 1, 1);
		EXPECT(sketch_merge(&sketch, &full) == SKETCH_OVERFLOW);
		sketch_clear(&sketch);
	}
}

static void
only_a_simhash_cannot_be_empty(void)
{
	for (size_t i = 0; all_types[i] != NULL; i++)
	{
		const SketchType *type = all_types[i]->type;
		SketchSize sizes[] = {SKETCH_UNSIZED, random_size(type)};

		for (size_t s = 0; s < LENGTH_OF(sizes); s++)
		{
			SketchBuffer header = {0};

			sketch_encode(&(Sketch){.type = type, .size = sizes[s]}, &header);
			EXPECT(sketch_validate(type, header.data, header.length) ==
				   (type == &sketch_simhash_type ? SKETCH_BAD_HEADER : SKETCH_OK));
			sketch_free(header.data);
		}
	}
}

static void
bloom_sizes_must_match(void)
{
	SketchValue other = built(&sketch_bloom_type, size_of(&sketch_bloom_type, 100, 0.01), 0, 5);
	Sketch sketch = {.type = &sketch_bloom_type};

	add_range(&sketch, 0, 5);
	EXPECT(sketch_merge(&sketch, &other) == SKETCH_SIZE_MISMATCH);
	EXPECT(same_bytes(finished(&sketch), built(&sketch_bloom_type, SKETCH_UNSIZED, 0, 5)));
}

void
claim_types(void)
{
	claim("hll: the registers are those of classic HyperLogLog",
		  hll_registers_are_the_classic_ones);
	claim("hll: tokens give way to cells at their limit, at every log2m",
		  hll_changes_form_at_its_limit);
	claim("slices of a value answer as the whole does", slices_answer_as_the_whole_does);
	claim("bloom: a probe of either form reads one to three slices", a_probe_reads_few_slices);
	claim("bloom: sizes must match", bloom_sizes_must_match);
	claim("cms: counters are the plain sums", cms_counters_are_the_plain_sums);
	claim("cms: subtracting what was added gives back the same bytes",
		  cms_subtraction_undoes_addition);
	claim("cms: a counter never goes below 0", cms_refuses_to_remove_what_is_not_there);
	claim("a total weight past bigint is an error", weights_never_wrap);
	claim("every type but simhash has an empty value", only_a_simhash_cannot_be_empty);
}
