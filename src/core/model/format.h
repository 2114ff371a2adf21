/*
 * format.h
 *	  The formats of other systems.  A caller names the format; none is guessed.
 */
#ifndef SKETCH_CORE_FORMAT_H
#define SKETCH_CORE_FORMAT_H

#include "core/model/sketch.h"

typedef struct SketchFormat
{
	const char *system;	  /* as messages name it */
	const char *importer; /* the SQL function that reads it; NULL if the cast from bytea does */
	const SketchType *variant; /* the table that holds its sketches */

	/*
	 * Checks the system's bytes in full, and gives an empty sketch their contents, and
	 * their size if they state one.  Returns SKETCH_WRONG_TYPE for another kind of thing.
	 */
	SketchStatus (*read)(const uint8_t *bytes, size_t length, Sketch *sketch);

	/* Appends the system's bytes for a sketch that has a size of the variant. */
	void (*write)(const Sketch *sketch, SketchBuffer *out);

	/* Why read() fails, and, for SKETCH_KIND_REFUSED, how to build a sketch that can be written. */
	SketchWording wording[SKETCH_STATUS_COUNT];
} SketchFormat;

/* Appends our value for another system's bytes.  size may be SKETCH_UNSIZED; see read. */
extern SketchStatus sketch_import(const SketchFormat *format, const uint8_t *bytes, size_t length,
								  SketchSize size, SketchBuffer *out);

/*
 * Appends another system's bytes for a whole value.  Returns SKETCH_KIND_REFUSED
 * unless the value is of the format's variant, or is empty.
 */
extern SketchStatus sketch_export(const SketchFormat *format, const SketchValue *value,
								  SketchBuffer *out);

/*
 * The one of a type's formats in which bytes are a whole, valid sketch; or NULL.
 * For errors only.
 */
extern const SketchFormat *sketch_format_of(const SketchType *type, const uint8_t *bytes,
											size_t length);

#endif /* SKETCH_CORE_FORMAT_H */
