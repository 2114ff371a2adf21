/*
 * rounding.c
 *	  Follows a chain of calls outwards from a time column.
 *
 * A function that never turns back has one value between two arguments that give it the
 * same value.  So a chain of such functions is its own witness.  Others turn back only
 * where something else changes, and that becomes a further witness: a zone's offset for
 * AT TIME ZONE, or the hour for extract(minute ...).
 */
#include "pg/answer/rounding.h"

#include "access/transam.h"
#include "catalog/pg_type.h"
#include "miscadmin.h"
#include "nodes/nodeFuncs.h"
#include "optimizer/optimizer.h"
#include "utils/builtins.h"
#include "utils/fmgroids.h"
#include "utils/lsyscache.h"

#include "pg/answer/nodes.h"

#define IS_ANY_OF(name, ...) is_any_of(name, (const char *const[]){__VA_ARGS__, NULL})

typedef struct Chain
{
	const Var *column;
	const List *excluded;
	List *witnesses; /* apart from the chain itself */
	bool is_guarded;
	bool is_scaled; /* it has a product */
	bool rounds;
	bool has_numbers; /* which may overflow at remote times */
	bool is_closed;	  /* a further call might hide a change */
} Chain;

/* A built-in call with one argument that varies. */
typedef struct Link
{
	Node *call;
	const char *name;
	List *arguments;
	int place; /* of that argument */
	Node *input;
	Oid input_type;
} Link;

static bool
is_any_of(const char *name, const char *const *names)
{
	while (*names != NULL && strcmp(name, *names) != 0)
		names++;
	return *names != NULL;
}

static bool
is_timestamp(Oid type)
{
	return type == TIMESTAMPOID || type == TIMESTAMPTZOID;
}

static bool
is_time(Oid type)
{
	return is_timestamp(type) || type == DATEOID;
}

static bool
is_number(Oid type)
{
	return type == NUMERICOID || type == FLOAT8OID || type == INT8OID || type == INT4OID;
}

static bool
reads_more(Node *node, int *table)
{
	if (node == NULL)
		return false;
	if (IsA(node, Var))
		return ((Var *) node)->varlevelsup == 0 && (int) ((Var *) node)->varno != *table;
	if (IsA(node, SubLink))
		return ((SubLink *) node)->subLinkType != EXPR_SUBLINK || contain_vars_of_level(node, 0);
	return IsA(node, Aggref) || IsA(node, GroupingFunc) || IsA(node, WindowFunc) ||
		   expression_tree_walker(node, reads_more, table);
}

bool
sketch_reads_only(Node *expression, int table)
{
	return !reads_more(expression, &table) && !expression_returns_set(expression);
}

/* This stands for the operand of a CASE, which may be a column. */
static bool
has_placeholder(Node *node, void *unused)
{
	return node != NULL &&
		   (IsA(node, CaseTestExpr) || expression_tree_walker(node, has_placeholder, NULL));
}

static bool
read_link(Node *call, Link *link)
{
	ListCell *cell;

	*link = (Link){.call = call};
	if (IsA(call, FuncExpr) && ((FuncExpr *) call)->funcid < FirstNormalObjectId)
		link->arguments = ((FuncExpr *) call)->args;
	else if (IsA(call, OpExpr) && ((OpExpr *) call)->opno < FirstNormalObjectId)
		link->arguments = ((OpExpr *) call)->args;

	foreach (cell, link->arguments)
	{
		if (sketch_reads_only(lfirst(cell), 0) && !has_placeholder(lfirst(cell), NULL))
			continue;
		if (link->input != NULL)
			return false;
		link->input = lfirst(cell);
		link->input_type = getBaseType(exprType(link->input));
		link->place = foreach_current_index(cell);
	}
	return link->input != NULL;
}

/* A date has no times between one day and the next, so nothing can hide there. */
static void
add_witness(Chain *chain, Expr *witness)
{
	if (getBaseType(chain->column->vartype) != DATEOID)
		chain->witnesses = list_append_unique(chain->witnesses, witness);
}

/* Notes that a time must be moved by the same amount throughout. */
static void
add_shift(Chain *chain, const Link *link, void *shifted)
{
	if (is_timestamp(link->input_type))
		add_witness(chain, sketch_call_of(F_TIMESTAMP_MI,
										  list_make2(sketch_relabeled(shifted, TIMESTAMPOID),
													 sketch_relabeled(link->input, TIMESTAMPOID))));
}

/* Returns the input as the clock of a zone shows it.  A NULL zone is the session's. */
static Expr *
local_time(Chain *chain, const Link *link, Node *zone)
{
	if (link->input_type != TIMESTAMPTZOID)
		return (Expr *) link->input;

	Expr *local = zone != NULL
					  ? sketch_call_of(F_TIMEZONE_TEXT_TIMESTAMPTZ, list_make2(zone, link->input))
					  : sketch_call_of(F_TIMESTAMP_TIMESTAMPTZ, list_make1(link->input));

	add_shift(chain, link, local);
	return local;
}

static bool
follow_extract(Chain *chain, const Link *link)
{
	const Const *name = linitial(link->arguments);

	if (!IsA(name, Const) || name->constisnull)
		return false;

	char *field = TextDatumGetCString(name->constvalue);

	for (char *letter = field; *letter != '\0'; letter++)
		*letter = (char) pg_ascii_tolower(*letter);
	if (strcmp(field, "epoch") == 0)
		return true;
	if (!is_time(link->input_type))
		return false;

	Expr *local = local_time(chain, link, NULL);

	chain->rounds = true;
	if (!IS_ANY_OF(field, "hour", "minute"))
	{
		/* These change only at midnight, but they also wrap round. */
		chain->is_closed = true;
		return IS_ANY_OF(field, "day", "dow", "isodow", "doy", "week", "month", "quarter", "year",
						 "isoyear");
	}
	if (link->input_type == DATEOID)
		return false;

	Datum cycle = CStringGetTextDatum(strcmp(field, "hour") == 0 ? "day" : "hour");

	add_witness(chain, sketch_call_of(F_DATE_TRUNC_TEXT_TIMESTAMP,
									  list_make2(sketch_constant(TEXTOID, cycle), local)));
	return true;
}

static bool
follow_time(Chain *chain, const Link *link)
{
	Oid result_type = exprType(link->call);

	if (result_type == INTERVALOID)
		return strcmp(link->name, "-") == 0;
	if (!is_time(result_type))
		return false;
	if (IS_ANY_OF(link->name, "date_trunc", "date"))
	{
		local_time(chain, link, list_length(link->arguments) == 3 ? lthird(link->arguments) : NULL);
		chain->rounds = true;
		return true;
	}
	if (strcmp(link->name, "date_bin") == 0)
	{
		chain->rounds = true;
		return link->place == 1;
	}
	add_shift(chain, link, link->call);
	return IS_ANY_OF(link->name, "timezone", "timestamp", "timestamptz", "+", "-");
}

/*
 * A rounding is computed at sample times, and for rows that a guard would keep from it.  So
 * an integer that could overflow there ends the chain, and is left for the query to compute.
 */
static bool
may_overflow(const Chain *chain, Oid type)
{
	return type == INT4OID ? chain->is_guarded || chain->is_scaled
						   : type == INT8OID && chain->is_guarded;
}

static bool
follow_number(Chain *chain, const Link *link)
{
	Oid result_type = exprType(link->call);
	bool divides = strcmp(link->name, "/") == 0;
	bool rounds =
		IS_ANY_OF(link->name, "floor", "ceil", "ceiling", "round", "trunc", "int4", "int8");

	chain->rounds |= rounds || (divides && (result_type == INT4OID || result_type == INT8OID));
	chain->is_scaled |= strcmp(link->name, "*") == 0;
	if (!is_number(result_type) || may_overflow(chain, result_type))
		return false;
	if (rounds || divides || IS_ANY_OF(link->name, "numeric", "float8"))
		return link->place == 0;
	return IS_ANY_OF(link->name, "+", "-", "*");
}

static bool
follow_link(Chain *chain, const Link *link)
{
	if (IS_ANY_OF(link->name, "<", "<=", ">=", ">"))
	{
		Oid other_type = exprType(list_nth(link->arguments, 1 - link->place));

		if (link->input_type == TIMESTAMPOID && other_type == TIMESTAMPTZOID)
			add_shift(chain, link,
					  sketch_call_of(F_TIMESTAMPTZ_TIMESTAMP, list_make1(link->input)));
		chain->rounds = chain->is_closed = true;
		return true;
	}
	chain->has_numbers |= !is_time(exprType(link->call));
	if (IS_ANY_OF(link->name, "extract", "date_part"))
		return follow_extract(chain, link);
	if (is_time(link->input_type))
		return follow_time(chain, link);
	return is_number(link->input_type) && follow_number(chain, link);
}

static bool
follow(Chain *chain, Node *node)
{
	Link link;

	check_stack_depth();
	if (list_member(chain->excluded, node))
		return false;
	if (IsA(node, Var))
		return equal(node, chain->column);
	if (IsA(node, RelabelType))
		return follow(chain, (Node *) ((RelabelType *) node)->arg);
	if (!read_link(node, &link) || !follow(chain, link.input) || chain->is_closed)
		return false;
	link.name = IsA(node, FuncExpr) ? get_func_name(((FuncExpr *) node)->funcid)
									: get_opname(((OpExpr *) node)->opno);
	return follow_link(chain, &link);
}

List *
sketch_witnesses_of(Node *expression, const Var *column, const List *excluded, bool is_guarded)
{
	Chain chain = {.column = column, .excluded = excluded, .is_guarded = is_guarded};

	if (IsA(expression, NullTest) && equal(((NullTest *) expression)->arg, column))
		return list_member(excluded, column) ? NIL : list_make1(expression);
	return follow(&chain, expression) && chain.rounds ? lcons(expression, chain.witnesses) : NIL;
}

List *
sketch_bounds_of(Node *condition, const Var *column)
{
	Chain chain = {.column = column};
	Link link;

	if (condition == NULL || !IsA(condition, OpExpr) || !read_link(condition, &link) ||
		!is_time(link.input_type))
		return NIL;
	if (strcmp(get_opname(((OpExpr *) condition)->opno), "=") == 0)
	{
		Node *left = linitial(link.arguments);
		Node *right = lsecond(link.arguments);

		return list_concat(sketch_bounds_of((Node *) sketch_comparison(left, ">=", right), column),
						   sketch_bounds_of((Node *) sketch_comparison(left, "<=", right), column));
	}
	if (!follow(&chain, condition) || chain.has_numbers)
		return NIL;
	return list_make1(lcons(condition, chain.witnesses));
}
