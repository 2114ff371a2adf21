/*
 * queries.c
 *	  Writes the queries that make groups.
 */
#include "pg/rollup/queries.h"

#include "catalog/pg_type.h"
#include "nodes/makefuncs.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"

#include "pg/rollup/catalog.h"
#include "pg/rollup/layout.h"
#include "pg/rollup/measure.h"
#include "pg/rollup/text.h"

char *
sketch_part_text(const SketchRollup *rollup, SketchPart part)
{
	return quote_qualified_identifier(rollup->schema_name, sketch_part_names[part]);
}

char *
sketch_group_by_text(const SketchDefinition *definition)
{
	List *places = NIL;

	for (int i = 1; i <= list_length(definition->keys); i++)
		places = lappend(places, psprintf("%d", i));
	return places == NIL ? "" : psprintf("GROUP BY %s", sketch_joined(places));
}

/* If the condition guards, the definition's WHERE is evaluated only on the rows that pass it. */
static char *
groups_text(const SketchDefinition *definition, List *extras, const char *from,
			const char *condition, bool guards)
{
	List *texts = NIL;
	ListCell *cell;

	foreach (cell, list_concat_copy(definition->keys, definition->measures))
		texts = lappend(texts, sketch_expression_text(definition->source, lfirst(cell)));
	if (definition->where != NULL)
		condition = psprintf(guards ? "CASE WHEN %s THEN %s END" : "%s AND (%s)", condition,
							 sketch_expression_text(definition->source, definition->where));
	return psprintf("SELECT %s FROM %s WHERE %s %s", sketch_joined(list_concat(texts, extras)),
					from, condition, sketch_group_by_text(definition));
}

char *
sketch_source_groups_text(const SketchDefinition *definition, List *extras, const char *condition)
{
	return groups_text(definition, extras,
					   psprintf("%s AS t", sketch_relation_text(definition->source)), condition,
					   false);
}

/* The unit is a column of t, or NULL if the rollup has none. */
static char *
is_current_text(const char *unit)
{
	return psprintf("sketch_rollup.is_current(t.tableoid, %s)",
					unit != NULL ? psprintf("t.%s", unit) : "NULL::bool");
}

static const char *
source_column_name(const SketchDefinition *definition, const Var *column)
{
	return quote_identifier(get_attname(definition->source, column->varattno, false));
}

char *
sketch_log_groups_text(const SketchRollup *rollup)
{
	const SketchDefinition *definition = rollup->definition;
	const char *unit =
		definition->has_unit ? source_column_name(definition, linitial(definition->columns)) : NULL;
	List *names = NIL;
	ListCell *cell;

	/* Under the names of the source's columns, the log serves the same expressions. */
	foreach (cell, definition->columns)
		names = lappend(names, (char *) source_column_name(definition, lfirst(cell)));

	char *from = psprintf("%s AS t%s", sketch_part_text(rollup, SKETCH_LOG),
						  names != NIL ? psprintf(" (%s)", sketch_joined(names)) : "");

	/* The log still has rows that were deleted since, perhaps because they raised an error. */
	return groups_text(definition, NIL, from, is_current_text(unit), true);
}

char *
sketch_is_current_text(const SketchDefinition *definition)
{
	return is_current_text(definition->has_unit ? "k1" : NULL);
}

Oid
sketch_part_merger(void)
{
	return sketch_rollup_function("merge_parts", 1, (Oid[]){ANYELEMENTOID});
}

List *
sketch_merged_group_texts(const SketchRollup *rollup)
{
	List *texts = sketch_key_names(rollup->definition);
	ListCell *cell;

	foreach (cell, rollup->definition->measures)
	{
		const Aggref *measure = lfirst(cell);
		Var *stored =
			makeVar(1, list_length(texts) + 1, measure->aggtype, -1, measure->aggcollid, 0);
		Expr *merged = sketch_merge_stored(measure, (Expr *) stored, sketch_part_merger());

		texts = lappend(texts, sketch_expression_text(rollup->parts[SKETCH_GROUPS], merged));
	}
	return texts;
}

char *
sketch_key_hash_text(const SketchDefinition *definition)
{
	List *names = sketch_key_names(definition);
	List *hashed = NIL;

	for (int i = 0; i < list_length(names); i++)
		if (list_nth_node(SortGroupClause, definition->groupings, i)->hashable)
			hashed = lappend(hashed, list_nth(names, i));
	return psprintf("hash_record(ROW(%s))", sketch_joined(hashed));
}
