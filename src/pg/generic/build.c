/*
 * build.c
 *	  _empty, _add, _add_array and _union, for any type.
 */
#include "pg/generic/build.h"

#include "miscadmin.h"
#include "nodes/nodes.h"
#include "utils/array.h"
#include "utils/lsyscache.h"

#include "core/base/hex.h"
#include "core/model/format.h"
#include "pg/generic/call.h"

bool
sketch_all_arguments_are_null(FunctionCallInfo fcinfo)
{
	for (int i = 0; i < PG_NARGS(); i++)
		if (!PG_ARGISNULL(i))
			return false;
	return true;
}

Datum
sketch_call_empty(FunctionCallInfo fcinfo, const SketchType *type)
{
	return sketch_datum(&(Sketch){.type = type, .size = sketch_size_arguments(fcinfo, 0, type)});
}

/* The result when there is nothing to add to this argument. */
static Datum
unchanged(FunctionCallInfo fcinfo, int argno, const SketchType *type)
{
	if (sketch_all_arguments_are_null(fcinfo))
		PG_RETURN_NULL();
	return PG_ARGISNULL(argno) ? sketch_datum(&(Sketch){.type = type}) : PG_GETARG_DATUM(argno);
}

/* The bytes of a bytea key, or those that a text key spells as a sketch is printed.  Else NULL. */
static const uint8_t *
bytes_of_key(const SketchKey *key, size_t *length)
{
	*length = key->length;
	if (key->kind == SKETCH_BYTEA)
		return key->bytes;
	if (key->kind != SKETCH_TEXT || key->length < 2 || key->length % 2 != 0 ||
		memcmp(key->bytes, "\\x", 2) != 0)
		return NULL;

	size_t digits = key->length - 2;
	uint8_t *bytes = palloc(digits / 2);

	*length = digits / 2;
	return sketch_hex_decode((const char *) key->bytes + 2, digits, bytes) == digits ? bytes : NULL;
}

/*
 * The expression shows an operator, unless
 * the planner is folding constants, which it does by a plain function call.  So
 * || has functions of its own for text and bytea, whose key is not polymorphic.
 */
bool
sketch_called_as_operator(FunctionCallInfo fcinfo)
{
	Oid *declared;
	int count;

	get_func_signature(fcinfo->flinfo->fn_oid, &declared, &count);
	return !IsPolymorphicType(declared[1]) ||
		   (fcinfo->flinfo->fn_expr != NULL && IsA(fcinfo->flinfo->fn_expr, OpExpr));
}

/* A driver binds a sketch as bytea or text, and || would then count all of it as one key. */
static void
refuse_sketch_as_key(FunctionCallInfo fcinfo, const Sketch *sketch, const SketchKey *key)
{
	const SketchType *type = sketch->type;
	size_t length;
	const uint8_t *bytes = bytes_of_key(key, &length);

	if (bytes == NULL)
		return;

	/*
	 * A short key can pass for another system's sketch, so those that have keys
	 * like it are spared.
	 */
	const SketchFormat *format =
		sketch->kind != key->kind ? sketch_format_of(type, bytes, length) : NULL;

	if ((format == NULL && sketch_validate(type, bytes, length) != SKETCH_OK) ||
		!sketch_called_as_operator(fcinfo))
		return;
	ereport(ERROR, errcode(ERRCODE_DATATYPE_MISMATCH),
			errmsg("right operand of || has type %s, but holds a value of type %s",
				   key->kind == SKETCH_BYTEA ? "bytea" : "text", type->name),
			errdetail("It would be added as one key."),
			errhint("To merge it, write %s. To add it as a key, use %s_add().",
					format != NULL && format->importer != NULL
						? psprintf("%s($1::bytea)", format->importer)
						: psprintf("a cast, as in $1::%s", type->name),
					type->name));
}

Datum
sketch_call_add(FunctionCallInfo fcinfo, const SketchType *type)
{
	/* The server takes an untyped NULL for text, which would be refused as a measure. */
	if (PG_ARGISNULL(1) && type->input == SKETCH_INPUT_MEASURE)
		return unchanged(fcinfo, 0, type);

	SketchKeyer *keyer = sketch_site_keyer(fcinfo, 1, type);
	int64 weight = sketch_weight_argument(fcinfo, 2, type);
	Sketch sketch = {.type = type};
	SketchKey key;

	if (PG_ARGISNULL(1) || weight == 0)
		return unchanged(fcinfo, 0, type);
	sketch_key_make(keyer, PG_GETARG_DATUM(1), &key);
	sketch_take_argument(&sketch, fcinfo, 0);
	refuse_sketch_as_key(fcinfo, &sketch, &key);
	sketch_take_key(&sketch, &key, weight);
	return sketch_finish(&sketch);
}

Datum
sketch_call_add_array(FunctionCallInfo fcinfo, const SketchType *type)
{
	SketchKeyer *keyer = &sketch_site(fcinfo)->keyer;
	Sketch sketch = {.type = type};
	Datum element;
	bool isnull;

	if (keyer->type == InvalidOid)
		sketch_keyer_resolve_argument(keyer, fcinfo, 1, true, type);
	if (PG_ARGISNULL(1))
		return unchanged(fcinfo, 0, type);

	ArrayIterator elements = array_create_iterator(PG_GETARG_ARRAYTYPE_P(1), 0, NULL);

	sketch_take_argument(&sketch, fcinfo, 0);
	while (array_iterate(elements, &element, &isnull))
	{
		SketchKey key;

		CHECK_FOR_INTERRUPTS();
		if (isnull)
			continue;
		sketch_key_make(keyer, element, &key);
		sketch_take_key(&sketch, &key, 1);
	}
	array_free_iterator(elements);
	return sketch_finish(&sketch);
}

Datum
sketch_call_union(FunctionCallInfo fcinfo, const SketchType *type)
{
	Sketch sketch = {.type = type};

	if (PG_ARGISNULL(0) || PG_ARGISNULL(1))
		return unchanged(fcinfo, PG_ARGISNULL(0) ? 1 : 0, type);
	sketch_take_argument(&sketch, fcinfo, 0);
	sketch_take_argument(&sketch, fcinfo, 1);
	return sketch_finish(&sketch);
}
