/*
 * state.c
 *	  Creates aggregate states, and moves their hashes on into their sketches.
 */
#include "pg/generic/state.h"

#include "nodes/execnodes.h"

#include "pg/generic/call.h"

/* Blocks no larger than the least work_mem, which the states count against. */
#define STATES_BLOCK ((Size) 64 * 1024)

static void
forget_groups(void *site)
{
	((SketchSite *) site)->groups = NULL;
}

/*
 * A hash aggregate keeps its keys in the context that it offers us.  With our
 * states in a child of that, the keys lie close together, and more of them stay
 * in cache.  The server deletes the child between batches.
 */
static SketchGroups *
create_groups(SketchSite *site, MemoryContext offered)
{
	MemoryContext context =
		AllocSetContextCreate(offered, "sketch states", 0, ALLOCSET_SMALL_INITSIZE, STATES_BLOCK);
	SketchGroups *groups = MemoryContextAlloc(context, sizeof(SketchGroups));

	*groups = (SketchGroups){.context = context,
							 .on_reset = {.func = forget_groups, .arg = site},
							 .kind = site->keyer.kind};
	MemoryContextRegisterResetCallback(context, &groups->on_reset);
	return groups;
}

SketchState *
sketch_state_create(FunctionCallInfo fcinfo, const SketchType *type, SketchSize size, bool batched)
{
	SketchSite *site = sketch_site(fcinfo);
	MemoryContext context;

	if (!AggCheckCallContext(fcinfo, &context))
		elog(ERROR, "%s aggregate function called in non-aggregate context", type->name);
	if (IsA(fcinfo->context, AggState) && ((AggState *) fcinfo->context)->aggstrategy == AGG_HASHED)
	{
		if (site->groups == NULL)
			site->groups = create_groups(site, context);
		SKETCH_ASSERT(MemoryContextGetParent(site->groups->context) == context);
		context = site->groups->context;
	}

	SketchState *state = MemoryContextAlloc(
		context, sizeof(SketchState) + (batched ? SKETCH_STATE_BATCH * sizeof(uint64_t) : 0));

	*state = (SketchState){.sketch = {.type = type, .size = size}, .groups = site->groups};
	return state;
}

static void
add_pending_items(Sketch *sketch, const SketchState *state)
{
	for (uint32 i = 0; i < state->pending_count; i++)
	{
		uint8_t bytes[8];

		sketch_store(bytes, 8, state->pending[i]);

		SketchKey key = {state->pending_kind, sketch_hash_word(state->pending[i]), bytes, 8};

		sketch_take_key(sketch, &key, 1);
	}
}

static void
add_pending(Sketch *sketch, const SketchState *state)
{
	if (sketch->type->add_hashes == NULL)
	{
		add_pending_items(sketch, state);
		return;
	}

	SketchStatus status =
		sketch_add_hashes(sketch, state->pending_kind, state->pending, state->pending_count);

	if (status != SKETCH_OK)
		sketch_fail_key(status, sketch, &(SketchKey){.kind = state->pending_kind});
}

void
sketch_state_flush(SketchState *state)
{
	MemoryContext caller = sketch_state_enter(state);

	add_pending(&state->sketch, state);
	state->pending_count = 0;
	MemoryContextSwitchTo(caller);
}

void
sketch_groups_drain(SketchGroups *groups)
{
	/* The headers have arrived by now.  They tell which line of each state comes next. */
	for (int i = 0; i < groups->queued; i++)
	{
		const SketchState *state = groups->queue[i].state;

		__builtin_prefetch(&state->pending[state->pending_count], 1);
	}
	for (int i = 0; i < groups->queued; i++)
		sketch_state_append(groups->queue[i].state, groups->kind, groups->queue[i].hash);
	groups->queued = 0;
}

void
sketch_state_catch_up(SketchState *state)
{
	if (state->groups != NULL)
		sketch_groups_drain(state->groups);
	if (state->pending_count > 0)
		sketch_state_flush(state);
}

const Sketch *
sketch_state_result(SketchState *state, Sketch *scratch)
{
	*scratch = (Sketch){.type = state->sketch.type, .size = state->sketch.size};
	if (state->groups != NULL)
		sketch_groups_drain(state->groups);
	if (state->pending_count > 0 && state->sketch.state == NULL)
	{
		add_pending(scratch, state);
		return scratch;
	}
	if (state->pending_count > 0)
		sketch_state_flush(state);
	return &state->sketch;
}
