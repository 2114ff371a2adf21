/*
 * theta_aggregates.c
 *	  The aggregates of theta that go beyond the generic ones.
 *
 * The states of theta_intersect_agg and theta_at_least_agg are more than a sketch.
 * As for the other aggregates, a partial state is not deserialized: its bytes go
 * on to the combine function, which reads them into its own state.
 */
#include "pg/generic/call.h"

#include "access/detoast.h"
#include "access/heaptoast.h"

#include "core/theta/theta_algebra.h"
#include "core/theta/theta_tally.h"
#include "pg/generic/aggregate.h"
#include "pg/generic/state.h"

/* The start of a value is this fraction of it: enough for its bitmap and its first hashes. */
#define START_FRACTION 6

/* After a start has proved too short, so many rows are read whole. */
#define ROWS_BEFORE_RETRY 16

/*
 * A union of many sketches has a low threshold, and so needs only the first few
 * hashes of each further one.  Fetching the rest from TOAST would take most of its time.
 */
static bool
merge_stored_start(FunctionCallInfo fcinfo, SketchState *state, Datum datum)
{
	int *rows_to_skip = sketch_site_extra(fcinfo, sizeof(int));
	Size length = toast_raw_datum_size(datum) - VARHDRSZ;
	Size wanted = (length / START_FRACTION / TOAST_MAX_CHUNK_SIZE + 1) * TOAST_MAX_CHUNK_SIZE;

	if (!sketch_has_cheap_slices((struct varlena *) DatumGetPointer(datum)) || length <= 2 * wanted)
		return false;
	if (*rows_to_skip > 0)
	{
		--*rows_to_skip;
		return false;
	}

	const bytea *start = DatumGetByteaPSlice(datum, 0, wanted);
	MemoryContext caller = sketch_state_enter(state);
	bool merged = sketch_theta_merge_start(&state->sketch, sketch_varlena_bytes(start),
										   VARSIZE_ANY_EXHDR(start));

	MemoryContextSwitchTo(caller);
	*rows_to_skip = merged ? 0 : ROWS_BEFORE_RETRY;
	return merged;
}

PG_FUNCTION_INFO_V1(sketch_sql_theta_union_step);
Datum
sketch_sql_theta_union_step(PG_FUNCTION_ARGS)
{
	if (!PG_ARGISNULL(0) && !PG_ARGISNULL(1) &&
		merge_stored_start(fcinfo, (SketchState *) PG_GETARG_POINTER(0), PG_GETARG_DATUM(1)))
		return PG_GETARG_DATUM(0);
	return sketch_call_union_step(fcinfo, &sketch_theta_type);
}

static MemoryContext
aggregate_context(FunctionCallInfo fcinfo)
{
	MemoryContext context;

	if (!AggCheckCallContext(fcinfo, &context))
		elog(ERROR, "theta aggregate function called in non-aggregate context");
	return context;
}

/* The state of this group, which starts as zeros. */
static void *
state_argument(FunctionCallInfo fcinfo, size_t size)
{
	return PG_ARGISNULL(0) ? MemoryContextAllocZero(aggregate_context(fcinfo), size)
						   : PG_GETARG_POINTER(0);
}

static void
check_input(SketchStatus status, SketchKind ours, SketchKind theirs)
{
	if (status == SKETCH_KIND_MISMATCH)
		sketch_fail_kinds(&sketch_theta_type, ours, theirs);
	sketch_check(status, &sketch_theta_type);
}

static void
intersect_with(FunctionCallInfo fcinfo, SketchThetaIntersection *state, const SketchValue *value)
{
	MemoryContext caller = MemoryContextSwitchTo(aggregate_context(fcinfo));
	SketchStatus status = sketch_theta_intersection_add(state, value);

	MemoryContextSwitchTo(caller);
	check_input(status, state->kind, value->kind);
}

PG_FUNCTION_INFO_V1(sketch_sql_theta_intersect_step);
Datum
sketch_sql_theta_intersect_step(PG_FUNCTION_ARGS)
{
	SketchThetaIntersection *state = state_argument(fcinfo, sizeof(*state));
	SketchValue value;

	if (PG_ARGISNULL(1))
		PG_RETURN_POINTER(state);
	sketch_datum_open(&value, &sketch_theta_type, PG_GETARG_DATUM(1));
	intersect_with(fcinfo, state, &value);
	PG_RETURN_POINTER(state);
}

PG_FUNCTION_INFO_V1(sketch_sql_theta_intersect_serialize);
Datum
sketch_sql_theta_intersect_serialize(PG_FUNCTION_ARGS)
{
	SketchBuffer buffer = {0};

	sketch_buffer_extend(&buffer, VARHDRSZ);
	sketch_theta_intersection_save((SketchThetaIntersection *) PG_GETARG_POINTER(0), &buffer);
	return sketch_buffer_datum(&buffer);
}

PG_FUNCTION_INFO_V1(sketch_sql_theta_intersect_combine);
Datum
sketch_sql_theta_intersect_combine(PG_FUNCTION_ARGS)
{
	SketchThetaIntersection *state = state_argument(fcinfo, sizeof(*state));

	if (PG_ARGISNULL(1))
		PG_RETURN_POINTER(state);

	const bytea *saved = PG_GETARG_BYTEA_PP(1);
	const uint8_t *at = sketch_varlena_bytes(saved);
	const uint8_t *end = at + VARSIZE_ANY_EXHDR(saved);

	while (at < end)
	{
		SketchValue value = sketch_theta_intersection_next(&at);

		intersect_with(fcinfo, state, &value);
	}
	PG_RETURN_POINTER(state);
}

PG_FUNCTION_INFO_V1(sketch_sql_theta_intersect_final);
Datum
sketch_sql_theta_intersect_final(PG_FUNCTION_ARGS)
{
	Sketch result = {.type = &sketch_theta_type};

	if (!PG_ARGISNULL(0))
		result = sketch_theta_intersection_result((SketchThetaIntersection *) PG_GETARG_POINTER(0));
	return sketch_finish(&result);
}

static int32
needed_argument(FunctionCallInfo fcinfo, int argno)
{
	static const SketchParameter needed = {.name = "n", .min = 1, .max = PG_INT32_MAX, .step = 1};

	return (int32) sketch_parameter_argument(fcinfo, argno, &needed);
}

/* The tally of this group, all of whose rows must ask for the same n. */
static SketchThetaTally *
tally_argument(FunctionCallInfo fcinfo, int32 needed)
{
	SketchThetaTally *tally = state_argument(fcinfo, sizeof(*tally));

	if (tally->needed != 0 && tally->needed != needed)
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("n of theta_at_least_agg must not change within a group"),
				errdetail("One row asks for %d, and another for %d.", Min(tally->needed, needed),
						  Max(tally->needed, needed)),
				errhint("To get an answer for each n, add it to GROUP BY."));
	tally->needed = needed;
	return tally;
}

PG_FUNCTION_INFO_V1(sketch_sql_theta_at_least_step);
Datum
sketch_sql_theta_at_least_step(PG_FUNCTION_ARGS)
{
	SketchThetaTally *tally = tally_argument(fcinfo, needed_argument(fcinfo, 2));
	SketchValue value;

	if (PG_ARGISNULL(1))
		PG_RETURN_POINTER(tally);
	sketch_datum_open(&value, &sketch_theta_type, PG_GETARG_DATUM(1));

	MemoryContext caller = MemoryContextSwitchTo(aggregate_context(fcinfo));
	SketchStatus status = sketch_theta_tally_add(tally, &value);

	MemoryContextSwitchTo(caller);
	check_input(status, tally->kind, value.kind);
	PG_RETURN_POINTER(tally);
}

PG_FUNCTION_INFO_V1(sketch_sql_theta_at_least_serialize);
Datum
sketch_sql_theta_at_least_serialize(PG_FUNCTION_ARGS)
{
	SketchBuffer buffer = {0};

	sketch_buffer_extend(&buffer, VARHDRSZ);
	sketch_theta_tally_save((SketchThetaTally *) PG_GETARG_POINTER(0), &buffer);
	return sketch_buffer_datum(&buffer);
}

PG_FUNCTION_INFO_V1(sketch_sql_theta_at_least_combine);
Datum
sketch_sql_theta_at_least_combine(PG_FUNCTION_ARGS)
{
	if (PG_ARGISNULL(1))
	{
		fcinfo->isnull = PG_ARGISNULL(0);
		return PG_GETARG_DATUM(0);
	}

	const bytea *saved = PG_GETARG_BYTEA_PP(1);
	SketchThetaTally part =
		sketch_theta_tally_load(sketch_varlena_bytes(saved), VARSIZE_ANY_EXHDR(saved));
	SketchThetaTally *tally = tally_argument(fcinfo, part.needed);
	MemoryContext caller = MemoryContextSwitchTo(aggregate_context(fcinfo));
	SketchStatus status = sketch_theta_tally_merge(tally, &part);

	MemoryContextSwitchTo(caller);
	check_input(status, tally->kind, part.kind);
	sketch_theta_tally_free(&part);
	PG_RETURN_POINTER(tally);
}

PG_FUNCTION_INFO_V1(sketch_sql_theta_at_least_final);
Datum
sketch_sql_theta_at_least_final(PG_FUNCTION_ARGS)
{
	Sketch result = {.type = &sketch_theta_type};

	if (!PG_ARGISNULL(0))
		result = sketch_theta_tally_result((SketchThetaTally *) PG_GETARG_POINTER(0));
	return sketch_finish(&result);
}
