/*
 * dependencies.c
 *	  Makes a rollup stale when the meaning of its definition changes.
 */
#include "pg/rollup/dependencies.h"

#include "miscadmin.h"
#include "nodes/nodeFuncs.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"
#include "utils/typcache.h"

#include "pg/planner/objects.h"
#include "pg/rollup/catalog.h"
#include "pg/rollup/refusal.h"
#include "pg/rollup/state.h"

static bool
is_function(Oid function, void *wanted)
{
	return function == *(Oid *) wanted;
}

static bool
calls(Node *node, Oid *function)
{
	return node != NULL && (check_functions_in_node(node, is_function, function) ||
							expression_tree_walker(node, calls, function));
}

void
sketch_note_changed_function(Oid function)
{
	ListCell *cell;

	/* An update of the extension keeps the results of its functions. */
	if (sketch_own_function_name(function) != NULL)
		return;
	foreach (cell, sketch_all_rollups())
	{
		const SketchRollup *rollup = lfirst(cell);
		const SketchDefinition *definition = rollup->definition;

		if (!calls(definition->expressions, &function))
			continue;
		sketch_check_definition(sketch_view_of(rollup), definition);
		sketch_note_upheaval(rollup, true);
	}
}

static bool
type_contains(Oid type, Oid part)
{
	check_stack_depth();
	type = getBaseType(type);
	if (type == part)
		return true;
	if (type_is_array(type))
		return type_contains(get_element_type(type), part);
	if (!OidIsValid(get_typ_typrelid(type)))
		return false;

	TupleDesc row = lookup_rowtype_tupdesc_copy(type, -1);

	for (int i = 0; i < row->natts; i++)
		if (!TupleDescAttr(row, i)->attisdropped &&
			type_contains(TupleDescAttr(row, i)->atttypid, part))
			return true;
	return false;
}

/*
 * Whether any part of an expression, other than a FILTER clause, has a value with
 * the type in it.
 */
static bool
has_value_of(Node *node, Oid *type)
{
	if (node == NULL)
		return false;
	if (IsA(node, Aggref))
		return has_value_of((Node *) ((Aggref *) node)->args, type);
	if (IsA(node, Var) || IsA(node, Const) || IsA(node, FuncExpr))
		if (type_contains(exprType(node), *type))
			return true;
	return expression_tree_walker(node, has_value_of, type);
}

/* Our functions hash the label of an enum and the fields of a row, and so may the user's. */
static bool
looks_into(Node *node, Oid *type)
{
	if (node == NULL)
		return false;
	if (sketch_calls_added_function(node) && has_value_of(node, type))
		return true;
	return expression_tree_walker(node, looks_into, type);
}

void
sketch_note_changed_type(Oid type)
{
	ListCell *cell;

	foreach (cell, sketch_all_rollups())
	{
		const SketchRollup *rollup = lfirst(cell);

		if (!looks_into(rollup->definition->expressions, &type))
			continue;
		if (sketch_hold_horizon(rollup) != SKETCH_NEVER)
			sketch_refuse_rollup(
				sketch_view_of(rollup),
				psprintf(
					"Its frozen groups were made from values of type %s, which the command would change.",
					format_type_be(type)),
				"Add a new label or type instead, or call rollup_drop first.");
		sketch_note_upheaval(rollup, true);
	}
}
