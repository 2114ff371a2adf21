/*
 * texts.h
 *	  Awkward texts, and the slow and obvious way to cut them into words and shingles.
 */
#ifndef SKETCH_TEST_TEXTS_H
#define SKETCH_TEST_TEXTS_H

#include "harness/support.h"

#define JOINER 0x200D

extern const SketchClass all_units[4];

/* Append one character in UTF-8, and at least that many characters from a mixture of scripts. */
extern void append_character(SketchBuffer *text, int32_t character);
extern void append_random_text(SketchBuffer *text, size_t characters);

/* Whether sketch_normalize() gives these words. */
extern bool cuts_into(SketchClass unit, const char *text, const char *expected);

/* A SketchFingerprintSink that appends to a SketchBuffer. */
extern void append_fingerprint(void *buffer, uint64_t fingerprint);

/* Expects sketch_normalize() to agree with cutting utf8proc's NFKC_Casefold of the whole text. */
extern void expect_reference_words(const uint8_t *text, size_t length, SketchClass unit);

/* Expects the shingler to agree with cutting out and hashing each shingle afresh. */
extern void expect_reference_shingles(const SketchBuffer *words, SketchKind kind);

/* Expects sketch_winnow() to agree with searching each window afresh. */
extern void expect_reference_winnowing(const SketchBuffer *words, SketchKind kind, size_t span);

/*
 * Expects the shingles whose hashes are at most limit to cover whole characters,
 * in spans that lie apart.
 */
extern void expect_whole_characters_covered(const uint8_t *text, size_t length, SketchKind kind,
											uint64_t limit);

/* In properties_names.c. */
extern void claim_names(void);

#endif /* SKETCH_TEST_TEXTS_H */
