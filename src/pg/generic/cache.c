/*
 * cache.c
 *	  Finds a query's cache, and decides which values it keeps.
 *
 * The key is the bytes of a TOAST pointer, or of a value compressed in line.
 * The datum's address would not do, because a PL/pgSQL variable can get a new
 * value at the same address.
 *
 * A join reads the same values in a cycle.  If they do not all fit, evicting the
 * one used longest ago would always evict the next one needed.  So a kept value
 * gives way only if it lay unused for all the time in which another was read often
 * enough to earn its place.  The values that fit then stay, and only the rest are slow.
 */
#include "pg/generic/cache.h"

#include "access/detoast.h"
#include "utils/memutils.h"

#include "core/base/hash.h"
#include "pg/base/setting.h"

/* A scan meets each value once, so their keys get only this much of the cache. */
#define MOST_MET 4096
#define MET_SHARE 8

/*
 * Once that is full, one new key in this many goes to the head of the list, and
 * the others are the next to go.  Keys then last long enough for a far longer
 * cycle to meet some of them again, and those are kept.
 */
#define ADMITTED_ONE_IN 32

static int cache_memory = 256 * 1024; /* kB */

static dlist_head caches = DLIST_STATIC_INIT(caches);

static void
forget_cache(void *cache)
{
	dlist_delete(&((SketchCache *) cache)->among_caches);
}

SketchCache *
sketch_cache_of(MemoryContext query)
{
	dlist_iter iter;

	dlist_foreach (iter, &caches)
	{
		SketchCache *cache = dlist_container(SketchCache, among_caches, iter.cur);

		if (cache->query == query)
			return cache;
	}

	MemoryContext context = AllocSetContextCreate(query, "stored sketches", ALLOCSET_SMALL_SIZES);
	SketchCache *cache = MemoryContextAlloc(context, sizeof(SketchCache));
	HASHCTL control = {
		.keysize = sizeof(uint64), .entrysize = sizeof(SketchCacheEntry), .hcxt = context};

	*cache = (SketchCache){.query = query,
						   .context = context,
						   .entries = hash_create("stored sketches", 16, &control,
												  HASH_ELEM | HASH_BLOBS | HASH_CONTEXT),
						   .on_reset = {.func = forget_cache, .arg = cache}};
	dlist_init(&cache->met.by_use);
	dlist_init(&cache->kept.by_use);
	dlist_push_head(&caches, &cache->among_caches);
	MemoryContextRegisterResetCallback(context, &cache->on_reset);
	return cache;
}

static size_t
memory_limit(void)
{
	return (size_t) Min((uint64) cache_memory * 1024, SIZE_MAX);
}

static size_t
entry_bytes(const SketchCacheEntry *entry)
{
	return sizeof(SketchCacheEntry) + VARSIZE_ANY(entry->key) + entry->allocated;
}

static SketchCacheEntry *
oldest(SketchCacheList *list)
{
	return dlist_tail_element(SketchCacheEntry, by_use, &list->by_use);
}

static void
enlist(SketchCacheList *list, SketchCacheEntry *entry, bool at_head)
{
	if (at_head)
		dlist_push_head(&list->by_use, &entry->by_use);
	else
		dlist_push_tail(&list->by_use, &entry->by_use);
	list->count++;
	list->bytes += entry_bytes(entry);
}

/* Takes an entry off its list, and frees its value. */
static void
release(SketchCache *cache, SketchCacheEntry *entry)
{
	SketchCacheList *list = entry->allocation != NULL ? &cache->kept : &cache->met;

	dlist_delete(&entry->by_use);
	list->count--;
	list->bytes -= entry_bytes(entry);
	if (entry->allocation != NULL)
		pfree(entry->allocation);
	entry->allocation = NULL;
	entry->allocated = entry->kept = 0;
}

static void
evict(SketchCache *cache, SketchCacheEntry *entry)
{
	cache->evictions++;
	release(cache, entry);
	pfree(entry->key);
	hash_search(cache->entries, &entry->hash, HASH_REMOVE, NULL);
}

/* Returns whether any key had to go. */
static bool
make_room_for_key(SketchCache *cache)
{
	uint64 evictions = cache->evictions;

	while (cache->met.count >= MOST_MET || cache->met.bytes > memory_limit() / MET_SHARE)
		evict(cache, oldest(&cache->met));
	return cache->evictions != evictions;
}

SketchCacheEntry *
sketch_cache_find(SketchCache *cache, const struct varlena *toasted)
{
	size_t key_length = VARSIZE_ANY(toasted);
	uint64 hash = sketch_hash_bytes(toasted, key_length);
	SketchCacheEntry *entry;

	/* If another value has this hash, the next free hash stands in for it. */
	for (; (entry = hash_search(cache->entries, &hash, HASH_FIND, NULL)) != NULL; hash++)
		if (sketch_cache_matches(entry, toasted))
		{
			sketch_cache_use(cache, entry);
			return entry;
		}

	bool was_full = make_room_for_key(cache);
	struct varlena *key =
		memcpy(MemoryContextAlloc(cache->context, key_length), toasted, key_length);

	entry = hash_search(cache->entries, &hash, HASH_ENTER, NULL);
	*entry = (SketchCacheEntry){.hash = hash,
								.key = key,
								.length = toast_raw_datum_size(PointerGetDatum(key)) - VARHDRSZ,
								.last_use = ++cache->clock};
	enlist(&cache->met, entry, !was_full || sketch_remix(0, cache->clock) % ADMITTED_ONE_IN == 0);
	return entry;
}

/* The bytes that an entry's value could have without evicting another. */
static size_t
room_for(const SketchCache *cache, const SketchCacheEntry *entry)
{
	size_t used = cache->met.bytes + cache->kept.bytes - entry->allocated;

	return memory_limit() - Min(used, memory_limit());
}

uint8_t *
sketch_cache_reserve(SketchCache *cache, SketchCacheEntry *entry, size_t least, size_t *length)
{
	if (least > memory_limit())
		return NULL;

	/* This spares the other argument of the call in progress, which has only just been used. */
	while (room_for(cache, entry) < entry->length && cache->kept.count > 0 &&
		   oldest(&cache->kept)->last_use < entry->spending_since)
		evict(cache, oldest(&cache->kept));
	*length = Min(entry->length, room_for(cache, entry));
	if (*length < least)
		return NULL;

	/* The entry must be on a list whenever an error can be raised. */
	release(cache, entry);
	enlist(&cache->met, entry, true);

	void *allocation = MemoryContextAlloc(cache->context, *length + PG_CACHE_LINE_SIZE);

	release(cache, entry);
	entry->allocation = allocation;
	entry->allocated = *length;
	enlist(&cache->kept, entry, true);

	/* The whole value would end on a cache line, so that each block of a filter is one line. */
	return (uint8_t *) allocation + -((uintptr_t) allocation + entry->length) % PG_CACHE_LINE_SIZE;
}

void
sketch_cache_init(void)
{
	sketch_define_memory_setting(
		"sketch.cache_memory",
		"Sets the most memory in which a query keeps the stored sketches that it meets again.",
		NULL, &cache_memory);
}
