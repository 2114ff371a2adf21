/*
 * foreign.c
 *	  The first bytes by which the sketches of DataSketches and Redis are known.
 */
#include "core/model/foreign.h"

#include "core/base/hex.h"

/* The bytes that are looked at. */
#define START_BYTES 12

#define NO_IMPORT "Only HLL and compact theta sketches can be imported."
#define COMPACT_IT "Call compact() on it before it is serialized."

/* An image of DataSketches has its serial version in byte 1, and its family in byte 2. */
#define MAX_SERIAL_VERSION 4
#define FAMILY_THETA 3
#define FAMILY_HLL 7

static const SketchForeign families[] = {
	[1] = {"an Alpha theta sketch of DataSketches", NULL, COMPACT_IT},
	[2] = {"an updatable theta sketch of DataSketches", NULL, COMPACT_IT},
	[FAMILY_THETA] = {"a theta sketch of DataSketches", "theta_from_datasketches"},
	[4] = {"a theta union of DataSketches", NULL, "Serialize its getResult() instead."},
	[FAMILY_HLL] = {"an HLL sketch of DataSketches", "hll_from_datasketches"},
	[8] = {"a quantiles sketch of DataSketches", NULL, NO_IMPORT},
	[9] = {"a tuple sketch of DataSketches", NULL, NO_IMPORT},
	[10] = {"a frequent items sketch of DataSketches", NULL, NO_IMPORT},
	[15] = {"a KLL sketch of DataSketches", NULL, NO_IMPORT},
	[16] = {"a CPC sketch of DataSketches", NULL, NO_IMPORT},
	[17] = {"a REQ sketch of DataSketches", NULL, NO_IMPORT},
	[18] = {"a count-min sketch of DataSketches", NULL, NO_IMPORT},
	[20] = {"a t-digest of DataSketches", NULL, NO_IMPORT},
	[21] = {"a Bloom filter of DataSketches", NULL, NO_IMPORT}};

static SketchForeign
recognise_start(const uint8_t *bytes, size_t length)
{
	if (length < 8)
		return (SketchForeign){0};
	if (memcmp(bytes, "HYLL", 4) == 0)
		return (SketchForeign){"a HyperLogLog of Redis", "hll_from_redis"};

	/* DUMP puts a type of 0 and one or two lengths before the string. */
	for (size_t at = 2; bytes[0] == 0 && at + 4 <= SKETCH_MIN(length, START_BYTES); at++)
		if (memcmp(bytes + at, "HYLL", 4) == 0)
			return (SketchForeign){"what Redis's DUMP gives for a HyperLogLog", NULL,
								   "Fetch it with GET, and pass that to hll_from_redis()."};

	/*
	 * Byte 0 is the length of the header.  Theta uses its top bits too, but 64 to
	 * 127 are our tags.
	 */
	if (bytes[0] % 64 >= 1 && bytes[0] % 64 <= 10 &&
		(bytes[0] < 64 || (bytes[0] >= 128 && bytes[2] <= 4)) && bytes[1] >= 1 &&
		bytes[1] <= MAX_SERIAL_VERSION && bytes[2] < sizeof(families) / sizeof(families[0]))
		return families[bytes[2]];
	return (SketchForeign){0};
}

/* Decodes up to START_BYTES bytes, and returns how many. */
static size_t
decode_base64(const uint8_t *text, size_t length, uint8_t *bytes)
{
	static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
	uint32_t pending = 0;
	size_t count = 0;

	for (size_t i = 0; i < length && count < START_BYTES; i++)
	{
		const char *digit = memchr(digits, text[i], sizeof(digits) - 1);

		if (digit == NULL)
			break;
		pending = pending << 6 | (uint32_t) (digit - digits);
		if (i % 4 > 0)
			bytes[count++] = (uint8_t) (pending >> (6 - 2 * (i % 4)));
	}
	return count;
}

static size_t
decode_hex(const uint8_t *text, size_t length, uint8_t *bytes)
{
	return sketch_hex_decode((const char *) text, SKETCH_MIN(length / 2, START_BYTES) * 2, bytes) /
		   2;
}

static SketchForeign
spelled_in(const char *encoding, const uint8_t *bytes, size_t length)
{
	SketchForeign foreign = recognise_start(bytes, length);

	foreign.encoding = foreign.what != NULL ? encoding : NULL;
	return foreign;
}

SketchForeign
sketch_recognise(const uint8_t *bytes, size_t length)
{
	SketchForeign foreign = recognise_start(bytes, length);
	uint8_t start[START_BYTES];

	if (foreign.what == NULL)
		foreign = spelled_in("hex", start, decode_hex(bytes, length, start));
	if (foreign.what == NULL)
		foreign = spelled_in("base64", start, decode_base64(bytes, length, start));
	return foreign;
}
