/*
 * verdict.h
 *	  Decides which buckets can stand in for their rows in one run of a scan.
 */
#ifndef SKETCH_PG_ANSWER_VERDICT_H
#define SKETCH_PG_ANSWER_VERDICT_H

#include "pg/answer/request.h"
#include "pg/rollup/bucket.h"

typedef enum SketchVerdict
{
	SKETCH_UNWANTED, /* no row of the bucket meets the conditions */
	SKETCH_WHOLE,	 /* all meet them, and have the same roundings */
	SKETCH_RAGGED	 /* its rows must be read */
} SketchVerdict;

/* No time outside these bounds meets the conditions.  They can be PG_INT64_MIN and _MAX. */
typedef struct SketchBounds
{
	int64 first;
	int64 last;
} SketchBounds;

typedef struct SketchJudge SketchJudge;

/* The request must have no unbound argument. */
extern SketchJudge *sketch_judge_create(const SketchBucketing *bucket,
										const SketchRequest *request);

/* The times of a bucket. */
extern SketchTimeSpan sketch_judge_span(SketchJudge *judge, int64 bucket);

/* Whether a rounding changes within a span.  This evaluates only witnesses, so any span will do. */
extern bool sketch_judge_cuts(SketchJudge *judge, const SketchTimeSpan *span);

/*
 * The bucket must have rows, since a condition may raise an error for other times.
 * A NULL span stands for the bucket of NULL.
 */
extern SketchVerdict sketch_judge_verdict(SketchJudge *judge, const SketchTimeSpan *span);

/* The roundings of a whole bucket, at their places among the request's columns. */
extern NullableDatum *sketch_judge_roundings(SketchJudge *judge, const SketchTimeSpan *span);

/* The bounds of the time column.  Without a margin they serve only for estimates. */
extern SketchBounds sketch_judge_times(SketchJudge *judge, bool with_margin);

/* The bounds of the buckets of those times. */
extern SketchBounds sketch_judge_buckets(SketchJudge *judge, SketchBounds times);

#endif /* SKETCH_PG_ANSWER_VERDICT_H */
