/*
 * stored.c
 *	  Reads toasted sketches by slices, and caches those that are read repeatedly.
 *
 * A stored sketch arrives as a TOAST pointer on every call, even from a scalar
 * subquery.  We cannot know whether it will come once or a billion times, so we
 * read only what each call needs until that has cost as much as reading all of
 * it, and then keep it.  That never costs more than twice the better choice.
 * If there is room for only the start of it, slices within that are still free.
 */
#include "pg/generic/stored.h"

#include "access/detoast.h"

#include "pg/generic/datum.h"

/* Fetching one slice takes about as long as reading SLICE_COST bytes of a whole value. */
#define SLICE_COST 8192

/* Enough for the header and for all that SKETCH_READS_START stands for. */
#define START_BYTES 256

/* A large value is loaded in steps of this size, so that it is never in memory twice. */
#define LOADING_STEP (1 << 20)

bool
sketch_has_cheap_slices(const struct varlena *toasted)
{
	varatt_external pointer;

	if (!VARATT_IS_EXTERNAL_ONDISK(toasted))
		return false;
	VARATT_EXTERNAL_GET_POINTER(pointer, toasted);
	return !VARATT_EXTERNAL_IS_COMPRESSED(pointer);
}

/* Loads the value into the cache, or as much as there is room for, if that is at least least. */
static void
load(SketchCache *cache, SketchCacheEntry *entry, struct varlena *toasted, size_t least)
{
	size_t length;
	uint8_t *bytes = sketch_cache_reserve(cache, entry, least, &length);

	entry->spent = 0;
	if (bytes == NULL)
		return;

	size_t step = sketch_has_cheap_slices(toasted) ? LOADING_STEP : length;

	for (size_t offset = 0; offset < length; offset += step)
	{
		size_t wanted = Min(step, length - offset);
		struct varlena *part = detoast_attr_slice(toasted, (int32) offset, (int32) wanted);

		if (VARSIZE_ANY_EXHDR(part) != wanted)
			elog(ERROR, "compressed sketch is shorter than its header says");
		memcpy(bytes + offset, VARDATA_ANY(part), wanted);
		pfree(part);
	}
	entry->bytes = bytes;
	entry->kept = length;
}

static pg_noinline const SketchValue *
point_at_new_header(SketchStored *stored, const SketchType *type, const uint8_t *bytes,
					size_t length)
{
	SketchValue value;

	sketch_check(sketch_value_open(&value, type, bytes, length), type);
	stored->value = value;
	memcpy(stored->header, bytes, SKETCH_HEADER_BYTES);
	stored->header_number++;
	return &stored->value;
}

/* Points the value at length bytes.  A header that was just checked is not checked again. */
static inline const SketchValue *
point_at(SketchStored *stored, const SketchType *type, const uint8_t *bytes, size_t length)
{
	if (stored->header_number == 0 || length != SKETCH_HEADER_BYTES + stored->value.length ||
		memcmp(stored->header, bytes, SKETCH_HEADER_BYTES) != 0)
		return point_at_new_header(stored, type, bytes, length);
	stored->value.body = bytes + SKETCH_HEADER_BYTES;
	return &stored->value;
}

static inline const SketchValue *
point_at_whole(SketchStored *stored, const SketchType *type, const struct varlena *whole)
{
	return point_at(stored, type, sketch_varlena_bytes(whole), VARSIZE_ANY_EXHDR(whole));
}

static const uint8_t *
read_slice(const SketchValue *value, size_t offset, size_t length)
{
	const SketchStored *stored = value->source;

	offset += SKETCH_HEADER_BYTES;
	if (offset + length <= stored->start_length)
		return stored->start + offset;
	return sketch_varlena_bytes(
		detoast_attr_slice(stored->toasted, (int32) offset, (int32) length));
}

static const SketchValue *
open_by_slices(SketchStored *stored, const SketchType *type, struct varlena *toasted)
{
	const SketchCacheEntry *entry = stored->entry;

	stored->toasted = toasted;
	stored->start = entry->kept > 0
						? entry->bytes
						: sketch_varlena_bytes(detoast_attr_slice(toasted, 0, START_BYTES));
	stored->start_length = Max(entry->kept, START_BYTES);
	point_at(stored, type, stored->start, entry->length);
	stored->value.body = NULL;
	stored->value.slice = read_slice;
	stored->value.source = stored;
	return &stored->value;
}

/*
 * Reads a value that is not all in the cache: whole if that is as cheap, and
 * otherwise by slices.
 */
static pg_noinline const SketchValue *
open_uncached(SketchStored *stored, const SketchType *type, struct varlena *toasted,
			  SketchReads reads)
{
	SketchCacheEntry *entry = stored->entry;
	size_t length = entry->length;
	size_t cost =
		sketch_has_cheap_slices(toasted) ? Min((size_t) reads * SLICE_COST, length) : length;

	/* Loading replaces a start that is kept, which another argument of this call may be reading. */
	if (entry->spent >= length && (entry->kept == 0 || entry->last_reader == stored))
	{
		/* A start is of use only to slices, and is loaded again only to grow by half. */
		load(stored->cache, entry, toasted,
			 cost == length ? length
							: SKETCH_CLAMP(entry->kept + entry->kept / 2, SLICE_COST, length));
		stored->evictions = stored->cache->evictions;
	}
	if (entry->kept == length)
		return point_at(stored, type, entry->bytes, length);
	if (entry->spent == 0)
		entry->spending_since = entry->last_use;
	entry->spent += cost;
	entry->last_reader = stored;
	if (cost == length)
		return point_at_whole(stored, type, detoast_attr(toasted));
	return open_by_slices(stored, type, toasted);
}

static pg_noinline void
find_entry(SketchStored *stored, MemoryContext query, const struct varlena *toasted)
{
	if (stored->cache == NULL)
		stored->cache = sketch_cache_of(query);
	stored->entry = sketch_cache_find(stored->cache, toasted);
	stored->evictions = stored->cache->evictions;
}

const SketchValue *
sketch_stored_open(SketchStored *stored, MemoryContext query, const SketchType *type, Datum datum,
				   SketchReads reads)
{
	struct varlena *varlena = (struct varlena *) DatumGetPointer(datum);

	if (!VARATT_IS_EXTERNAL(varlena) && !VARATT_IS_COMPRESSED(varlena))
		return point_at_whole(stored, type, varlena);

	/* A pointer into memory does not identify the bytes behind it, so it cannot be a key. */
	if (VARATT_IS_EXTERNAL(varlena) && !VARATT_IS_EXTERNAL_ONDISK(varlena))
		return point_at_whole(stored, type, detoast_attr(varlena));

	if (stored->entry != NULL && stored->evictions == stored->cache->evictions &&
		sketch_cache_matches(stored->entry, varlena))
		sketch_cache_use(stored->cache, stored->entry);
	else
		find_entry(stored, query, varlena);
	if (stored->entry->kept < stored->entry->length)
		return open_uncached(stored, type, varlena, reads);
	return point_at(stored, type, stored->entry->bytes, stored->entry->length);
}
