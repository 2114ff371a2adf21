/*
 * quantile_narrow.c
 *	  Reads a block of small gaps and counts with vectors.
 *
 * The unary parts of a block take at most 96 bits, so its numbers, each plus 1,
 * add up to at most 96 * 2^k, even if it is damaged.  The limits here follow from that.
 */
#include "core/quantile/quantile_narrow.h"

#include "core/kernels/kernels_portable.h"

/* A block then spans at most 1,536 units, so that its buckets' offsets in bytes fit a lane. */
#define MOST_GAP_K 4

/* With these, a count is below 2^14, so that the sum of four fits a lane. */
#define MOST_COUNT_K 7
#define MOST_PREVIOUS_COUNT 10000

/* Picks lanes by their numbers, which count from 0 in a and from 8 in b. */
#ifdef __clang__
#define SHUFFLE(a, b, ...) __builtin_shufflevector(a, b, __VA_ARGS__)
#else
#define SHUFFLE(a, b, ...) __builtin_shuffle(a, b, (SketchLanes){__VA_ARGS__})
#endif

typedef uint64_t TwoWords __attribute__((vector_size(16)));

/* Spreads the four fields of k bits in each word over a lane each, by halving them twice. */
SKETCH_INLINED SketchLanes
spread_fields(TwoWords fields, int k)
{
	TwoWords pairs = (TwoWords){0} + UINT64_C(0x0000000100000001);
	TwoWords singles = (TwoWords){0} + UINT64_C(0x0001000100010001);

	fields = (fields | fields << (32 - 2 * k)) & ((pairs << 2 * k) - pairs);
	fields = (fields | fields << (16 - k)) & ((singles << k) - singles);

#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
	return SHUFFLE((SketchLanes) fields, (SketchLanes) fields, 3, 2, 1, 0, 7, 6, 5, 4);
#else
	return (SketchLanes) fields;
#endif
}

/* Puts the low parts of a block under its high parts.  Eight low parts take k bytes. */
SKETCH_INLINED void
join_parts(SketchBlockReader lows, SketchLanes *numbers, int k)
{
	const uint8_t *at = lows.bytes + lows.bit / 8;
	uint64_t four_fields = (UINT64_C(1) << 4 * k) - 1;

#pragma GCC unroll 2
	for (size_t i = 0; i < SKETCH_NARROW_VECTORS; i += 2, at += 2 * (size_t) k)
	{
		TwoWords eights =
			(TwoWords){sketch_load(at, 8), sketch_load(at + k, 8)} >> (int) (lows.bit % 8);
		TwoWords firsts = eights & four_fields;
		TwoWords lasts = eights >> 4 * k & four_fields;

		numbers[i] = numbers[i] << (uint16_t) k | spread_fields((TwoWords){firsts[0], lasts[0]}, k);
		numbers[i + 1] =
			numbers[i + 1] << (uint16_t) k | spread_fields((TwoWords){firsts[1], lasts[1]}, k);
	}
}

/* Each lane becomes the sum of itself, the lanes before it, and start. */
SKETCH_INLINED void
sum_up(SketchLanes *numbers, uint16_t start)
{
	SketchLanes zeros = {0};
	SketchLanes carry = zeros + start;

#pragma GCC unroll 4
	for (size_t i = 0; i < SKETCH_NARROW_VECTORS; i++)
	{
		SketchLanes sums = numbers[i];

		sums += SHUFFLE(zeros, sums, 7, 8, 9, 10, 11, 12, 13, 14);
		sums += SHUFFLE(zeros, sums, 6, 7, 8, 9, 10, 11, 12, 13);
		sums += SHUFFLE(zeros, sums, 4, 5, 6, 7, 8, 9, 10, 11);
		numbers[i] = sums += carry;
		carry = SHUFFLE(sums, sums, 7, 7, 7, 7, 7, 7, 7, 7);
	}
}

/* A block whose unary parts have been found, but not yet joined to its low parts. */
typedef struct Parts
{
	SketchBlockReader lows;
	int k;
	SketchUnaryEnds ends;
} Parts;

SKETCH_INLINED bool
find_parts(SketchBlockReader *reader, int most_k, Parts *parts)
{
	parts->k = sketch_block_take_parameter(reader);
	parts->lows = *reader;
	if (parts->k < 0)
	{
		/* Zeros have the ends that they would have as unary codes. */
		parts->ends.after[0] = 0;
		for (uint8_t i = 1; i <= SKETCH_BLOCK_LENGTH; i++)
			parts->ends.after[i] = i;
		return true;
	}
	reader->bit += SKETCH_BLOCK_LENGTH * (size_t) parts->k;
	return parts->k <= most_k &&
		   sketch_block_take_unaries(reader, SKETCH_BLOCK_LENGTH, &parts->ends);
}

SKETCH_INLINED void
read_numbers(const Parts *parts, SketchNarrowNumbers *restrict numbers)
{
	for (size_t i = 0; i < SKETCH_BLOCK_LENGTH; i++)
		numbers->each[i] = sketch_unary_at(&parts->ends, i);
	if (parts->k > 0)
		join_parts(parts->lows, numbers->vectors, parts->k);
}

SKETCH_INLINED void
read_units(const Parts *gaps, SketchNarrowNumbers *restrict units)
{
	/* Without low parts, a code takes a bit for each unit, so it ends at the sum. */
	if (gaps->k <= 0)
	{
		for (size_t i = 0; i < SKETCH_BLOCK_LENGTH; i++)
			units->each[i] = gaps->ends.after[i + 1];
		return;
	}
	read_numbers(gaps, units);
#pragma GCC unroll 4
	for (size_t i = 0; i < SKETCH_NARROW_VECTORS; i++)
		units->vectors[i] += 1;
	sum_up(units->vectors, 0);
}

/* Returns false if a count falls to 0 or below. */
SKETCH_INLINED bool
undo_differences(SketchLanes *counts, uint16_t previous)
{
#pragma GCC unroll 4
	for (size_t i = 0; i < SKETCH_NARROW_VECTORS; i++)
		counts[i] = counts[i] >> 1 ^ -(counts[i] & 1);
	sum_up(counts, previous);

	TwoWords signs =
		(TwoWords) (((counts[0] - 1) | (counts[1] - 1) | (counts[2] - 1) | (counts[3] - 1)) >> 15);

	return (signs[0] | signs[1]) == 0;
}

SKETCH_INLINED uint32_t
sum_of(const SketchLanes *counts)
{
	TwoWords fours = (TwoWords) (counts[0] + counts[1] + counts[2] + counts[3]);
	TwoWords eights =
		(fours & UINT64_C(0x0000FFFF0000FFFF)) + (fours >> 16 & UINT64_C(0x0000FFFF0000FFFF));
	uint64_t halves = eights[0] + eights[1];

	return (uint32_t) (halves + (halves >> 32));
}

SKETCH_VECTORIZED bool
sketch_narrow_take(SketchBlockReader *reader, uint64_t previous_count,
				   SketchNarrowBlock *restrict block)
{
	SketchBlockReader ahead = *reader;
	Parts gaps;
	Parts counts;

	/*
	 * Both are found before either is read, since a vector must wait for the
	 * stores of its bytes.
	 */
	if (previous_count > MOST_PREVIOUS_COUNT || !find_parts(&ahead, MOST_GAP_K, &gaps))
		return false;

	bool are_differences = sketch_block_take_bit(&ahead);

	if (!find_parts(&ahead, MOST_COUNT_K, &counts))
		return false;
	read_units(&gaps, &block->units);
	read_numbers(&counts, &block->counts);
	if (!are_differences)
#pragma GCC unroll 4
		for (size_t i = 0; i < SKETCH_NARROW_VECTORS; i++)
			block->counts.vectors[i] += 1;
	else if (!undo_differences(block->counts.vectors, (uint16_t) previous_count))
		return false;
	block->values = sum_of(block->counts.vectors);
	*reader = ahead;
	return true;
}
