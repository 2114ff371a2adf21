/*
 * fuzz.h
 *	  The fuzz targets.
 */
#ifndef SKETCH_TEST_FUZZ_H
#define SKETCH_TEST_FUZZ_H

#include "model/exchange.h"

/* The input is the length of one value in 2 bytes, that value, and another. */
extern void fuzz_values(const uint8_t *input, size_t length);

/* Appends such an input: of these two values, or of two valid ones of a type. */
extern void append_values(SketchValue a, SketchValue b, SketchBuffer *input);
extern void make_values(const SketchType *type, SketchBuffer *input);

extern void fuzz_hex(const uint8_t *input, size_t length);

/* The input is a byte for the size and unit of a shingle, and a text. */
extern void fuzz_shingles(const uint8_t *input, size_t length);

/* The same for the format of postgresql-hll, and a maker of two classic hlls for fuzz_values(). */
extern void fuzz_postgresql_hll(const uint8_t *input, size_t length);
extern void make_postgresql_hll(SketchBuffer *input);
extern void make_classic_values(SketchBuffer *input);

/* The same for a format of DataSketches or Redis. */
extern void fuzz_exchanged(const Exchanged *system, const uint8_t *input, size_t length);
extern void make_exchanged(const Exchanged *system, SketchBuffer *input);
extern void make_exchanged_values(const Exchanged *system, SketchBuffer *input);

/*
 * A maker of two frequencies, filters of shingles or weighted fingerprints: cms,
 * bloom or simhash.
 */
extern void make_corpus_values(const SketchType *type, SketchBuffer *input);

/* A maker of two thetas that have ceilings. */
extern void make_theta_results(SketchBuffer *input);

/* The input is a block of a seen-set, whose checksum is put right first. */
extern void fuzz_seen_block(const uint8_t *input, size_t length);
extern void make_seen_block(SketchBuffer *input);

#endif /* SKETCH_TEST_FUZZ_H */
