/*
 * host.h
 *	  What the core asks of the program around it: memory, and a chance to cancel.
 */
#ifndef SKETCH_CORE_HOST_H
#define SKETCH_CORE_HOST_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/*
 * Checks an invariant of the code, never an input.  The tests turn these on,
 * and so does a server that was configured with --enable-cassert.
 */
#ifdef SKETCH_ASSERTIONS
#undef NDEBUG /* some builds of the server pass it on to extensions */
#include <assert.h>
#define SKETCH_ASSERT(condition) assert(condition)
#else
#define SKETCH_ASSERT(condition) ((void) sizeof(condition))
#endif

/*
 * No callback reports failure: one that cannot go on does not return.  The
 * host then discards the sketch in hand, along with whatever was allocated.
 */
typedef struct SketchHost
{
	void *(*resize)(void *memory, size_t size); /* memory may be NULL */
	void (*release)(void *memory);				/* memory is never NULL */
	void (*poll)(void);							/* called often during long loops */
} SketchHost;

/* This and sketch_kernels_init() must precede every other call into the core. */
extern void sketch_host_init(const SketchHost *callbacks);

/* Allocate memory, as it comes or zeroed.  They never return NULL. */
extern void *sketch_alloc(size_t size);
extern void *sketch_alloc_zero(size_t size);

/* Changes the size of an allocation, which may move; allocates if memory is NULL. */
extern void *sketch_resize(void *memory, size_t size);

/* Frees an allocation; does nothing if memory is NULL. */
extern void sketch_free(void *memory);

#define SKETCH_CACHE_LINE 64

/* The first cache line of an allocation, which should be SKETCH_CACHE_LINE bytes longer for it. */
static inline uint8_t *
sketch_first_line(void *memory)
{
	return (uint8_t *) memory + -(uintptr_t) memory % SKETCH_CACHE_LINE;
}

/* Lets the host cancel the work, in which case the call does not return. */
extern void sketch_poll(void);

/* Polls at every 65,536th step, for loops whose steps take nanoseconds. */
static inline void
sketch_poll_step(size_t step)
{
	if ((step & 0xFFFF) == 0xFFFF)
		sketch_poll();
}

/* Compiles a function a second time for AVX2, and lets the loader choose between the two. */
#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__)
#define SKETCH_VECTORIZED __attribute__((target_clones("avx2", "default")))
#else
#define SKETCH_VECTORIZED
#endif

#define SKETCH_MIN(a, b) ((a) < (b) ? (a) : (b))
#define SKETCH_MAX(a, b) ((a) > (b) ? (a) : (b))
#define SKETCH_CLAMP(x, low, high) SKETCH_MIN(SKETCH_MAX(x, low), high)

#endif /* SKETCH_CORE_HOST_H */
