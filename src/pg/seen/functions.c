/*
 * functions.c
 *	  The SQL functions of seen-sets.  set.h has the overview.
 *
 * Like any volatile function, each reads in a snapshot of its own under READ COMMITTED,
 * and sees what earlier calls in the same statement have done.
 */
#include "pg/generic/call.h"

#include <math.h>

#include "access/htup_details.h"
#include "funcapi.h"
#include "miscadmin.h"
#include "utils/array.h"
#include "utils/builtins.h"
#include "utils/snapmgr.h"

#include "core/base/sort.h"
#include "pg/seen/add.h"
#include "pg/seen/count.h"
#include "pg/seen/hashed_elements.h"
#include "pg/seen/pack.h"
#include "pg/seen/reader.h"

/* Opens the first argument.  The call site keeps the set's reach from row to row. */
static void
open_set(FunctionCallInfo fcinfo, SketchSeen *set, AclMode write, const char *function)
{
	sketch_seen_open(set, PG_GETARG_OID(0), write, function);
	set->reach = *(uint32 *) sketch_site_extra(fcinfo, sizeof(uint32));
}

static void
close_set(FunctionCallInfo fcinfo, SketchSeen *set)
{
	*(uint32 *) sketch_site_extra(fcinfo, sizeof(uint32)) = set->reach;
	sketch_seen_close(set);
}

static SketchKey
key_argument(FunctionCallInfo fcinfo)
{
	SketchKey key;

	sketch_key_make(sketch_site_keyer(fcinfo, 1, NULL), PG_GETARG_DATUM(1), &key);
	return key;
}

PG_FUNCTION_INFO_V1(sketch_sql_seen_create);
Datum
sketch_sql_seen_create(PG_FUNCTION_ARGS)
{
	int bits = (int) sketch_parameter_argument(fcinfo, 1, &sketch_seen_type.parameters[0]);

	if (PG_ARGISNULL(0))
		ereport(ERROR, errcode(ERRCODE_NULL_VALUE_NOT_ALLOWED), errmsg("name must not be NULL"));
	PG_RETURN_OID(sketch_seen_create(PG_GETARG_TEXT_PP(0), bits));
}

PG_FUNCTION_INFO_V1(sketch_sql_seen_add);
Datum
sketch_sql_seen_add(PG_FUNCTION_ARGS)
{
	SketchKey key = key_argument(fcinfo);
	SketchSeen set;

	open_set(fcinfo, &set, ACL_INSERT, "seen_add()");

	uint64_t fingerprint = sketch_seen_fingerprint(key.hash, set.bits);
	size_t added = sketch_seen_add(&set, key.kind, &fingerprint, 1);

	close_set(fcinfo, &set);
	PG_RETURN_BOOL(added > 0);
}

/* Sorts words and drops repeats, and returns how many are left. */
static size_t
sort_distinct(uint64_t *words, size_t count)
{
	uint64_t *scratch = sketch_alloc(count * sizeof(uint64_t));
	size_t distinct = 0;

	sketch_sort(words, scratch, count);
	sketch_free(scratch);
	for (size_t i = 0; i < count; i++)
		if (distinct == 0 || words[i] != words[distinct - 1])
			words[distinct++] = words[i];
	return distinct;
}

/* The index of a word among ascending ones; count if it is not there. */
static size_t
position_of(const uint64_t *words, size_t count, uint64_t word)
{
	size_t low = 0;

	for (size_t width = count; width > 1; width -= width / 2)
		low += words[low + width / 2] <= word ? width / 2 : 0;
	return count > 0 && words[low] == word ? low : count;
}

/* The array of the first element that has each of the added fingerprints. */
static Datum
added_elements(SketchHashedElements *elements, int bits, const uint64_t *added, size_t count)
{
	bool *given = palloc0(count);
	int kept = 0;

	for (int i = 0; i < elements->count; i++)
	{
		size_t at = position_of(added, count, sketch_seen_fingerprint(elements->hashes[i], bits));

		CHECK_FOR_INTERRUPTS();
		if (at < count && !given[at])
		{
			given[at] = true;
			elements->datums[kept++] = elements->datums[i];
		}
	}
	return PointerGetDatum(construct_array(elements->datums, kept, elements->type, elements->length,
										   elements->by_value, elements->alignment));
}

PG_FUNCTION_INFO_V1(sketch_sql_seen_add_array);
Datum
sketch_sql_seen_add_array(PG_FUNCTION_ARGS)
{
	SketchHashedElements elements =
		sketch_hash_elements(fcinfo, 1, PG_GETARG_DATUM(1), &sketch_seen_type);
	uint64_t *fingerprints = sketch_alloc(elements.count * sizeof(uint64_t));
	size_t added = 0;
	SketchSeen set;

	open_set(fcinfo, &set, ACL_INSERT, "seen_add_array()");
	for (int i = 0; i < elements.count; i++)
		fingerprints[i] = sketch_seen_fingerprint(elements.hashes[i], set.bits);
	if (elements.count > 0)
		added = sketch_seen_add(&set, elements.kind, fingerprints,
								sort_distinct(fingerprints, elements.count));
	close_set(fcinfo, &set);
	return added_elements(&elements, set.bits, fingerprints, added);
}

PG_FUNCTION_INFO_V1(sketch_sql_seen_contains);
Datum
sketch_sql_seen_contains(PG_FUNCTION_ARGS)
{
	SketchKey key = key_argument(fcinfo);
	SketchSeenReader reader;
	SketchSeen set;

	open_set(fcinfo, &set, ACL_NO_RIGHTS, "seen_contains()");
	sketch_seen_reader_begin(&reader, &set, GetTransactionSnapshot(), true);

	bool found =
		sketch_seen_contains(&reader, key.kind, sketch_seen_fingerprint(key.hash, set.bits));

	sketch_seen_reader_end(&reader);
	close_set(fcinfo, &set);
	PG_RETURN_BOOL(found);
}

PG_FUNCTION_INFO_V1(sketch_sql_seen_remove);
Datum
sketch_sql_seen_remove(PG_FUNCTION_ARGS)
{
	SketchKey key = key_argument(fcinfo);
	SketchSeen set;

	open_set(fcinfo, &set, ACL_DELETE, "seen_remove()");

	bool found = sketch_seen_remove(&set, key.kind, sketch_seen_fingerprint(key.hash, set.bits));

	close_set(fcinfo, &set);
	PG_RETURN_BOOL(found);
}

PG_FUNCTION_INFO_V1(sketch_sql_seen_pack);
Datum
sketch_sql_seen_pack(PG_FUNCTION_ARGS)
{
	SketchSeen set;

	open_set(fcinfo, &set, ACL_INSERT, "seen_pack()");

	int64 packed = sketch_seen_pack_all(&set);

	close_set(fcinfo, &set);
	PG_RETURN_INT64(packed);
}

PG_FUNCTION_INFO_V1(sketch_sql_seen_info);
Datum
sketch_sql_seen_info(PG_FUNCTION_ARGS)
{
	char name[SKETCH_KIND_NAME_BYTES];
	SketchKind kind;
	SketchSeen set;

	open_set(fcinfo, &set, ACL_NO_RIGHTS, "seen_info()");

	int64 keys = sketch_seen_count(&set, &kind);

	close_set(fcinfo, &set);

	Datum values[] = {Int64GetDatum(keys), Int32GetDatum(set.bits),
					  CStringGetTextDatum(sketch_kind_name(kind, name)),
					  DirectFunctionCall1(pg_total_relation_size, PG_GETARG_DATUM(0)),
					  Float8GetDatum(ldexp((double) keys, -set.bits))};
	bool nulls[lengthof(values)] = {false, false, kind == SKETCH_NO_KIND};

	return HeapTupleGetDatum(heap_form_tuple(sketch_result_row(fcinfo), values, nulls));
}
