/*
 * hll_compat.c
 *	  The functions of sketch_hll_compat that make or describe a sketch.
 */
#include "pg/generic/call.h"

#include "access/htup_details.h"
#include "funcapi.h"
#include "miscadmin.h"
#include "utils/lsyscache.h"

#include "core/hll/classic/classic.h"
#include "core/hll/classic/format_postgresql_hll.h"
#include "core/hll/hll.h"
#include "pg/generic/aggregate.h"
#include "pg/generic/build.h"
#include "pg/generic/foreign.h"

#define PRINTED_REGISTERS_PER_LINE 32

SKETCH_BIND(sketch_sql_hll_classic_empty, sketch_call_empty, &sketch_classic_type);
SKETCH_BIND(sketch_sql_hll_classic_add_step, sketch_call_add_step, &sketch_classic_type);

/*
 * The first argument.  An empty sketch of another kind takes the classic size that
 * a hash would give it.
 */
static SketchValue
classic_argument(FunctionCallInfo fcinfo, SketchReads reads)
{
	SketchValue value = *sketch_value_argument(fcinfo, 0, &sketch_hll_type, reads);

	if (sketch_type_for_size(value.type, value.size) == &sketch_classic_type)
		return value;
	if (!sketch_value_is_empty(&value))
		sketch_refuse_export(&value, &sketch_classic_format);
	value.size = sketch_size_of_empty(value.type, &sketch_classic_type, value.size);
	return value;
}

static SketchClassicShape
shape_argument(FunctionCallInfo fcinfo)
{
	return sketch_classic_shape(classic_argument(fcinfo, SKETCH_READS_START).size);
}

PG_FUNCTION_INFO_V1(sketch_sql_hll_schema_version);
Datum
sketch_sql_hll_schema_version(PG_FUNCTION_ARGS)
{
	classic_argument(fcinfo, SKETCH_READS_START);
	PG_RETURN_INT32(SKETCH_CLASSIC_SCHEMA_VERSION);
}

PG_FUNCTION_INFO_V1(sketch_sql_hll_type);
Datum
sketch_sql_hll_type(PG_FUNCTION_ARGS)
{
	SketchValue value = classic_argument(fcinfo, SKETCH_READS_START);
	SketchHllCounts counts;

	sketch_check(sketch_hll_counts(&value, &counts), value.type);
	PG_RETURN_INT32(sketch_classic_form(sketch_classic_shape(value.size), &counts));
}

/* Every kind of hll has this parameter. */
PG_FUNCTION_INFO_V1(sketch_sql_hll_log2m);
Datum
sketch_sql_hll_log2m(PG_FUNCTION_ARGS)
{
	SketchSize size = sketch_value_argument(fcinfo, 0, &sketch_hll_type, SKETCH_READS_START)->size;
	double parameters[SKETCH_MAX_PARAMETERS];

	sketch_size_unpack(&sketch_hll_type,
					   size != SKETCH_UNSIZED ? size
											  : sketch_size_pack(&sketch_classic_type, NULL, 0),
					   parameters);
	PG_RETURN_INT32((int32) parameters[0]);
}

PG_FUNCTION_INFO_V1(sketch_sql_hll_regwidth);
Datum
sketch_sql_hll_regwidth(PG_FUNCTION_ARGS)
{
	PG_RETURN_INT32(shape_argument(fcinfo).regwidth);
}

PG_FUNCTION_INFO_V1(sketch_sql_hll_expthresh);
Datum
sketch_sql_hll_expthresh(PG_FUNCTION_ARGS)
{
	SketchClassicShape shape = shape_argument(fcinfo);
	Datum values[] = {Int64GetDatum(shape.expthresh),
					  Int64GetDatum(sketch_classic_list_limit(shape))};
	bool nulls[lengthof(values)] = {0};

	return HeapTupleGetDatum(heap_form_tuple(sketch_result_row(fcinfo), values, nulls));
}

PG_FUNCTION_INFO_V1(sketch_sql_hll_sparseon);
Datum
sketch_sql_hll_sparseon(PG_FUNCTION_ARGS)
{
	PG_RETURN_INT32(shape_argument(fcinfo).sparseon);
}

static char *
shape_text(SketchClassicShape shape)
{
	const char *effective = shape.expthresh == SKETCH_CLASSIC_AUTO
								? psprintf("(%u)", sketch_classic_list_limit(shape))
								: "";

	return psprintf("nregs=%zu, nbits=%d, expthresh=%d%s, sparseon=%d",
					sketch_classic_registers(shape), shape.regwidth, shape.expthresh, effective,
					shape.sparseon);
}

static void
print_hashes(const SketchValue *value, StringInfo text)
{
	Sketch sketch = {.type = value->type};
	uint32_t count;

	sketch_take_value(&sketch, value);

	const int64_t *hashes = sketch_classic_signed_list(sketch.state, &count);

	for (uint32_t i = 0; i < count; i++)
		appendStringInfo(text, "\n%u: %20lld ", i, (long long) hashes[i]);
}

static void
print_registers(const SketchValue *value, StringInfo text)
{
	size_t count = sketch_hll_register_count(value->size);
	uint8_t *registers = palloc(count);

	sketch_check(sketch_hll_registers(value, registers), value->type);
	for (size_t reg = 0; reg < count; reg++)
	{
		CHECK_FOR_INTERRUPTS();
		if (reg % PRINTED_REGISTERS_PER_LINE == 0)
			appendStringInfo(text, "\n%4zu: ", reg);
		appendStringInfo(text, "%2d ", registers[reg]);
	}
}

/* People's scripts may read this text, so it is laid out as postgresql-hll's is. */
PG_FUNCTION_INFO_V1(sketch_sql_hll_print);
Datum
sketch_sql_hll_print(PG_FUNCTION_ARGS)
{
	SketchValue value = classic_argument(fcinfo, SKETCH_READS_ALL);
	const char *shape = shape_text(sketch_classic_shape(value.size));
	SketchHllCounts counts;
	StringInfoData text;

	sketch_check(sketch_hll_counts(&value, &counts), value.type);
	initStringInfo(&text);
	if (counts.undefined)
		appendStringInfo(&text, "UNDEFINED %s", shape);
	else if (counts.dense)
	{
		appendStringInfo(&text, "COMPRESSED, %u filled %s:", sketch_hll_set_cells(&counts), shape);
		print_registers(&value, &text);
	}
	else if (counts.tokens > 0)
	{
		appendStringInfo(&text, "EXPLICIT, %u elements, %s:", counts.tokens, shape);
		print_hashes(&value, &text);
	}
	else
		appendStringInfo(&text, "EMPTY, %s", shape);
	PG_RETURN_CSTRING(text.data);
}

/* These would change what immutable functions return, and parallel workers would not see it. */
static _Noreturn void
refuse_setting(FunctionCallInfo fcinfo, const char *hint)
{
	ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
			errmsg("%s is not supported", get_func_name(fcinfo->flinfo->fn_oid)),
			errdetail("The bytes of a sketch never depend on the state of a session."),
			errhint("%s", hint));
}

PG_FUNCTION_INFO_V1(sketch_sql_hll_set_defaults);
Datum
sketch_sql_hll_set_defaults(PG_FUNCTION_ARGS)
{
	char *parameters = sketch_typmod_text(&sketch_classic_type,
										  sketch_size_arguments(fcinfo, 0, &sketch_classic_type));

	refuse_setting(fcinfo,
				   psprintf("Remove the call, and write hll_empty%s and hll_add_agg(hash,%s.",
							parameters, parameters + 1));
}

PG_FUNCTION_INFO_V1(sketch_sql_hll_set_max_sparse);
Datum
sketch_sql_hll_set_max_sparse(PG_FUNCTION_ARGS)
{
	refuse_setting(
		fcinfo,
		"Remove the call: hll_export() writes the smaller form. To rule out the sparse one, set sparseon to 0.");
}

PG_FUNCTION_INFO_V1(sketch_sql_hll_set_output_version);
Datum
sketch_sql_hll_set_output_version(PG_FUNCTION_ARGS)
{
	refuse_setting(fcinfo,
				   "Remove the call: hll_export() writes version 1, the only one there is.");
}
