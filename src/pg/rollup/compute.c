/*
 * compute.c
 *	  Computes marked groups from the table.
 *
 * These queries are planned as they are needed, with the true bounds.  In a view they
 * would cost each reader a plan for every partition, and would set off JIT.
 */
#include "pg/rollup/compute.h"

#include "utils/memutils.h"

#include "pg/rollup/catalog.h"
#include "pg/rollup/layout.h"
#include "pg/rollup/queries.h"
#include "pg/rollup/text.h"

bool
sketch_computes_each_bucket(const SketchMarks *marks)
{
	const SketchDefinition *definition = marks->rollup->definition;

	return !marks->everything && definition->bucket != NULL &&
		   (marks->count + marks->has_null == 1 ||
			sketch_has_index_on(definition->source, definition->bucket->column->varattno));
}

void
sketch_compute_in_one_pass(const SketchMarks *marks, SketchRowFunction take, void *argument)
{
	const SketchDefinition *definition = marks->rollup->definition;
	MemoryContext memory =
		AllocSetContextCreate(CurrentMemoryContext, "sketch rollup query", ALLOCSET_DEFAULT_SIZES);
	MemoryContext caller = MemoryContextSwitchTo(memory);

	sketch_select(
		psprintf("SELECT *, NULL::int[], %s FROM (%s) AS computed (%s)",
				 sketch_key_hash_text(definition),
				 sketch_source_groups_text(definition, NIL, sketch_marked_rows_text(marks)),
				 sketch_joined(sketch_group_names(definition))),
		true, take, argument);
	MemoryContextSwitchTo(caller);
	MemoryContextDelete(memory);
}

void
sketch_compute_bucket(const SketchRollup *rollup, Datum bucket, bool is_null,
					  SketchRowFunction take, void *argument)
{
	SketchMarks one = {.rollup = rollup, .has_null = is_null, .count = !is_null, .units = &bucket};

	sketch_compute_in_one_pass(&one, take, argument);
}

void
sketch_compute_marked(const SketchMarks *marks, SketchRowFunction take, void *argument)
{
	if (!sketch_computes_each_bucket(marks))
	{
		sketch_compute_in_one_pass(marks, take, argument);
		return;
	}
	for (int i = 0; i < marks->count; i++)
		sketch_compute_bucket(marks->rollup, marks->units[i], false, take, argument);
	if (marks->has_null)
		sketch_compute_bucket(marks->rollup, 0, true, take, argument);
}
