/*
 * canonical.h
 *	  The canonical bytes of a scalar key: what is hashed, and what topk keeps.
 *
 *	number		a whole number within 64 bits: those 8 bytes.  Any other: 8 zero
 *				bytes, then its decimal text without trailing zeros.
 *	float		the 8 bytes of the double, with one zero and one NaN
 *	text		UTF-8
 *	bool		1 byte
 *	date		8 bytes: days from 2000-01-01
 *	time		8 bytes: microseconds from midnight
 *	timestamp	8 bytes: microseconds from 2000-01-01; timestamptz likewise, in UTC
 *	interval	8 bytes of days, at 30 a month; then 8 of microseconds within a day
 *	inet		1 byte of prefix length, then the 4 or 16 of the address
 *	bytea, uuid, macaddr: their bytes
 */
#ifndef SKETCH_CORE_CANONICAL_H
#define SKETCH_CORE_CANONICAL_H

#include <math.h>
#include <string.h>

#include "core/model/kind.h"

#define SKETCH_DECIMAL_PREFIX 8
#define SKETCH_CANONICAL_NAN UINT64_C(0x7FF8000000000000)
#define SKETCH_USECS_PER_DAY INT64_C(86400000000)

/* The bits of a double, the same for both zeros and for every NaN. */
static inline uint64_t
sketch_canonical_float(double value)
{
	uint64_t bits;

	if (isnan(value))
		return SKETCH_CANONICAL_NAN;
	memcpy(&bits, &value, sizeof(bits));
	return value == 0 ? 0 : bits;
}

/* Whether the keys of a kind have 8 bytes, decimals apart. */
static inline bool
sketch_canonical_is_word_sized(SketchKind kind)
{
	return kind == SKETCH_NUMBER || kind == SKETCH_FLOAT || kind == SKETCH_DATE ||
		   kind == SKETCH_TIME || kind == SKETCH_TIMESTAMP || kind == SKETCH_TIMESTAMPTZ;
}

/* Whether some key of a printable kind has these bytes. */
extern bool sketch_canonical_is_valid(SketchKind kind, const uint8_t *bytes, size_t length);

#endif /* SKETCH_CORE_CANONICAL_H */
