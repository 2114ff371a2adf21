/*
 * io.c
 *	  Text and binary I/O, and the cast from bytea.
 *
 * The text form is bytea's hex form, whatever bytea_output says.  Sending and
 * comparing need no code here: they are bytea's own functions.
 */
#include "pg/generic/io.h"

#include "libpq/pqformat.h"
#include "mb/pg_wchar.h"
#include "utils/builtins.h"

#include "core/base/hex.h"
#include "pg/base/hex.h"
#include "pg/generic/datum.h"
#include "pg/generic/foreign.h"
#include "pg/generic/typmod.h"

#define QUOTED_INPUT_BYTES 40

void
sketch_refuse_syntax(const SketchType *type, const char *input, const char *detail,
					 const char *hint, Node *escontext)
{
	int quoted = pg_mbcliplen(input, (int) strlen(input), QUOTED_INPUT_BYTES);

	errsave(escontext, errcode(ERRCODE_INVALID_TEXT_REPRESENTATION),
			errmsg("invalid input syntax for type %s: \"%.*s%s\"", type->name, quoted, input,
				   input[quoted] != '\0' ? "..." : ""),
			errdetail("%s", detail), hint != NULL ? errhint("%s", hint) : 0);
}

bytea *
sketch_parse_hex(const SketchType *type, const char *input, const char *digits, Node *escontext)
{
	size_t count = strlen(digits);
	bytea *bytes = palloc(VARHDRSZ + count / 2);
	size_t taken = sketch_hex_decode(digits, count - count % 2, (uint8_t *) VARDATA(bytes));

	SET_VARSIZE(bytes, VARHDRSZ + count / 2);
	if (taken == count)
		return bytes;
	sketch_refuse_syntax(
		type, input,
		isxdigit((unsigned char) digits[taken])
			? "It has an odd number of hex digits."
			: psprintf("Character %zu is not a hex digit.", (size_t) (digits - input) + taken + 1),
		NULL, escontext);
	return NULL;
}

/* Replaces input that is in the type's io_format with ours. */
static SketchStatus
convert_input(const SketchType *type, bytea **input)
{
	SketchBuffer converted = {0};

	sketch_buffer_extend(&converted, VARHDRSZ);
	SKETCH_TRY(sketch_import(type->io_format, sketch_varlena_bytes(*input),
							 VARSIZE_ANY_EXHDR(*input), SKETCH_UNSIZED, &converted));
	*input = (bytea *) DatumGetPointer(sketch_buffer_datum(&converted));
	return SKETCH_OK;
}

/*
 * Validates the input in full, and perhaps converts it.  Returns false if
 * escontext took an error.
 */
static bool
check_input(const SketchType *type, bytea **input, int sqlstate, Node *escontext)
{
	const uint8_t *bytes = sketch_varlena_bytes(*input);
	size_t length = VARSIZE_ANY_EXHDR(*input);
	SketchStatus status = sketch_validate(type, bytes, length);
	SketchWording why = {0};

	if (status == SKETCH_WRONG_TYPE && type->io_format != NULL)
	{
		status = convert_input(type, input);
		why = type->io_format->wording[status];
	}
	if (status == SKETCH_OK)
		return true;
	if (status == SKETCH_WRONG_TYPE || status == SKETCH_NEWER_FORMAT)
		why = sketch_foreign_wording(bytes, length);
	if (why.detail != NULL)
		sketch_refuse_bytes(type->name, status, why, sqlstate, escontext);
	else
		sketch_refuse_input(status, type, sqlstate, escontext);
	return false;
}

/* COPY applies no cast, so input functions must see to the type modifier themselves. */
static Datum
accept_input(FunctionCallInfo fcinfo, const SketchType *type, bytea *input, int sqlstate)
{
	if (!check_input(type, &input, sqlstate, fcinfo->context))
		PG_RETURN_NULL();

	Datum datum = PointerGetDatum(input);

	if (PG_NARGS() < 3 || sketch_apply_typmod(&datum, type, PG_GETARG_INT32(2), fcinfo->context))
		return datum;
	PG_RETURN_NULL();
}

/* SQL takes the literal in "sketch || 'key'" or in "sketch % 'text'" for another sketch. */
static const char *
literal_hint(const SketchType *type)
{
	const char *key_hint = "To add a key with ||, give it a type, as in 'key'::text.";

	if ((type->classes & SKETCH_SHINGLE_CLASSES) == 0)
		return key_hint;
	return psprintf("To make the %s of a document, use %s_text(). %s", type->name, type->name,
					key_hint);
}

Datum
sketch_call_in(FunctionCallInfo fcinfo, const SketchType *type)
{
	const char *input = PG_GETARG_CSTRING(0);

	if (strncmp(input, "\\x", 2) != 0)
	{
		SketchWording why = sketch_foreign_wording((const uint8_t *) input, strlen(input));

		if (why.detail == NULL)
			why = (SketchWording){"A sketch is written as \\x and hex digits.", literal_hint(type)};
		sketch_refuse_syntax(type, input, why.detail, why.hint, fcinfo->context);
		PG_RETURN_NULL();
	}

	bytea *bytes = sketch_parse_hex(type, input, input + 2, fcinfo->context);

	if (bytes == NULL)
		PG_RETURN_NULL();
	return accept_input(fcinfo, type, bytes, ERRCODE_INVALID_TEXT_REPRESENTATION);
}

Datum
sketch_call_recv(FunctionCallInfo fcinfo, const SketchType *type)
{
	bytea *bytes = DatumGetByteaPP(DirectFunctionCall1(bytearecv, PG_GETARG_DATUM(0)));

	return accept_input(fcinfo, type, bytes, ERRCODE_INVALID_BINARY_REPRESENTATION);
}

Datum
sketch_call_from_bytea(FunctionCallInfo fcinfo, const SketchType *type)
{
	return accept_input(fcinfo, type, PG_GETARG_BYTEA_PP(0), ERRCODE_INVALID_BINARY_REPRESENTATION);
}

/* Looks at nothing, so that even a damaged value can be dumped. */
PG_FUNCTION_INFO_V1(sketch_sql_out);
Datum
sketch_sql_out(PG_FUNCTION_ARGS)
{
	const bytea *bytes = PG_GETARG_BYTEA_PP(0);

	PG_RETURN_CSTRING(
		sketch_print_hex("\\x", sketch_varlena_bytes(bytes), VARSIZE_ANY_EXHDR(bytes)));
}
