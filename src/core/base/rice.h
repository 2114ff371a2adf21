/*
 * rice.h
 *	  Rice codes: small numbers in few bits.
 *
 * With parameter k, a number is (number >> k) zeros, a one, and its k low
 * bits.  Bits fill each byte from its lowest.  At k = 2, 9 is 0 0 1 1 0.
 */
#ifndef SKETCH_CORE_RICE_H
#define SKETCH_CORE_RICE_H

#include "core/base/bytes.h"

/* The parameter for the gaps between count positions, at least 1, out of range. */
static inline int
sketch_rice_parameter(uint32_t count, uint32_t range)
{
	return sketch_bit_length((range - count) / count) - 1;
}

/* Writes whole words: the caller reserves 8 bytes more than the codes take. */
typedef struct SketchRiceWriter
{
	uint8_t *at;
	uint64_t pending;
	int pending_bits;
} SketchRiceWriter;

static inline void
sketch_rice_put_bits(SketchRiceWriter *writer, uint64_t bits, int count)
{
	writer->pending |= bits << writer->pending_bits;
	writer->pending_bits += count;
	sketch_store(writer->at, 8, writer->pending);
	writer->at += writer->pending_bits >> 3;
	writer->pending >>= writer->pending_bits & ~7;
	writer->pending_bits &= 7;
}

/* k is at most 26, so that a step never passes 56 bits. */
static inline void
sketch_rice_put(SketchRiceWriter *writer, uint32_t number, int k)
{
	uint32_t zeros = number >> k;
	uint64_t low = number & ((1U << k) - 1);

	for (; zeros > 24; zeros -= 24)
		sketch_rice_put_bits(writer, 0, 24);
	sketch_rice_put_bits(writer, (low << 1 | 1) << zeros, (int) zeros + 1 + k);
}

/* Just past the last byte written, which is padded with zeros. */
static inline uint8_t *
sketch_rice_end(const SketchRiceWriter *writer)
{
	return writer->at + (writer->pending_bits > 0);
}

/* Never reads outside its bytes.  Past them, it gives numbers of 2^32 or more. */
typedef struct SketchRiceReader
{
	const uint8_t *bytes;
	size_t length;
	size_t bit;
} SketchRiceReader;

#define SKETCH_RICE_PEEKED_BITS 57

/* The next SKETCH_RICE_PEEKED_BITS bits at least. */
static inline uint64_t
sketch_rice_peek(const SketchRiceReader *reader)
{
	size_t byte = reader->bit / 8;
	size_t last_word = reader->length - 8;

	if (byte + 8 <= reader->length)
		return sketch_load(reader->bytes + byte, 8) >> (reader->bit % 8);
	if (byte >= reader->length)
		return 0;
	if (reader->length >= 8)
		return sketch_load(reader->bytes + last_word, 8) >> (reader->bit - 8 * last_word);
	return sketch_load_narrow(reader->bytes, reader->length) >> reader->bit;
}

static inline uint64_t
sketch_rice_take(SketchRiceReader *reader, int k)
{
	uint64_t skipped = 0;
	uint64_t window = sketch_rice_peek(reader);

	while ((window & 0xFFFFFF) == 0)
	{
		skipped += 24;
		reader->bit += 24;
		if (reader->bit >= 8 * reader->length || skipped > UINT32_MAX)
			return (uint64_t) 1 << 32;
		window = sketch_rice_peek(reader);
	}

	int zeros = __builtin_ctzll(window);

	reader->bit += (size_t) zeros + 1 + k;
	return (skipped + zeros) << k | ((window >> (zeros + 1)) & ((1U << k) - 1));
}

/*
 * As four calls of sketch_rice_take(), whose parameters alternate between these
 * two.  Each code starts where the last one ended, so its load would wait for the
 * code before.  Here short codes share one load, and its checks.
 */
static inline void
sketch_rice_take_four(SketchRiceReader *reader, int even_k, int odd_k, uint64_t *numbers)
{
	uint64_t window = sketch_rice_peek(reader);
	size_t bits = 4 + 2 * (size_t) (even_k + odd_k);

#pragma GCC unroll 4
	for (int i = 0; i < 4; i++)
	{
		int k = i % 2 == 0 ? even_k : odd_k;

		/* The top bit stops the count if the window has run out. */
		uint64_t zeros = (uint64_t) __builtin_ctzll(window | UINT64_C(1) << 63);

		window = window >> zeros >> 1;
		numbers[i] = zeros << k | (window & ((UINT64_C(1) << k) - 1));
		window >>= k;
		bits += zeros;
	}
	if (__builtin_expect(bits <= SKETCH_RICE_PEEKED_BITS, true))
	{
		reader->bit += bits;
		return;
	}

	/* These codes were too long for one window, so read them again singly. */
#pragma GCC unroll 4
	for (int i = 0; i < 4; i++)
		numbers[i] = sketch_rice_take(reader, i % 2 == 0 ? even_k : odd_k);
}

/* The bytes read so far: more than length if the last code was cut short. */
static inline size_t
sketch_rice_consumed(const SketchRiceReader *reader)
{
	return (reader->bit + 7) / 8;
}

#endif /* SKETCH_CORE_RICE_H */
