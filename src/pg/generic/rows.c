/*
 * rows.c
 *	  Makes the tuplestore in which a function returns its rows.
 */
#include "pg/generic/rows.h"

#include "funcapi.h"
#include "miscadmin.h"

Tuplestorestate *
sketch_return_rows(FunctionCallInfo fcinfo, TupleDesc *shape)
{
	ReturnSetInfo *result = (ReturnSetInfo *) fcinfo->resultinfo;

	if (result == NULL || !IsA(result, ReturnSetInfo) ||
		(result->allowedModes & SFRM_Materialize) == 0)
		elog(ERROR, "set-valued function called in context that cannot accept a set");
	if (get_call_result_type(fcinfo, NULL, shape) != TYPEFUNC_COMPOSITE)
		elog(ERROR, "return type must be a row type");

	/*
	 * A lateral call comes once a row, so only what the executor frees goes in the
	 * query's memory.
	 */
	MemoryContext caller = MemoryContextSwitchTo(result->econtext->ecxt_per_query_memory);

	result->returnMode = SFRM_Materialize;
	result->setDesc = *shape = CreateTupleDescCopy(*shape);
	result->setResult =
		tuplestore_begin_heap(result->allowedModes & SFRM_Materialize_Random, false, work_mem);
	MemoryContextSwitchTo(caller);
	return result->setResult;
}
