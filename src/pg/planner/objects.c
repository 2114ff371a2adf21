/*
 * objects.c
 *	  Finds the SQL objects of the extension.
 */
#include "pg/planner/objects.h"

#include "access/htup_details.h"
#include "access/transam.h"
#include "catalog/dependency.h"
#include "catalog/pg_proc.h"
#include "commands/extension.h"
#include "nodes/nodeFuncs.h"
#include "nodes/pathnodes.h"
#include "optimizer/optimizer.h"
#include "utils/builtins.h"
#include "utils/catcache.h"
#include "utils/lsyscache.h"
#include "utils/syscache.h"

bool
sketch_owns_object(Oid catalog, Oid object)
{
	Oid extension =
		object >= FirstNormalObjectId ? getExtensionOfObject(catalog, object) : InvalidOid;

	return OidIsValid(extension) && (extension == get_extension_oid("sketch", true) ||
									 extension == get_extension_oid("sketch_hll_compat", true));
}

bool
sketch_builds_sketches(const PlannerInfo *root)
{
	ListCell *cell;

	foreach (cell, pull_var_clause(
					   (Node *) list_make2(root->processed_tlist, root->parse->havingQual),
					   PVC_INCLUDE_AGGREGATES | PVC_RECURSE_WINDOWFUNCS | PVC_INCLUDE_PLACEHOLDERS))
	{
		const Aggref *call = lfirst(cell);

		if (IsA(call, Aggref) && call->aggfnoid >= FirstNormalObjectId &&
			sketch_owns_object(ProcedureRelationId, call->aggfnoid))
			return true;
	}
	return false;
}

static bool
is_added(Oid function, void *unused)
{
	return function >= FirstNormalObjectId;
}

bool
sketch_calls_added_function(Node *node)
{
	return check_functions_in_node(node, is_added, NULL);
}

Oid
sketch_own_function(const char *name, int argument_count, const Oid *types)
{
	CatCList *named = SearchSysCacheList1(PROCNAMEARGSNSP, CStringGetDatum(name));
	Oid found = InvalidOid;

	for (int i = 0; i < named->n_members && !OidIsValid(found); i++)
	{
		Form_pg_proc function = (Form_pg_proc) GETSTRUCT(&named->members[i]->tuple);

		if (function->pronargs == argument_count &&
			memcmp(function->proargtypes.values, types, argument_count * sizeof(Oid)) == 0 &&
			sketch_owns_object(ProcedureRelationId, function->oid))
			found = function->oid;
	}
	ReleaseSysCacheList(named);
	return found;
}

char *
sketch_own_function_name(Oid function)
{
	return sketch_owns_object(ProcedureRelationId, function) ? get_func_name(function) : NULL;
}

char *
sketch_qualified_name(const char *name)
{
	/* Before server 16, an extension's schema can be had only through one of its members. */
	Oid member = sketch_own_function("minhash_threshold", 0, (Oid[]){InvalidOid});

	return quote_qualified_identifier(get_namespace_name(get_func_namespace(member)), name);
}
