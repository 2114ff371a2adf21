/*
 * simhash_rarity.c
 *	  TF-IDF weights, in integer arithmetic, since they decide stored bits.
 *
 * Each occurrence of a shingle weighs log2((documents + 1) / frequency), in 256ths.
 * The distance of two fingerprints then estimates the angle between their TF-IDF
 * vectors.
 */
#include "core/simhash/simhash_rarity.h"

#define FRACTION_BITS 8

/* 256 * log2(number), rounded down.  Squaring a mantissa gives the next bit of its logarithm. */
static int64_t
scaled_log2(uint64_t number)
{
	int64_t logarithm = sketch_bit_length(number) - 1;
	uint64_t mantissa = number << (63 - logarithm) >> 32; /* from 1 to 2, times 2^31 */

	for (int bit = 0; bit < FRACTION_BITS; bit++)
	{
		mantissa = mantissa * mantissa >> 31;

		uint64_t reached_two = mantissa >> 32;

		logarithm = 2 * logarithm + (int64_t) reached_two;
		mantissa >>= reached_two;
	}
	return logarithm;
}

static SketchStatus
add_shingles(Sketch *sums, SketchShingler *shingler, const SketchRarity *rarity)
{
	int64_t highest = scaled_log2(rarity->documents + 1);
	uint64_t hashes[SKETCH_SHINGLE_BATCH];
	int64_t weights[SKETCH_SHINGLE_BATCH];
	size_t count;

	while ((count = sketch_shingler_hash(shingler, hashes, NULL)) > 0)
	{
		/*
		 * A shingle that the corpus lacks is as rare as any, and one that is
		 * everywhere still votes.
		 */
		for (size_t i = 0; i < count; i++)
		{
			uint64_t frequency = (uint64_t) rarity->frequency(rarity->source, hashes[i]);

			weights[i] = highest - scaled_log2(SKETCH_CLAMP(frequency, 1, rarity->documents));
		}
		for (size_t i = 0; i < count; i++)
			SKETCH_TRY(sketch_add_key(sums, &(SketchKey){.kind = SKETCH_NUMBER, .hash = hashes[i]},
									  SKETCH_MAX(weights[i], 1)));
	}
	return SKETCH_OK;
}

SketchStatus
sketch_simhash_by_rarity(SketchShingler *shingler, const SketchRarity *rarity, SketchSize bits,
						 SketchBuffer *out)
{
	Sketch sums = {.type = &sketch_simhash_sums_type, .size = bits};
	SketchStatus status = add_shingles(&sums, shingler, rarity);
	uint8_t bytes[SKETCH_SIMHASH_MAX_BYTES];

	if (status == SKETCH_OK && sums.state != NULL)
	{
		sketch_simhash_of_sums(&sums, bytes);
		sketch_simhash_encode(SKETCH_KIND(SKETCH_WEIGHTED, rarity->digest >> 40), bytes, bits, out);
	}
	sketch_clear(&sums);
	return status;
}
