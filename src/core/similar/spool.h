/*
 * spool.h
 *	  Bytes that are written once and then read, and that move to a file if they outgrow a buffer.
 */
#ifndef SKETCH_CORE_SPOOL_H
#define SKETCH_CORE_SPOOL_H

#include "core/base/host.h"

/* The host's temporary files.  As in SketchHost, a callback that cannot go on does not return. */
typedef struct SketchFiles
{
	void *(*create)(void);
	void (*write)(void *file, uint64_t offset, const uint8_t *bytes, size_t length);
	void (*read)(void *file, uint64_t offset, uint8_t *bytes, size_t length);
	void (*close)(void *file);
} SketchFiles;

typedef struct SketchSpool
{
	const SketchFiles *files;
	void *file;		/* NULL while the buffer holds everything */
	uint64_t filed; /* the bytes in the file */

	/* The buffer holds the spool's bytes from start on: its last ones, until reading begins. */
	uint8_t *buffer;
	uint64_t start;
	size_t length;
	size_t capacity;
	size_t memory; /* the most capacity, unless one record is longer */
} SketchSpool;

/* The memory to give each of count spools, so that all take at most total, or a little each. */
extern size_t sketch_spool_share(size_t total, size_t count);

/* Starts an empty spool.  It allocates its buffer now, and later only resizes it. */
extern void sketch_spool_open(SketchSpool *spool, const SketchFiles *files, size_t memory);

/* Frees the buffer and the file.  Does nothing to a spool that is all zeros, and leaves one. */
extern void sketch_spool_close(SketchSpool *spool);

/* The slow paths of the two functions below. */
extern void sketch_spool_make_room(SketchSpool *spool, size_t length);
extern void sketch_spool_fetch(SketchSpool *spool, uint64_t offset, size_t length);

static inline uint64_t
sketch_spool_bytes(const SketchSpool *spool)
{
	return SKETCH_MAX(spool->filed, spool->start + spool->length);
}

/*
 * Adds a record for the caller to fill, before any is read.  The pointer lasts
 * until the next call.
 */
static inline void *
sketch_spool_extend(SketchSpool *spool, size_t length)
{
	if (spool->capacity - spool->length < length)
		sketch_spool_make_room(spool, length);
	spool->length += length;
	return spool->buffer + spool->length - length;
}

static inline void
sketch_spool_put_word(SketchSpool *spool, uint32_t word)
{
	*(uint32_t *) sketch_spool_extend(spool, sizeof(word)) = word;
}

/* The bytes at an offset if the buffer holds them, or else NULL. */
static inline const void *
sketch_spool_peek(const SketchSpool *spool, uint64_t offset, size_t length)
{
	if (offset < spool->start || offset + length > spool->start + spool->length)
		return NULL;
	return spool->buffer + (offset - spool->start);
}

/*
 * Reads bytes that were written, fastest at rising offsets.  The pointer lasts
 * until the next call.
 */
static inline const void *
sketch_spool_at(SketchSpool *spool, uint64_t offset, size_t length)
{
	if (sketch_spool_peek(spool, offset, length) == NULL)
		sketch_spool_fetch(spool, offset, length);
	return spool->buffer + (offset - spool->start);
}

/* Copies all its bytes to memory, and closes it. */
extern void sketch_spool_drain(SketchSpool *spool, void *bytes);

#endif /* SKETCH_CORE_SPOOL_H */
