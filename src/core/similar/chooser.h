/*
 * chooser.h
 *	  Choosing how each probe of a search finds its candidates.
 */
#ifndef SKETCH_CORE_CHOOSER_H
#define SKETCH_CORE_CHOOSER_H

#include "core/similar/filter.h"
#include "core/similar/sweep.h"

#define SKETCH_MAX_FILTERS 2

typedef enum SketchMethod
{
	SKETCH_BY_TRIAL, /* a few rows of each bucket, and then another choice */
	SKETCH_BY_BUCKETS,
	SKETCH_BY_SWEEP,
	SKETCH_ROW_BY_ROW
} SketchMethod;

/* How many probes each method has served. */
typedef struct SketchMethodUsage
{
	uint64_t by_buckets;
	uint64_t by_sweep;
	uint64_t row_by_row;
} SketchMethodUsage;

/* Starts as zeros, but for the first three fields. */
typedef struct SketchChooser
{
	const SketchRows *rows;
	size_t memory; /* what is left for filters and the sweep */
	double expected_probes;

	/* The filters, and what decides when to build the next. */
	SketchFilter filters[SKETCH_MAX_FILTERS];
	int filter_count;
	double filter_price;	  /* of building it; 0 if not yet known, infinite if there is none */
	double filter_probe_cost; /* of using it */
	double probes_started;
	double recent_probes; /* since the last was built */
	double recent_cost;
	double bucket_saving; /* what buckets have lately saved over full passes, less their lookups */

	SketchSweep *sweep;
	SketchMethodUsage usage;

	/* The batch. */
	const uint8_t *const *probes;
	int probe_count;
	uint32_t swept; /* a bit for each probe whose candidates the sweep holds */

	/* The probe under way, and the filter that holds its buckets, if any does. */
	int probe;
	SketchFilter *filter;
} SketchChooser;

/* The memory for each row with which a search has both a filter and a sweep. */
extern size_t sketch_chooser_row_bytes(SketchMetric metric);

/* The nanoseconds that a search of rows signatures takes for all its probes, if few are alike. */
extern double sketch_chooser_cost(SketchMetric metric, uint32_t rows, double probes);

/* Takes the next batch of probes, and may build a filter for them. */
extern void sketch_chooser_announce(SketchChooser *chooser, const uint8_t *const *probes,
									int count);

/*
 * Chooses the method for a probe of the batch, and readies the buckets or the
 * sweep that it needs.
 */
extern SketchMethod sketch_chooser_start(SketchChooser *chooser, int probe);

/* Chooses again after a trial, which may have emptied the buckets.  Never asks for another. */
extern SketchMethod sketch_chooser_after_trial(SketchChooser *chooser);

/* Frees the filters and the sweep. */
extern void sketch_chooser_clear(SketchChooser *chooser);

#endif /* SKETCH_CORE_CHOOSER_H */
