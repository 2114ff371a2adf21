/*
 * hll_format.c
 *	  The body of an hll.
 *
 *	tokens	| 0 | count | for each, ascending: gap from the last register, level
 *	dense	| 1 | full levels | stored levels | ones in each stored level | levels
 *
 * Counts are varints, gaps Rice codes, and a token's level a Rice code with
 * k = 0.  A stored level is a raw bitmap or, if under a quarter of its cells
 * differ from the rest, the gaps between those, padded to a byte.
 *
 * The counts come first so that an estimate decodes nothing.  The levels run
 * from highest to lowest so that a union can stop at those it already has full.
 */
#include "core/hll_state.h"

#include "core/kernels.h"
#include "core/rice.h"

#define FORM_TOKENS 0
#define FORM_DENSE 1
#define TOKEN_REGISTERS (UINT32_C(1) << SKETCH_HLL_TOKEN_LOG2M)

/* A gap takes at most 29 bits on average, and a level 39. */
#define MAX_TOKEN_BYTES 9
#define MAX_COUNTS_BYTES (3 + 4 * SKETCH_HLL_LEVELS)

typedef struct Layout
{
	SketchHllCensus census;
	int full_levels;
	int levels;		/* full and stored */
	size_t payload; /* where the tokens or levels start */
} Layout;

/* How a level with so many ones is written. */
typedef struct LevelCoding
{
	bool raw;
	bool inverted; /* the gaps lie between zeros */
	uint32_t gaps;
	int k;
} LevelCoding;

static LevelCoding
level_coding(uint32_t ones, int log2m)
{
	uint32_t registers = UINT32_C(1) << log2m;
	uint32_t minority = SKETCH_MIN(ones, registers - ones);

	return (LevelCoding){.raw = minority >= registers / 4,
						 .inverted = minority != ones,
						 .gaps = minority,
						 .k = minority == 0 ? 0 : sketch_rice_parameter(minority, registers)};
}

static void
encode_tokens(const SketchHll *hll, SketchBuffer *out)
{
	uint32_t count = hll->tokens.entries;
	uint64_t *tokens = sketch_table_sorted(&hll->tokens);
	int k = sketch_rice_parameter(count, TOKEN_REGISTERS);
	uint32_t previous = 0;

	sketch_buffer_put(out, 1, FORM_TOKENS);
	sketch_buffer_put_varint(out, count);

	SketchRiceWriter writer = {.at = sketch_buffer_reserve(out, count * MAX_TOKEN_BYTES + 8)};

	for (uint32_t i = 0; i < count; i++)
	{
		sketch_rice_put(&writer, SKETCH_HLL_TOKEN_REGISTER(tokens[i]) - previous, k);
		sketch_rice_put(&writer, (uint32_t) SKETCH_HLL_TOKEN_LEVEL(tokens[i]), 0);
		previous = SKETCH_HLL_TOKEN_REGISTER(tokens[i]);
	}
	out->length = (size_t) (sketch_rice_end(&writer) - out->data);
	sketch_free(tokens);
}

static void
encode_level(const uint8_t *bitmap, size_t length, LevelCoding coding, SketchBuffer *out)
{
	if (coding.raw)
	{
		sketch_buffer_append(out, bitmap, length);
		return;
	}

	/* Gaps never take more than the bitmap would. */
	SketchRiceWriter writer = {.at = sketch_buffer_reserve(out, length + 8)};
	size_t word_bytes = SKETCH_MIN(length, 8);
	uint64_t flip = coding.inverted ? UINT64_MAX >> (64 - 8 * word_bytes) : 0;
	uint32_t next = 0;

	for (size_t byte = 0; byte < length; byte += word_bytes)
	{
		uint64_t word = sketch_load_narrow(bitmap + byte, word_bytes) ^ flip;

		for (; word != 0; word &= word - 1)
		{
			uint32_t reg = (uint32_t) (8 * byte) + (uint32_t) __builtin_ctzll(word);

			sketch_rice_put(&writer, reg - next, coding.k);
			next = reg + 1;
		}
	}
	out->length = (size_t) (sketch_rice_end(&writer) - out->data);
}

static void
encode_dense(const SketchHll *hll, SketchBuffer *out)
{
	size_t level_bytes = sketch_hll_level_bytes(hll->log2m);
	SketchHllCensus census;
	int levels = hll->levels;
	int full_levels = 0;

	sketch_hll_state_census(hll, &census);
	while (levels > 0 && census.ones[levels - 1] == 0)
		levels--;
	while (full_levels < levels && census.ones[full_levels] == 8 * level_bytes)
		full_levels++;

	sketch_buffer_put(out, 1, FORM_DENSE);
	sketch_buffer_put(out, 1, (uint64_t) full_levels);
	sketch_buffer_put(out, 1, (uint64_t) (levels - full_levels));
	for (int level = full_levels; level < levels; level++)
		sketch_buffer_put_varint(out, census.ones[level]);
	for (int level = levels - 1; level >= full_levels; level--)
		encode_level(hll->cells + (size_t) level * level_bytes, level_bytes,
					 level_coding(census.ones[level], hll->log2m), out);
}

void
sketch_hll_encode(const void *state, SketchBuffer *out)
{
	const SketchHll *hll = state;

	if (hll->levels > 0)
		encode_dense(hll, out);
	else
		encode_tokens(hll, out);
}

static SketchStatus
read_level_counts(const uint8_t **at, const uint8_t *end, Layout *layout)
{
	uint32_t registers = UINT32_C(1) << layout->census.log2m;
	uint32_t *ones = layout->census.ones;

	if (end - *at < 2)
		return SKETCH_BAD_LENGTH;
	layout->full_levels = *(*at)++;
	layout->levels = layout->full_levels + *(*at)++;
	if (layout->levels == 0 || layout->levels > SKETCH_HLL_LEVELS)
		return SKETCH_BAD_BODY;
	memset(ones, 0, sizeof(layout->census.ones));
	for (int level = 0; level < layout->levels; level++)
	{
		ones[level] = registers;
		if (level >= layout->full_levels && !sketch_take_varint(at, end, &ones[level]))
			return SKETCH_BAD_LENGTH;
		if (ones[level] > registers)
			return SKETCH_BAD_BODY;
	}
	return ones[layout->levels - 1] > 0 ? SKETCH_OK : SKETCH_BAD_BODY;
}

static SketchStatus
read_layout(const SketchValue *value, Layout *layout)
{
	size_t length = SKETCH_MIN(value->length, MAX_COUNTS_BYTES);
	const uint8_t *start = sketch_value_read(value, 0, length);
	const uint8_t *at = start + 1;
	SketchHllCensus *census = &layout->census;

	census->log2m = value->size;
	census->dense = start[0] == FORM_DENSE;
	census->tokens = 0;
	if (census->dense)
		SKETCH_TRY(read_level_counts(&at, start + length, layout));
	else if (!sketch_take_varint(&at, start + length, &census->tokens))
		return SKETCH_BAD_LENGTH;
	else if (start[0] != FORM_TOKENS || census->tokens == 0 ||
			 census->tokens > sketch_hll_token_limit(value->size))
		return SKETCH_BAD_BODY;
	layout->payload = (size_t) (at - start);
	return SKETCH_OK;
}

SketchStatus
sketch_hll_census(const SketchValue *value, SketchHllCensus *census)
{
	Layout layout = {.census.log2m = value->size};

	if (!sketch_value_is_empty(value))
		SKETCH_TRY(read_layout(value, &layout));
	*census = layout.census;
	return SKETCH_OK;
}

static SketchStatus
merge_tokens(SketchHll *hll, const SketchValue *value, const Layout *layout)
{
	SketchRiceReader reader = {value->body + layout->payload, value->length - layout->payload, 0};
	uint32_t count = layout->census.tokens;
	int k = sketch_rice_parameter(count, TOKEN_REGISTERS);
	uint64_t reg = 0;

	if (hll->levels == 0)
		sketch_table_reserve(&hll->tokens, count);
	for (uint32_t i = 0; i < count; i++)
	{
		reg += sketch_rice_take(&reader, k);

		uint64_t level = sketch_rice_take(&reader, 0);

		if (reg >= TOKEN_REGISTERS || level >= SKETCH_HLL_LEVELS)
			return SKETCH_BAD_BODY;
		if (hll->levels > 0)
			sketch_hll_set(hll, (uint32_t) reg, (int) level);
		else
			sketch_table_add(&hll->tokens, SKETCH_HLL_TOKEN(reg, level), 0);
	}
	if (hll->tokens.entries > sketch_hll_token_limit(hll->log2m))
		sketch_hll_densify(hll);
	return sketch_rice_consumed(&reader) == reader.length ? SKETCH_OK : SKETCH_BAD_LENGTH;
}

/* Flips the cells that a level's gaps name, in a bitmap of all zeros or all ones. */
static SketchStatus
decode_gaps(SketchRiceReader *source, LevelCoding coding, uint8_t *bitmap, size_t length)
{
	SketchRiceReader reader = *source; /* a copy stays in registers */
	uint64_t next = 0;

	memset(bitmap, coding.inverted ? 0xFF : 0, length);
	for (uint32_t i = 0; i < coding.gaps; i++)
	{
		uint64_t reg = next + sketch_rice_take(&reader, coding.k);

		if (reg >= 8 * length)
			return SKETCH_BAD_BODY;
		bitmap[reg / 8] ^= (uint8_t) (1U << (reg % 8));
		next = reg + 1;
	}
	source->bit = 8 * sketch_rice_consumed(&reader);
	return SKETCH_OK;
}

static SketchStatus
merge_stored_levels(SketchHll *hll, const SketchValue *value, const Layout *layout,
					uint8_t *scratch)
{
	SketchRiceReader reader = {value->body, value->length, 8 * layout->payload};
	size_t our_bytes = sketch_hll_level_bytes(hll->log2m);
	size_t their_bytes = sketch_hll_level_bytes(value->size);
	int lowest = SKETCH_MAX(layout->full_levels, hll->full_levels);

	for (int level = layout->levels - 1; level >= lowest; level--)
	{
		LevelCoding coding = level_coding(layout->census.ones[level], value->size);
		const uint8_t *bitmap = coding.raw ? value->body + reader.bit / 8 : scratch;

		if (coding.raw)
			reader.bit += 8 * their_bytes;
		else
			SKETCH_TRY(decode_gaps(&reader, coding, scratch, their_bytes));
		if (sketch_rice_consumed(&reader) > value->length)
			return SKETCH_BAD_LENGTH;
		for (size_t part = 0; part < their_bytes; part += our_bytes)
			sketch_bitmap_or(sketch_hll_level(hll, level), bitmap + part, our_bytes);
	}
	return SKETCH_OK;
}

static SketchStatus
merge_dense(SketchHll *hll, const SketchValue *value, const Layout *layout)
{
	size_t level_bytes = sketch_hll_level_bytes(hll->log2m);
	uint8_t *scratch = sketch_alloc(sketch_hll_level_bytes(value->size));

	sketch_hll_densify(hll);

	SketchStatus status = merge_stored_levels(hll, value, layout, scratch);

	sketch_free(scratch);
	for (; hll->full_levels < layout->full_levels; hll->full_levels++)
		memset(sketch_hll_level(hll, hll->full_levels), 0xFF, level_bytes);
	while (hll->full_levels < hll->levels &&
		   sketch_kernels->count_bits(sketch_hll_level(hll, hll->full_levels), level_bytes) ==
			   8 * level_bytes)
		hll->full_levels++;
	return status;
}

SketchStatus
sketch_hll_merge(void *state, const SketchValue *value)
{
	Layout layout;

	SKETCH_TRY(read_layout(value, &layout));
	if (layout.census.dense)
		return merge_dense(state, value, &layout);
	return merge_tokens(state, value, &layout);
}
