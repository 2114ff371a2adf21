/*
 * attempt.h
 *	  The state of an attempt to answer one level of a query from one rollup.
 */
#ifndef SKETCH_PG_ANSWER_ATTEMPT_H
#define SKETCH_PG_ANSWER_ATTEMPT_H

#include "pg/answer/request.h"
#include "pg/rollup/rollup.h"

typedef struct SketchScanCost
{
	double rows; /* of the scan */
	int width;
	Cost scan_cost;
	Cost saving;   /* in the whole query */
	bool is_stale; /* the scan would now read only the table */
} SketchScanCost;

typedef struct SketchMatch
{
	const SketchRollup *rollup;
	int table;		/* in the query's range table, where the scan takes its place */
	List *keys;		/* the rollup's, with their table in that place */
	List *measures; /* likewise */
	Var *time;		/* the column of the bucket, likewise; NULL if there is none */

	Query *query; /* rewritten, but with the table still in it */
	SketchRequest request;
	List *arguments;
	SketchScanCost estimate;

	bool is_guarded; /* a CASE or a FILTER is around the expression that is being rewritten */
	bool has_failed;
	bool explains; /* go on after a failure, to find all its reasons */
	List *reasons;
} SketchMatch;

/* The arguments are evaluated only if someone will read the reason. */
#define sketch_reject(match, ...)                                                                  \
	do                                                                                             \
	{                                                                                              \
		(match)->has_failed = true;                                                                \
		if ((match)->explains)                                                                     \
			sketch_add_reason(match, psprintf(__VA_ARGS__));                                       \
	} while (0)

extern void sketch_add_reason(SketchMatch *match, char *reason);

/* An expression as text, for a reason.  NULL unless it reads the table alone. */
extern const char *sketch_match_text(const SketchMatch *match, const void *expression);

/* Asks the scan for a column, and returns the Var that reads it. */
extern Expr *sketch_request_column(SketchMatch *match, void *expression, int place);

/* A trial is a copy that gives no reasons.  If it has not failed, its requests can be kept. */
extern SketchMatch sketch_begin_trial(const SketchMatch *match);
extern void sketch_keep_trial(SketchMatch *match, const SketchMatch *trial);

#endif /* SKETCH_PG_ANSWER_ATTEMPT_H */
