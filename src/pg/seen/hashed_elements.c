/*
 * hashed_elements.c
 *	  Hashes every element of an array.
 */
#include "pg/seen/hashed_elements.h"

#include "miscadmin.h"
#include "utils/array.h"
#include "utils/lsyscache.h"

SketchHashedElements
sketch_hash_elements(FunctionCallInfo fcinfo, int argno, Datum array, const SketchType *type)
{
	SketchKeyer *keyer = &sketch_site(fcinfo)->keyer;
	ArrayType *flat = DatumGetArrayTypeP(array);
	SketchHashedElements elements = {.type = ARR_ELEMTYPE(flat)};
	bool *nulls;
	int count;

	if (keyer->type == InvalidOid)
		sketch_keyer_resolve_argument(keyer, fcinfo, argno, true, NULL);
	get_typlenbyvalalign(elements.type, &elements.length, &elements.by_value, &elements.alignment);
	deconstruct_array(flat, elements.type, elements.length, elements.by_value, elements.alignment,
					  &elements.datums, &nulls, &count);
	elements.hashes = sketch_alloc(count * sizeof(uint64_t));
	for (int i = 0; i < count; i++)
	{
		SketchKey key;

		CHECK_FOR_INTERRUPTS();
		if (nulls[i])
			continue;
		sketch_key_make(keyer, elements.datums[i], &key);
		if (elements.count > 0 && key.kind != elements.kind)
			sketch_fail_kinds(type, elements.kind, key.kind);
		elements.kind = key.kind;
		elements.hashes[elements.count] = key.hash;
		elements.datums[elements.count++] = elements.datums[i];
	}
	return elements;
}
