/*
 * window.c
 *	  bloom_seen() and bloom_seen_share(), which keep one filter for each partition.
 *
 * Like row_number(), they ignore the frame, and let the server discard the rows
 * behind them.
 */
#include "pg/generic/call.h"

#include "utils/memutils.h"
#include "windowapi.h"

#include "core/bloom/bloom_running.h"
#include "pg/seen/hashed_elements.h"

#define PARAMETERS 2

/* The keys whose cache misses overlap. */
#define READ_AHEAD 32

/* What a call site keeps from one partition to the next. */
typedef struct Sizing
{
	double given[PARAMETERS]; /* the latest capacity and fpp; zeros at first */
	SketchSize size;
	SketchBloomShape shape;
	double capacity; /* as the size rounds it */
	bool may_vary;	 /* from row to row */
	bool has_warned;
} Sizing;

typedef struct NullableHash
{
	uint64 hash;
	bool isnull;
} NullableHash;

typedef struct Partition
{
	Sizing *sizing; /* NULL before the first row */
	SketchKind kind;
	SketchRunningBloom bloom;
	NullableHash ahead[READ_AHEAD]; /* for bloom_seen(), by the row's position */
} Partition;

/* Reads the current row's parameters, and returns whether they differ from the last. */
static bool
read_parameters(FunctionCallInfo fcinfo, Sizing *sizing)
{
	const SketchType *type = &sketch_bloom_type;
	double given[SKETCH_MAX_PARAMETERS] = {0};
	bool changed = false;

	for (int i = 0; i < PARAMETERS; i++)
	{
		NullableDatum argument;

		argument.value = WinGetFuncArgCurrent(PG_WINDOW_OBJECT(), 1 + i, &argument.isnull);
		given[i] = sketch_parameter_value(&type->parameters[i], &argument);
		changed |= given[i] != sizing->given[i];
	}
	if (!changed)
		return false;
	sizing->size = sketch_size_of_parameters(type, given, PARAMETERS);
	sizing->shape = sketch_bloom_shape(sizing->size);
	sizing->may_vary =
		!get_fn_expr_arg_stable(fcinfo->flinfo, 1) || !get_fn_expr_arg_stable(fcinfo->flinfo, 2);
	memcpy(sizing->given, given, sizeof(sizing->given));
	sketch_size_unpack(type, sizing->size, given);
	sizing->capacity = given[0];
	return true;
}

/* Checks the current row's parameters, and returns its partition. */
static Partition *
enter_row(FunctionCallInfo fcinfo, const char *function)
{
	WindowObject window = PG_WINDOW_OBJECT();

	/* Anyone can put a window function behind an operator. */
	if (!WindowObjectIsValid(window))
		ereport(ERROR, errcode(ERRCODE_WINDOWING_ERROR),
				errmsg("%s needs an OVER clause", function));

	Partition *partition = WinGetPartitionLocalMemory(window, sizeof(Partition));

	if (partition->sizing == NULL)
	{
		partition->sizing = sketch_site_extra(fcinfo, sizeof(Sizing));
		read_parameters(fcinfo, partition->sizing);
		partition->bloom.shape = partition->sizing->shape;
	}
	else if (partition->sizing->may_vary && read_parameters(fcinfo, partition->sizing))
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("capacity and fpp must not change within a partition"),
				errhint("Add them to PARTITION BY."));
	return partition;
}

static void
check_kind(Partition *partition, SketchKind kind)
{
	if (unlikely(partition->kind != kind) && partition->kind != SKETCH_NO_KIND)
		sketch_fail_kinds(&sketch_bloom_type, partition->kind, kind);
	partition->kind = kind;
}

/* Adds a key, and returns whether it may have been there. */
static bool
add_hash(Partition *partition, uint64 hash)
{
	Sizing *sizing = partition->sizing;
	MemoryContext caller = CurrentMemoryContext;

	/* Only a filter that still lists its hashes allocates. */
	if (partition->bloom.blocks == NULL)
		MemoryContextSwitchTo(GetMemoryChunkContext(partition));

	bool seen = sketch_running_bloom_add(&partition->bloom, hash);

	MemoryContextSwitchTo(caller);
	if (unlikely((double) partition->bloom.keys > sizing->capacity) && !sizing->has_warned)
	{
		sizing->has_warned = true;
		ereport(
			WARNING, errmsg("%s is overfull", sketch_size_name(&sketch_bloom_type, sizing->size)),
			errdetail(
				"A partition has more keys than that, so ever more new keys are taken as seen."),
			errhint("Give a larger capacity."));
	}
	return seen;
}

/* Hashes the keys of the next rows from the current one, and prefetches their blocks. */
static void
read_ahead(FunctionCallInfo fcinfo, Partition *partition)
{
	SketchKeyer *keyer = sketch_site_keyer(fcinfo, 0, NULL);

	for (int i = 0; i < READ_AHEAD; i++)
	{
		NullableHash *row = &partition->ahead[i];
		bool past_end;
		Datum value = WinGetFuncArgInPartition(PG_WINDOW_OBJECT(), 0, i, WINDOW_SEEK_CURRENT,
											   i == READ_AHEAD - 1, &row->isnull, &past_end);
		SketchKey key;

		if (past_end)
			break;
		if (row->isnull)
			continue;
		sketch_key_make(keyer, value, &key);
		check_kind(partition, key.kind);
		row->hash = key.hash;
		sketch_running_bloom_prefetch(&partition->bloom, key.hash);
	}
}

PG_FUNCTION_INFO_V1(sketch_sql_bloom_seen);
Datum
sketch_sql_bloom_seen(PG_FUNCTION_ARGS)
{
	Partition *partition = enter_row(fcinfo, "bloom_seen()");
	int64 place = WinGetCurrentPosition(PG_WINDOW_OBJECT()) % READ_AHEAD;

	if (place == 0)
		read_ahead(fcinfo, partition);
	if (partition->ahead[place].isnull)
		PG_RETURN_NULL();
	PG_RETURN_BOOL(add_hash(partition, partition->ahead[place].hash));
}

PG_FUNCTION_INFO_V1(sketch_sql_bloom_seen_share);
Datum
sketch_sql_bloom_seen_share(PG_FUNCTION_ARGS)
{
	Partition *partition = enter_row(fcinfo, "bloom_seen_share()");
	bool isnull;
	Datum array = WinGetFuncArgCurrent(PG_WINDOW_OBJECT(), 0, &isnull);

	WinSetMarkPosition(PG_WINDOW_OBJECT(), WinGetCurrentPosition(PG_WINDOW_OBJECT()));
	if (isnull)
		PG_RETURN_NULL();

	SketchHashedElements elements = sketch_hash_elements(fcinfo, 0, array, &sketch_bloom_type);
	int unseen = 0;

	/* NULL would make "WHERE share < 0.5" drop a row of which nothing was seen. */
	if (elements.count == 0)
		PG_RETURN_FLOAT8(0);
	check_kind(partition, elements.kind);

	/* A repeat within the row was not in an earlier one, so ask about all before adding any. */
	for (int i = 0; i < elements.count; i++)
	{
		if (i % READ_AHEAD == 0)
			for (int next = i; next < Min(i + READ_AHEAD, elements.count); next++)
				sketch_running_bloom_prefetch(&partition->bloom, elements.hashes[next]);
		if (!sketch_running_bloom_contains(&partition->bloom, elements.hashes[i]))
			elements.hashes[unseen++] = elements.hashes[i];
		sketch_poll_step(i);
	}
	for (int i = 0; i < unseen; i++)
	{
		add_hash(partition, elements.hashes[i]);
		sketch_poll_step(i);
	}
	PG_RETURN_FLOAT8((double) (elements.count - unseen) / elements.count);
}
