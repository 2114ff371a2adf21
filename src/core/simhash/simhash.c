/*
 * simhash.c
 *	  SimHash fingerprints as stored values, and the fingerprint of a vector.
 *
 * The method is Charikar's.  Each bit says on which side of a random hyperplane
 * through the origin a vector lies.  A hyperplane separates two vectors with
 * probability angle / pi, so the share of bits that differ estimates the angle.
 * Weighted features are a vector with one dimension for each possible feature;
 * simhash_sums.c handles those.
 */
#include "core/simhash/simhash.h"

#include <math.h>

#include "core/base/hash.h"

/* Coordinates are scaled to whole numbers up to this, so that every CPU sums them alike. */
#define COORDINATE_SCALE 0x1p24

typedef struct Simhash
{
	size_t length;
	uint8_t bytes[SKETCH_SIMHASH_MAX_BYTES];
} Simhash;

static void *
simhash_create(SketchSize size)
{
	Simhash *simhash = sketch_alloc(sizeof(Simhash));

	simhash->length = (size_t) size / 8;
	return simhash;
}

/* Fingerprints do not merge, so the state is always a new one. */
static SketchStatus
simhash_decode(void *state, const SketchValue *value)
{
	Simhash *simhash = state;

	SKETCH_TRY(sketch_simhash_check(value));
	memcpy(simhash->bytes, value->body, simhash->length);
	return SKETCH_OK;
}

static void
simhash_encode(const void *state, SketchBuffer *out)
{
	const Simhash *simhash = state;

	sketch_buffer_append(out, simhash->bytes, simhash->length);
}

const SketchType sketch_simhash_type = {
	.name = "simhash",
	.tag = 'S',
	.first_version = 1,
	.classes = SKETCH_CLASS_BIT(SKETCH_FINGERPRINT) | SKETCH_CLASS_BIT(SKETCH_WEIGHTED),
	.never_empty = true,
	.parameter_count = 1,
	.required_parameters = 1,
	.parameters = {SKETCH_SIMHASH_BITS},
	.create = simhash_create,
	.destroy = sketch_free,
	.merge = simhash_decode,
	.encode = simhash_encode,
	.wording[SKETCH_KIND_MISMATCH] =
		{"Fingerprints compare only if their shingles were weighted alike.",
		 "Make both with simhash_weighted() from the same frequencies, or both without."},
};

void
sketch_simhash_encode(SketchKind kind, const uint8_t *bytes, SketchSize bits, SketchBuffer *out)
{
	Simhash simhash = {.length = (size_t) bits / 8};
	Sketch sketch = {&sketch_simhash_type, kind, bits, &simhash};

	SKETCH_ASSERT(sketch_size_is_valid(&sketch_simhash_type, bits));
	memcpy(simhash.bytes, bytes, simhash.length);
	sketch_encode(&sketch, out);
}

/*
 * Adds one dimension to the dot product with each hyperplane.  A coefficient is
 * the centred sum of four random bytes, which is close to normal: with only +1
 * and -1, a vector of few dimensions would meet few distinct hyperplanes.
 */
static void
project(int64_t *dots, size_t bits, size_t dimension, int64_t coordinate)
{
	uint64_t hash = sketch_hash_word(dimension);

	for (size_t pair = 0; pair < bits / 2; pair++)
	{
		uint64_t random = sketch_remix(hash, pair);
		uint64_t twos = (random & 0x00FF00FF00FF00FF) + (random >> 8 & 0x00FF00FF00FF00FF);
		uint64_t fours = twos + (twos >> 16);

		dots[2 * pair] += coordinate * ((int64_t) (fours & 0xFFFF) - 510);
		dots[2 * pair + 1] += coordinate * ((int64_t) (fours >> 32 & 0xFFFF) - 510);
	}
}

bool
sketch_simhash_of_vector(const double *vector, size_t dimensions, SketchSize bits, uint8_t *bytes)
{
	int64_t dots[SKETCH_SIMHASH_MAX_BITS] = {0};
	double largest = 0;

	for (size_t i = 0; i < dimensions; i++)
		largest = SKETCH_MAX(largest, fabs(vector[i]));
	if (largest == 0)
		return false;
	for (size_t i = 0; i < dimensions; i++)
	{
		if (vector[i] != 0)
			project(dots, (size_t) bits, i, llround(vector[i] / largest * COORDINATE_SCALE));
		sketch_poll_step(i);
	}

	memset(bytes, 0, (size_t) bits / 8);
	for (int bit = 0; bit < bits; bit++)
		bytes[bit / 8] |= (uint8_t) ((dots[bit] > 0) << (7 - bit % 8));
	return true;
}
