/*
 * marks.c
 *	  Writes marks, reads them as a set, and turns the set into conditions.
 */
#include "pg/rollup/marks.h"

#include "access/htup_details.h"
#include "catalog/pg_operator.h"
#include "miscadmin.h"
#include "utils/array.h"
#include "utils/builtins.h"
#include "utils/datum.h"
#include "utils/lsyscache.h"
#include "utils/memutils.h"
#include "utils/rel.h"
#include "utils/snapmgr.h"
#include "utils/syscache.h"
#include "utils/typcache.h"

#include "pg/rollup/layout.h"
#include "pg/rollup/storage.h"
#include "pg/rollup/text.h"

#define FIRST_CAPACITY 256

/* The units become one literal in a query, which must stay well below the longest string. */
#define MAX_UNIT_BYTES ((Size) 64 << 20)

typedef struct Collecting
{
	SketchMarks *marks;
	const TypeCacheEntry *type;
	int capacity;
	Size bytes;
} Collecting;

static const SketchColumn *
unit_column(const SketchRollup *rollup)
{
	return linitial(rollup->columns[SKETCH_MARKS]);
}

void
sketch_mark_unit(const SketchRollup *rollup, Datum unit, bool is_null)
{
	sketch_storage_append(rollup, SKETCH_MARKS, (Datum[]){unit, BoolGetDatum(false)},
						  (bool[]){is_null, false});
}

void
sketch_mark_everything(const SketchRollup *rollup)
{
	sketch_storage_append(rollup, SKETCH_MARKS, (Datum[]){0, BoolGetDatum(true)},
						  (bool[]){true, false});
}

static int
compare_units(const void *a, const void *b, void *argument)
{
	const SketchMarks *marks = argument;

	return DatumGetInt32(FunctionCall2Coll(marks->compare, marks->collation, *(const Datum *) a,
										   *(const Datum *) b));
}

static bool
is_frozen(const SketchMarks *marks, Datum unit)
{
	const SketchBucketing *bucket = marks->rollup->definition->bucket;

	return bucket != NULL && sketch_time_from_datum(bucket->type, unit) < marks->horizon;
}

static Size
unit_bytes(const TypeCacheEntry *type, Datum unit)
{
	return sizeof(Datum) + (type->typbyval ? 0 : datumGetSize(unit, false, type->typlen));
}

static void
sort_and_remove_repeats(Collecting *collecting)
{
	SketchMarks *marks = collecting->marks;
	int kept = 0;

	qsort_arg(marks->units, marks->count, sizeof(Datum), compare_units, marks);
	for (int i = 0; i < marks->count; i++)
	{
		Datum unit = marks->units[i];

		if (kept == 0 || compare_units(&marks->units[kept - 1], &unit, marks) != 0)
			marks->units[kept++] = unit;
		else
		{
			collecting->bytes -= unit_bytes(collecting->type, unit);
			if (!collecting->type->typbyval)
				pfree(DatumGetPointer(unit));
		}
	}
	marks->count = kept;
}

static void
add_unit(Collecting *collecting, Datum unit)
{
	SketchMarks *marks = collecting->marks;
	const TypeCacheEntry *type = collecting->type;
	Size limit = Min((Size) work_mem * 1024, MAX_UNIT_BYTES);

	unit = type->typlen == -1 ? PointerGetDatum(PG_DETOAST_DATUM_COPY(unit))
							  : datumCopy(unit, type->typbyval, type->typlen);
	marks->units[marks->count++] = unit;
	collecting->bytes += unit_bytes(type, unit);
	if (marks->count < collecting->capacity && collecting->bytes < limit)
		return;

	sort_and_remove_repeats(collecting);
	marks->everything = collecting->bytes > limit / 2;
	if (marks->count > collecting->capacity / 2)
	{
		collecting->capacity *= 2;
		marks->units = repalloc(marks->units, collecting->capacity * sizeof(Datum));
	}
}

static void
collect_mark(Relation table, HeapTuple row, void *argument)
{
	Collecting *collecting = argument;
	SketchMarks *marks = collecting->marks;
	Datum values[SKETCH_MARK_COLUMNS];
	bool nulls[SKETCH_MARK_COLUMNS];

	if (marks->everything)
		return;
	heap_deform_tuple(row, RelationGetDescr(table), values, nulls);
	if (!marks->rollup->definition->has_unit || nulls[SKETCH_MARK_EVERYTHING] ||
		DatumGetBool(values[SKETCH_MARK_EVERYTHING]))
		marks->everything = true;
	else if (nulls[SKETCH_MARK_UNIT])
		marks->has_null = true;
	else if (!is_frozen(marks, values[SKETCH_MARK_UNIT]))
		add_unit(collecting, values[SKETCH_MARK_UNIT]);
}

SketchMarks
sketch_read_marks(const SketchRollup *rollup, const SketchRollupState *state)
{
	TypeCacheEntry *type = lookup_type_cache(unit_column(rollup)->type, TYPECACHE_CMP_PROC_FINFO);
	SketchMarks marks = {.rollup = rollup,
						 .horizon = state->horizon,
						 .everything = state->is_stale,
						 .units = palloc(FIRST_CAPACITY * sizeof(Datum)),
						 .compare = &type->cmp_proc_finfo,
						 .collation = unit_column(rollup)->collation};
	Collecting collecting = {.marks = &marks, .type = type, .capacity = FIRST_CAPACITY};

	if (!marks.everything)
		sketch_storage_scan(rollup, SKETCH_MARKS, GetActiveSnapshot(), collect_mark, &collecting);
	sort_and_remove_repeats(&collecting);
	return marks;
}

SketchMarks
sketch_marks_for_reader(const SketchRollup *rollup)
{
	SketchRollupState state = sketch_read_state(rollup, GetActiveSnapshot());

	state.is_stale |= state.upheavals != sketch_read_state(rollup, NULL).upheavals;
	return sketch_read_marks(rollup, &state);
}

bool
sketch_marks_have(const SketchMarks *marks, Datum unit, bool is_null)
{
	if (is_null)
		return marks->everything || marks->has_null;
	if (marks->everything)
		return !is_frozen(marks, unit);
	return bsearch_arg(&unit, marks->units, marks->count, sizeof(Datum), compare_units,
					   (void *) marks) != NULL;
}

/* The condition that a unit which is not NULL is marked. */
static char *
membership_text(const SketchMarks *marks, const char *unit)
{
	const TypeCacheEntry *type = lookup_type_cache(unit_column(marks->rollup)->type, 0);

	if (marks->everything)
		return psprintf(
			"%s >= %s", unit,
			sketch_literal(type->type_id, sketch_time_to_datum(type->type_id, marks->horizon)));

	Oid equality = linitial_node(SortGroupClause, marks->rollup->definition->groupings)->eqop;
	HeapTuple row = SearchSysCache1(OPEROID, ObjectIdGetDatum(equality));
	Form_pg_operator operator=(Form_pg_operator) GETSTRUCT(row);
	ArrayType *units = construct_array(marks->units, marks->count, type->type_id, type->typlen,
									   type->typbyval, type->typalign);
	char *text = psprintf(
		"%s::%s OPERATOR(%s.%s) ANY (%s)", unit, format_type_with_typemod(type->type_id, -1),
		quote_identifier(get_namespace_name(operator->oprnamespace)), NameStr(operator->oprname),
		sketch_literal(get_array_type(type->type_id), PointerGetDatum(units)));

	ReleaseSysCache(row);
	return text;
}

/* The same for a time bucket, with a range of the column that an index or pruning can use. */
static char *
range_text(const SketchMarks *marks, const char *column, const char *unit)
{
	const SketchBucketing *bucket = marks->rollup->definition->bucket;
	int64 least =
		marks->everything ? marks->horizon : sketch_time_from_datum(bucket->type, marks->units[0]);
	int64 greatest = marks->everything
						 ? least
						 : sketch_time_from_datum(bucket->type, marks->units[marks->count - 1]);
	SketchTimeSpan span = sketch_bucket_span(bucket, least, greatest);
	Oid type = bucket->column_type;
	char *text =
		psprintf("%s >= %s", column, sketch_literal(type, sketch_time_to_datum(type, span.first)));

	if (!marks->everything)
		text = psprintf("%s AND %s <= %s", text, column,
						sketch_literal(type, sketch_time_to_datum(type, span.last)));
	if (span.is_exact && least == greatest)
		return text;
	return psprintf("%s AND %s", text, membership_text(marks, unit));
}

/* The column is NULL for rows whose unit is stored. */
static char *
condition_text(const SketchMarks *marks, const char *column, const char *unit)
{
	char *text = "false";

	if (marks->everything || marks->count > 0)
		text = column != NULL ? range_text(marks, column, unit) : membership_text(marks, unit);
	if (marks->everything || marks->has_null)
		text = psprintf("%s OR %s IS NOT DISTINCT FROM NULL", text, column != NULL ? column : unit);
	return psprintf("(%s)", text);
}

static bool
has_every_row(const SketchMarks *marks)
{
	return marks->everything && marks->horizon == SKETCH_NEVER;
}

char *
sketch_marked_rows_text(const SketchMarks *marks)
{
	const SketchDefinition *definition = marks->rollup->definition;

	if (has_every_row(marks))
		return "true";
	return condition_text(
		marks,
		definition->bucket != NULL
			? sketch_expression_text(definition->source, definition->bucket->column)
			: NULL,
		psprintf("(%s)", sketch_expression_text(definition->source, linitial(definition->keys))));
}

char *
sketch_marked_groups_text(const SketchMarks *marks)
{
	return has_every_row(marks) ? "true" : condition_text(marks, NULL, "k1");
}
