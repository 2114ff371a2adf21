/*
 * properties_corpus.c
 *	  A corpus: its frequencies, the spans that shingles cover, and weights by rarity.
 */
#include "harness/properties.h"

#include "text/support.h"
#include "text/texts.h"

#include "core/cms/cms_corpus.h"
#include "core/cms/cms_matches.h"
#include "core/text/cover.h"
#include "core/text/normalize.h"

#define WORDS(size) SKETCH_KIND(SKETCH_WORD_SHINGLES, size)

static const char *
joined(const char *a, const char *b)
{
	size_t length = strlen(a) + strlen(b) + 2;
	char *both = kept_zeros(length);

	snprintf(both, length, "%s|%s", a, b);
	return both;
}

static SketchValue
less(SketchValue a, SketchValue b)
{
	Sketch rest = {.type = a.type};

	EXPECT_OK(sketch_merge(&rest, &a));
	EXPECT_OK(sketch_cms_subtract(&rest, &b));
	return finished(&rest);
}

static void
frequencies_merge_fold_and_subtract(void)
{
	for (int trial = 0; trial < 200; trial++, release_kept())
	{
		const SketchType *type = &sketch_cms_type;
		SketchKind kind = SKETCH_KIND(all_units[trial % LENGTH_OF(all_units)], random_zipf(5));
		SketchSize size = random_size(type);
		SketchSize smaller = sketch_size_common(type, size, random_size(type));
		const char *first = random_documents(20);
		const char *second = random_documents(20);
		SketchValue a = corpus_of(type, size, kind, first);
		SketchValue b = corpus_of(type, size, kind, second);
		SketchValue both = corpus_of(type, size, kind, joined(first, second));

		EXPECT(is_valid(a) && a.version == 3);
		EXPECT(same_bytes(merged(b, a), both));
		EXPECT(same_bytes(less(both, b), a));
		EXPECT(same_bytes(folded(a, smaller), corpus_of(type, smaller, kind, first)));
	}
}

/* Keys of weight 1 go to a wide state's tally, and weighted ones never do. */
static void
a_tally_counts_as_counters_do(void)
{
	const size_t batch = 200;

	for (int trial = 0; trial < 8; trial++, release_kept())
	{
		Sketch tallied = {.type = &sketch_cms_type, .size = size_of(&sketch_cms_type, 1 << 17, 2)};
		Sketch plain = tallied;
		Sketch twice = tallied;
		size_t keys = (size_t) 2000 << trial;
		uint64_t *hashes = kept_zeros(batch * sizeof(uint64_t));

		for (size_t done = 0; done < keys; done += batch)
		{
			for (size_t i = 0; i < batch; i++)
			{
				uint64_t key = i % 2 == 0 ? done + i : random_zipf(keys);

				hashes[i] = sketch_hash_word(key);
				add_number(&plain, key, 1);
			}
			EXPECT_OK(sketch_add_hashes(&tallied, SKETCH_NUMBER, hashes, batch));
		}

		SketchValue expected = finished(&plain);
		SketchValue few = built(&sketch_cms_type, tallied.size, 0, 1);

		EXPECT(same_bytes(encoded(&tallied), expected));
		EXPECT_OK(sketch_merge_sketch(&twice, &tallied));
		EXPECT_OK(sketch_merge_sketch(&twice, &tallied));
		EXPECT(same_bytes(finished(&twice), merged(expected, expected)));
		EXPECT_OK(sketch_merge(&tallied, &few));
		EXPECT(same_bytes(encoded(&tallied), merged(expected, few)));
		EXPECT_OK(sketch_cms_subtract(&tallied, &expected));
		EXPECT(same_bytes(finished(&tallied), few));
	}
}

/* The sketches are empty, sparse and dense; whole, and read by slices. */
static void
a_batch_of_counts_agrees(void)
{
	for (int trial = 0; trial < 400; trial++, release_kept())
	{
		Sketch sketch = {.type = &sketch_cms_type,
						 .size = size_of(&sketch_cms_type, (double) random_zipf(30000) + 1,
										 (double) random_zipf(5))};
		size_t keys = random_zipf(2000) - 1;
		size_t heaviest = random_zipf((size_t) 1 << 40);

		for (size_t key = 0; key < keys; key++)
			add_number(&sketch, key, (int64_t) random_zipf(heaviest));

		SketchValue value = trial % 8 == 0 ? sliced(finished(&sketch)) : finished(&sketch);
		SketchCmsReader reader = cms_reader(&value);
		int64_t at_least = (int64_t) random_zipf(heaviest + 2) - 1;
		size_t count = random_below(SKETCH_CMS_BATCH + 1);
		uint64_t *hashes = random_words(SKETCH_CMS_BATCH);
		uint8_t found[SKETCH_CMS_BATCH];

		for (size_t i = 0; i < count; i += 2)
			hashes[i] = sketch_hash_word(random_below(keys + 1));

		size_t matches = sketch_cms_matches(&reader, hashes, count, at_least, found);
		size_t expected = 0;

		for (size_t i = 0; i < count; i++)
			if (sketch_cms_count(&reader, hashes[i]) >= at_least)
				EXPECT(expected < matches && found[expected++] == i);
		EXPECT(matches == expected);
	}
}

static SketchBuffer
words_of(const uint8_t *text, size_t length, SketchClass unit)
{
	SketchBuffer words = {0};

	EXPECT(sketch_normalize(text, length, unit, &words));
	return words;
}

/*
 * Between two other texts, the words of a text lead back to a part of it that has
 * the same words.
 */
static void
words_lead_back_to_their_text(void)
{
	for (int trial = 0; trial < 6000; trial++)
	{
		SketchClass unit = all_units[trial % LENGTH_OF(all_units)];
		SketchBuffer text = {0};
		size_t ends[2];
		size_t word_ends[2];

		for (int part = 0; part < 2; part++)
		{
			append_random_text(&text, random_zipf(30));
			append_character(&text, ' ');

			SketchBuffer words = words_of(text.data, text.length, unit);

			ends[part] = text.length;
			word_ends[part] = words.length;
			sketch_free(words.data);
		}
		append_random_text(&text, random_zipf(30));

		SketchBuffer words = words_of(text.data, text.length, unit);
		SketchSpan span = {word_ends[0], word_ends[1] - 1};

		if (word_ends[0] < word_ends[1])
		{
			sketch_locate_spans(text.data, text.length, unit, &span, 1);

			SketchBuffer again = words_of(text.data + span.start, span.end - span.start, unit);

			/* A mark that starts the text belongs to the space before it. */
			EXPECT(span.start + 1 >= ends[0] && span.end < ends[1]);
			EXPECT(again.length == word_ends[1] - word_ends[0] &&
				   memcmp(again.data, words.data + word_ends[0], again.length) == 0);
			sketch_free(again.data);
		}
		expect_whole_characters_covered(text.data, text.length, SKETCH_KIND(unit, random_zipf(4)),
										random_word());
		sketch_free(words.data);
		sketch_free(text.data);
	}
}

/*
 * Of 15 documents, "x" is in 4 and so weighs 2, and "y" is in 8 and weighs 1.  One that
 * is in one document, or in none, weighs 4.
 */
static void
a_shingle_weighs_the_logarithm_of_its_rarity(void)
{
	SketchValue frequencies = corpus_of(&sketch_cms_type, size_of(&sketch_cms_type, 4096, 3),
										WORDS(1), "x x y z|x y|x y|x y|y|y|y|y|||||||");
	Sketch sums = {.type = &sketch_simhash_sums_type, .size = 512};
	uint8_t bytes[SKETCH_SIMHASH_MAX_BYTES];
	SketchShingler shingler;

	start_document(&shingler, "x x y y y z z z z new new new new", WORDS(1));
	EXPECT_OK(sketch_shingler_feed(&shingler, &sums, SKETCH_NUMBER));
	sketch_simhash_of_sums(&sums, bytes);
	sketch_clear(&sums);
	EXPECT(memcmp(weighted_simhash("x y y y z new", &frequencies, 512).body, bytes, 64) == 0);
}

void
claim_corpus(void)
{
	claim("frequencies merge, fold and subtract to the bytes of a direct build",
		  frequencies_merge_fold_and_subtract);
	claim("a wide cms has the same bytes with a tally as without", a_tally_counts_as_counters_do);
	claim("a batch of counts finds the keys that single counts do", a_batch_of_counts_agrees);
	claim("a span of words leads back to the characters that made them",
		  words_lead_back_to_their_text);
	claim("a shingle weighs the logarithm of its rarity",
		  a_shingle_weighs_the_logarithm_of_its_rarity);
}
