/*
 * filter_tables.h
 *	  Where things lie in a filter's tables, for the code that fills them and reads them.
 */
#ifndef SKETCH_CORE_FILTER_TABLES_H
#define SKETCH_CORE_FILTER_TABLES_H

#include "core/similar/filter.h"

static inline size_t
sketch_directory_length(const SketchFilter *filter)
{
	return ((size_t) 1 << filter->directory_bits) + 1;
}

static inline uint32_t *
sketch_directory_of(const SketchFilter *filter, size_t table)
{
	return filter->directories + table * sketch_directory_length(filter);
}

static inline uint32_t *
sketch_entries_of(const SketchFilter *filter, size_t table)
{
	return filter->entries + table * filter->table_rows * sketch_entry_words(filter);
}

/* The tag of a key, in the bits that it has in an entry. */
static inline uint32_t
sketch_entry_tag(const SketchFilter *filter, uint32_t key)
{
	return (key & ((UINT32_C(1) << filter->tag_bits) - 1)) * 2 * filter->skip_flag;
}

/*
 * Folds a signature of bits into one word.  A flipped bit flips one bit of that,
 * so two digests differ in no more bits than their signatures do.  The rotation
 * keeps a copied word from cancelling its original.
 */
static inline uint32_t
sketch_digest_of(const SketchFilter *filter, const uint8_t *signature)
{
	uint32_t digest = 0;

	for (size_t at = 0; filter->has_digests && at < sketch_metric_width(filter->metric); at += 4)
		digest = (digest << 7 | digest >> 25) ^ (uint32_t) sketch_load(signature + at, 4);
	return digest;
}

#endif /* SKETCH_CORE_FILTER_TABLES_H */
