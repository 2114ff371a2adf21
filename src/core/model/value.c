/*
 * value.c
 *	  Checks the header that every value starts with.
 */
#include "core/model/value.h"

SketchStatus
sketch_value_open(SketchValue *value, const SketchType *type, const uint8_t *bytes, size_t length)
{
	if (length >= 1 && bytes[0] != type->tag)
		return SKETCH_WRONG_TYPE;
	if (length >= 2 && bytes[1] > SKETCH_FORMAT_VERSION)
		return SKETCH_NEWER_FORMAT;
	if (length < SKETCH_HEADER_BYTES || length > SKETCH_MAX_BYTES)
		return SKETCH_BAD_LENGTH;

	*value = (SketchValue){.type = type,
						   .version = bytes[1],
						   .kind = (SketchKind) sketch_load(bytes + 2, 4),
						   .size = (SketchSize) sketch_load(bytes + 6, 4),
						   .length = length - SKETCH_HEADER_BYTES,
						   .body = bytes + SKETCH_HEADER_BYTES};

	bool empty = sketch_value_is_empty(value);

	if (empty && type->never_empty)
		return SKETCH_BAD_HEADER;
	if (!empty &&
		!sketch_kind_is_valid(value->kind, sketch_type_for_size(type, value->size)->classes))
		return SKETCH_BAD_HEADER;
	if (!(empty && value->size == SKETCH_UNSIZED) && !sketch_size_is_valid(type, value->size))
		return SKETCH_BAD_HEADER;
	if (value->version < sketch_lowest_version(type, value->kind, value->size, NULL))
		return SKETCH_BAD_HEADER;
	return empty == (value->length == 0) ? SKETCH_OK : SKETCH_BAD_LENGTH;
}
