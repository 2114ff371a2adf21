/*
 * bucket.h
 *	  The time bucket of a rollup: a grouping expression that rounds one column down.
 *
 * A bucket is a chain of the server's own functions, such as date_trunc, date_bin,
 * AT TIME ZONE and the cast to date.  So it is safe to compute with anyone's rights.
 *
 * Times are int64 here: days for a date, and microseconds for either timestamp.
 */
#ifndef SKETCH_PG_ROLLUP_BUCKET_H
#define SKETCH_PG_ROLLUP_BUCKET_H

#include "pg/base/compat.h"

#include "nodes/primnodes.h"

typedef struct SketchBucketing
{
	Var *column;
	Oid column_type; /* date, timestamp or timestamptz, without any domain */
	Oid type;		 /* of the buckets; likewise */
	List *steps;	 /* from the column outwards; NIL if the column is the bucket */
} SketchBucketing;

/* The times from first to last, both included. */
typedef struct SketchTimeSpan
{
	int64 first;
	int64 last;
	bool is_exact; /* if not, it also has times of other buckets */
} SketchTimeSpan;

extern int64 sketch_time_from_datum(Oid type, Datum time);
extern Datum sketch_time_to_datum(Oid type, int64 time);

/* Returns NULL if the expression is not a bucket. */
extern SketchBucketing *sketch_bucket_recognize(Expr *expression);

/* False for a time so remote that computing its bucket might overflow. */
extern bool sketch_bucket_can_compute(const SketchBucketing *bucket, int64 time);

extern int64 sketch_bucket_of(const SketchBucketing *bucket, int64 time);

/* The time at which the bucket of this value starts. */
extern int64 sketch_bucket_first_time(const SketchBucketing *bucket, int64 value);

/* A span that has every time whose bucket is between these two values. */
extern SketchTimeSpan sketch_bucket_span(const SketchBucketing *bucket, int64 least,
										 int64 greatest);

/* The span of one bucket.  This is quick if that is as long as the known span of another. */
extern SketchTimeSpan sketch_bucket_span_like(const SketchBucketing *bucket, int64 value,
											  int64 known_value, SketchTimeSpan known);

#endif /* SKETCH_PG_ROLLUP_BUCKET_H */
