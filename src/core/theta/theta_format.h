/*
 * theta_format.h
 *	  Between a sample and the body of a value.
 */
#ifndef SKETCH_CORE_THETA_FORMAT_H
#define SKETCH_CORE_THETA_FORMAT_H

#include "core/model/value.h"
#include "core/theta/theta_ceiling.h"

/* Reads only the start of a value, which may be empty. */
extern SketchStatus sketch_theta_summary(const SketchValue *value, SketchThetaSummary *summary);

/*
 * Decodes a whole value that is not empty into a new sample, whose threshold is
 * at most limit.  Hashes past that are not read.  A failure allocates nothing.
 */
extern SketchStatus sketch_theta_decode(const SketchValue *value, uint64_t limit,
										SketchThetaSample *sample);

/*
 * About how many of a body's bytes decoding reads for a limit, erring high.
 * length is all of them.
 */
extern size_t sketch_theta_bytes_below(const SketchThetaSummary *summary, size_t length,
									   uint64_t limit);

/* Appends the body for a trimmed sample, and its ceiling or SKETCH_THETA_NO_CEILING. */
extern void sketch_theta_encode(const SketchThetaSample *sample, uint64_t ceiling,
								SketchBuffer *out);

#endif /* SKETCH_CORE_THETA_FORMAT_H */
