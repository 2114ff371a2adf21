/*
 * texts.h
 *	  Awkward texts, and the slow and obvious way to cut them into words and shingles.
 */
#ifndef SKETCH_TEST_TEXTS_H
#define SKETCH_TEST_TEXTS_H

#include "support.h"

extern void append_character(SketchBuffer *text, int32_t character);
extern void append_random_text(SketchBuffer *text, size_t characters);

/* Expects sketch_normalize() to agree with utf8proc's NFKC_Casefold of the whole text. */
extern void expect_reference_words(const uint8_t *text, size_t length);

/* Expects the shingler to agree with cutting out and hashing each shingle afresh. */
extern void expect_reference_shingles(const SketchBuffer *words, SketchKind kind);

#endif /* SKETCH_TEST_TEXTS_H */
