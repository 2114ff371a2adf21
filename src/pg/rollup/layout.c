/*
 * layout.c
 *	  Derives the columns of a rollup's tables from its definition.
 */
#include "pg/rollup/layout.h"

#include "catalog/pg_type.h"
#include "nodes/nodeFuncs.h"
#include "utils/lsyscache.h"

static SketchColumn *
plain_column(const char *name, Oid type)
{
	SketchColumn *column = palloc(sizeof(SketchColumn));

	*column = (SketchColumn){name, type, -1, InvalidOid};
	return column;
}

static SketchColumn *
column_for(const char *name, const Node *expression)
{
	SketchColumn *column = plain_column(name, exprType(expression));

	column->modifier = exprTypmod(expression);
	column->collation = exprCollation(expression);
	return column;
}

static List *
numbered_names(char letter, const List *expressions)
{
	List *names = NIL;

	for (int i = 1; i <= list_length(expressions); i++)
		names = lappend(names, psprintf("%c%d", letter, i));
	return names;
}

static List *
columns_for(const List *names, const List *expressions)
{
	List *columns = NIL;

	for (int i = 0; i < list_length(expressions); i++)
		columns = lappend(columns, column_for(list_nth(names, i), list_nth(expressions, i)));
	return columns;
}

List *
sketch_key_names(const SketchDefinition *definition)
{
	return numbered_names('k', definition->keys);
}

List *
sketch_measure_names(const SketchDefinition *definition)
{
	return numbered_names('m', definition->measures);
}

List *
sketch_group_names(const SketchDefinition *definition)
{
	return list_concat(sketch_key_names(definition), sketch_measure_names(definition));
}

List *
sketch_table_columns(const SketchDefinition *definition, SketchPart table)
{
	const SketchBucketing *bucket = definition->bucket;
	SketchColumn *unit = plain_column("unit", bucket != NULL ? bucket->type : BOOLOID);

	switch (table)
	{
		case SKETCH_GROUPS:
			return list_concat(
				columns_for(sketch_group_names(definition),
							list_concat_copy(definition->keys, definition->measures)),
				list_make2(plain_column("lacks", INT4ARRAYOID), plain_column("key_hash", INT4OID)));
		case SKETCH_LOG:
			return columns_for(numbered_names('c', definition->columns), definition->columns);
		case SKETCH_MARKS:
			/* A mark for everything has a NULL unit, which a domain might forbid. */
			if (definition->has_unit && bucket == NULL)
			{
				unit = column_for("unit", linitial(definition->keys));
				unit->type = getBaseTypeAndTypmod(unit->type, &unit->modifier);
			}
			return list_make2(unit, plain_column("everything", BOOLOID));
		default:
			return list_make5(plain_column("refreshed_at", TIMESTAMPTZOID),
							  plain_column("horizon", bucket != NULL ? bucket->type : DATEOID),
							  plain_column("stale", BOOLOID), plain_column("upheavals", INT8OID),
							  plain_column("unlogged_rows", INT8OID));
	}
}
