/*
 * hashed_elements.h
 *	  The elements of an array argument, with their hashes.
 */
#ifndef SKETCH_PG_SEEN_HASHED_ELEMENTS_H
#define SKETCH_PG_SEEN_HASHED_ELEMENTS_H

#include "pg/generic/call.h"

/* The elements that are not NULL, in storage order, in the current memory context. */
typedef struct SketchHashedElements
{
	int count;
	Datum *datums;
	uint64_t *hashes;
	SketchKind kind; /* SKETCH_NO_KIND if there are none */

	/* How they are stored. */
	Oid type;
	int16 length;
	bool by_value;
	char alignment;
} SketchHashedElements;

/* array is the value of that argument.  An error for mixed kinds names the type of sketch. */
extern SketchHashedElements sketch_hash_elements(FunctionCallInfo fcinfo, int argno, Datum array,
												 const SketchType *type);

#endif /* SKETCH_PG_SEEN_HASHED_ELEMENTS_H */
