/*
 * cms.c
 *	  The SQL functions of cms.
 */
#include "pg/call.h"

#include <math.h>

#include "core/cms.h"
#include "pg/aggregate.h"
#include "pg/build.h"
#include "pg/io.h"

SKETCH_BIND(sketch_sql_cms_in, sketch_call_in, &sketch_cms_type);
SKETCH_BIND(sketch_sql_cms_recv, sketch_call_recv, &sketch_cms_type);
SKETCH_BIND(sketch_sql_cms_from_bytea, sketch_call_from_bytea, &sketch_cms_type);
SKETCH_BIND(sketch_sql_cms_typmod_in, sketch_call_typmod_in, &sketch_cms_type);
SKETCH_BIND(sketch_sql_cms_typmod_out, sketch_call_typmod_out, &sketch_cms_type);
SKETCH_BIND(sketch_sql_cms_fit, sketch_call_fit, &sketch_cms_type);
SKETCH_BIND(sketch_sql_cms_empty, sketch_call_empty, &sketch_cms_type);
SKETCH_BIND(sketch_sql_cms_add, sketch_call_add, &sketch_cms_type);
SKETCH_BIND(sketch_sql_cms_add_array, sketch_call_add_array, &sketch_cms_type);
SKETCH_BIND(sketch_sql_cms_union, sketch_call_union, &sketch_cms_type);
SKETCH_BIND(sketch_sql_cms_add_step, sketch_call_add_step, &sketch_cms_type);
SKETCH_BIND(sketch_sql_cms_sum_step, sketch_call_sum_step, &sketch_cms_type);
SKETCH_BIND(sketch_sql_cms_union_step, sketch_call_union_step, &sketch_cms_type);
SKETCH_BIND(sketch_sql_cms_add_combine, sketch_call_add_combine, &sketch_cms_type);
SKETCH_BIND(sketch_sql_cms_final, sketch_call_final, &sketch_cms_type);

static inline void
open_argument(FunctionCallInfo fcinfo, SketchReads reads, SketchCmsReader *reader)
{
	sketch_check(sketch_cms_open(reader, sketch_value_argument(fcinfo, 0, &sketch_cms_type, reads)),
				 &sketch_cms_type);
}

/* Opens the sketch of a question, and returns the hash of its key. */
static inline uint64
open_probe(FunctionCallInfo fcinfo, SketchCmsReader *reader)
{
	SketchKey key;

	open_argument(fcinfo, SKETCH_READS_COUNTERS, reader);
	sketch_probe_argument(fcinfo, reader->value, &key);
	return key.hash;
}

PG_FUNCTION_INFO_V1(sketch_sql_cms_count);
Datum
sketch_sql_cms_count(PG_FUNCTION_ARGS)
{
	SketchCmsReader reader;
	uint64 hash = open_probe(fcinfo, &reader);

	PG_RETURN_INT64(sketch_cms_count(&reader, hash));
}

PG_FUNCTION_INFO_V1(sketch_sql_cms_recurring);
Datum
sketch_sql_cms_recurring(PG_FUNCTION_ARGS)
{
	SketchCmsReader reader;
	uint64 hash = open_probe(fcinfo, &reader);

	PG_RETURN_BOOL(sketch_cms_recurring(&reader, hash));
}

PG_FUNCTION_INFO_V1(sketch_sql_cms_bounds);
Datum
sketch_sql_cms_bounds(PG_FUNCTION_ARGS)
{
	double confidence = sketch_chance_argument(fcinfo, 2, "confidence");
	SketchCmsNoise *noise = sketch_site_extra(fcinfo, sizeof(SketchCmsNoise));
	SketchCmsReader reader;
	uint64 hash = open_probe(fcinfo, &reader);

	/* The buffer grows where it starts, so start it in memory that lasts. */
	if (noise->sampled.data == NULL)
		noise->sampled.data = MemoryContextAlloc(fcinfo->flinfo->fn_mcxt, 0);
	return sketch_estimate_result(fcinfo, sketch_cms_bounds(&reader, noise, hash, confidence));
}

PG_FUNCTION_INFO_V1(sketch_sql_cms_total);
Datum
sketch_sql_cms_total(PG_FUNCTION_ARGS)
{
	SketchCmsReader reader;

	open_argument(fcinfo, SKETCH_READS_START, &reader);
	PG_RETURN_INT64(reader.total);
}

PG_FUNCTION_INFO_V1(sketch_sql_cms_info);
Datum
sketch_sql_cms_info(PG_FUNCTION_ARGS)
{
	SketchCmsReader reader;

	open_argument(fcinfo, SKETCH_READS_START, &reader);
	return sketch_info_result(fcinfo, reader.value,
							  Int64GetDatum(sketch_cms_max_overcount(&reader)));
}

PG_FUNCTION_INFO_V1(sketch_sql_cms_join_size);
Datum
sketch_sql_cms_join_size(PG_FUNCTION_ARGS)
{
	const SketchValue *a = sketch_value_argument(fcinfo, 0, &sketch_cms_type, SKETCH_READS_ALL);
	const SketchValue *b = sketch_value_argument(fcinfo, 1, &sketch_cms_type, SKETCH_READS_ALL);
	double rows;

	sketch_check_kind(a, b->kind);
	sketch_check(sketch_cms_join_size(a, b, &rows), a->type);
	if (!FLOAT8_FITS_IN_INT64(rows))
		ereport(ERROR, errcode(ERRCODE_NUMERIC_VALUE_OUT_OF_RANGE),
				errmsg("join size of about %.3g rows is out of range for type bigint", rows));
	PG_RETURN_INT64(sketch_round_count(rows));
}

static void
take_away(Sketch *sketch, Datum datum)
{
	SketchValue value;

	sketch_datum_open(&value, sketch->type, datum);

	SketchStatus status = sketch_cms_subtract(sketch, &value);

	if (status != SKETCH_OK)
		sketch_fail_merge(status, sketch, &value);
}

PG_FUNCTION_INFO_V1(sketch_sql_cms_subtract);
Datum
sketch_sql_cms_subtract(PG_FUNCTION_ARGS)
{
	Sketch sketch = {.type = &sketch_cms_type};

	if (sketch_all_arguments_are_null(fcinfo))
		PG_RETURN_NULL();
	sketch_take_argument(&sketch, fcinfo, 0);
	if (!PG_ARGISNULL(1))
		take_away(&sketch, PG_GETARG_DATUM(1));
	return sketch_finish(&sketch);
}

PG_FUNCTION_INFO_V1(sketch_sql_cms_remove);
Datum
sketch_sql_cms_remove(PG_FUNCTION_ARGS)
{
	SketchKeyer *keyer = sketch_site_keyer(fcinfo, 1);
	int64 weight = sketch_weight_argument(fcinfo, 2);
	Sketch sketch = {.type = &sketch_cms_type};

	if (sketch_all_arguments_are_null(fcinfo))
		PG_RETURN_NULL();
	sketch_take_argument(&sketch, fcinfo, 0);
	if (!PG_ARGISNULL(1))
	{
		Sketch removed = {.type = sketch.type, .size = sketch.size};
		SketchKey key;

		sketch_key_make(keyer, PG_GETARG_DATUM(1), &key);
		sketch_take_key(&removed, &key, weight);
		take_away(&sketch, sketch_finish(&removed));
	}
	return sketch_finish(&sketch);
}

/* Raises an error unless the value that an argument asks for is within a parameter's range. */
static int32
needed_parameter(int index, double needed, const char *name, double given)
{
	const SketchParameter *parameter = &sketch_cms_type.parameters[index];

	if (needed > parameter->max)
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("%s %.15g is out of range", name, given),
				errdetail("It needs a %s of %.15g, and the most is %.15g.", parameter->name, needed,
						  parameter->max),
				errhint("Allow a larger %s.", name));
	return (int32) needed;
}

PG_FUNCTION_INFO_V1(sketch_sql_cms_width);
Datum
sketch_sql_cms_width(PG_FUNCTION_ARGS)
{
	double epsilon = sketch_chance_argument(fcinfo, 0, "epsilon");

	PG_RETURN_INT32(needed_parameter(0, exp2(ceil(log2(M_E / epsilon))), "epsilon", epsilon));
}

PG_FUNCTION_INFO_V1(sketch_sql_cms_depth);
Datum
sketch_sql_cms_depth(PG_FUNCTION_ARGS)
{
	double delta = sketch_chance_argument(fcinfo, 0, "delta");

	PG_RETURN_INT32(needed_parameter(1, ceil(-log(delta)), "delta", delta));
}
