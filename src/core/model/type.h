/*
 * type.h
 *	  The table of operations that each type of sketch fills in.
 *
 * Everything that the types share is written against this table, and names
 * none of them.
 */
#ifndef SKETCH_CORE_TYPE_H
#define SKETCH_CORE_TYPE_H

#include "core/base/bytes.h"
#include "core/model/kind.h"
#include "core/model/status.h"

/* The newest format that this library reads and writes. */
#define SKETCH_FORMAT_VERSION 3

#define SKETCH_MAX_BYTES ((size_t) 256 << 20)
#define SKETCH_MAX_PARAMETERS 4
#define SKETCH_MAX_VARIANTS 3

/*
 * A size is all the parameters of a sketch, packed in one positive number that
 * sorts as they do.  It also serves as the SQL type modifier.
 */
typedef int32_t SketchSize;

/* The size of an empty sketch whose parameters were never given. */
#define SKETCH_UNSIZED 0

typedef struct SketchParameter
{
	const char *name;
	double min;
	double max;
	double step;		  /* it must be a multiple of this; 0 if it need not be whole */
	double default_value; /* 0 if it has none */
	bool power_of_two;	  /* it must be one, if it is above 0 */
	bool is_bigint;		  /* in SQL, where other whole parameters are ints */
} SketchParameter;

/* What the host converts each input to, before it adds that to a sketch. */
typedef enum SketchInput
{
	SKETCH_INPUT_KEY = 0, /* a value of any kind, as its hash and its canonical bytes */
	SKETCH_INPUT_MEASURE  /* a number or seconds, as the bits of a double in place of a hash */
} SketchInput;

/* A type's own words for a failure.  The host has general ones for any that is NULL. */
typedef struct SketchWording
{
	const char *detail;
	const char *hint;
} SketchWording;

typedef struct SketchValue SketchValue;

/*
 * A type's state is its form in memory.  Only sketch.c calls the operations on
 * it, after it has dealt with kinds, sizes and empty sketches.
 */
typedef struct SketchType
{
	const char *name;
	uint8_t tag;		   /* the first byte of its values */
	SketchClasses classes; /* of the kinds that it accepts */
	SketchInput input;
	bool never_empty; /* so its functions need not expect a value without a body */

	/* The format that introduced the type. */
	int first_version;

	/*
	 * The lowest format that has this size and the form that this state is
	 * written in.  With a NULL state, the lowest for any value of the size.
	 * NULL if the type's first version has all its sizes and forms.
	 */
	int (*version)(SketchSize size, const void *state);

	int parameter_count;
	int required_parameters; /* if any is given */
	SketchParameter parameters[SKETCH_MAX_PARAMETERS];

	/* These three are NULL where the size is the one parameter itself. */
	SketchSize (*pack)(const double *parameters); /* SKETCH_UNSIZED if too large */
	void (*unpack)(SketchSize size, double *parameters);
	bool (*size_is_valid)(SketchSize size);

	/* The size that two merge to, or SKETCH_UNSIZED if none.  NULL means the smaller. */
	SketchSize (*common_size)(SketchSize a, SketchSize b);

	void *(*create)(SketchSize size);
	void (*destroy)(void *state);

	/* Adds keys of weight 1.  NULL if the type needs more of a key than its hash. */
	SketchStatus (*add_hashes)(void *state, const uint64_t *hashes, size_t count);

	/* Adds one key with a weight.  NULL if the type has no weights. */
	SketchStatus (*add_key)(void *state, const SketchKey *key, int64_t weight);

	/*
	 * Decodes a whole value into the state, folding it if it is larger.  Safe
	 * on any bytes, and refuses those that no keys could have produced, except
	 * for what encoding them again would reveal.
	 */
	SketchStatus (*merge)(void *state, const SketchValue *value);

	/*
	 * Merges in another state of the same size; into a new state, this makes a
	 * copy.  If it is NULL, the other state is encoded and merged as a value.
	 */
	SketchStatus (*merge_state)(void *state, const void *other);

	/* Appends the body; nothing at all if removals have left no weight. */
	void (*encode)(const void *state, SketchBuffer *out);

	/*
	 * More tables, for kinds of keys that need another state and body.  Each has the
	 * same name and tag, and its parameters start with this one's.  They ascend by
	 * first_size, and a sketch's size tells which table serves it.
	 */
	const struct SketchType *variants[SKETCH_MAX_VARIANTS];

	/* In a variant: its sizes run from here to the next variant's. */
	SketchSize first_size;

	/* In a variant whose keys come as hashes of 128 bits: the hash that add_hashes() takes. */
	uint64_t (*narrow_hash)(uint64_t first, uint64_t second);

	/* The formats of its variants, and the one that SQL's input and output use, if any. */
	const struct SketchFormat *formats[SKETCH_MAX_VARIANTS];
	const struct SketchFormat *io_format;

	SketchWording wording[SKETCH_STATUS_COUNT];
} SketchType;

/* The table that serves the sketches of a size: the type's own, or one of its variants. */
static inline const SketchType *
sketch_type_for_size(const SketchType *type, SketchSize size)
{
	const SketchType *table = type;

	for (int i = 0; i < SKETCH_MAX_VARIANTS; i++)
	{
		if (type->variants[i] == NULL || size < type->variants[i]->first_size)
			break;
		table = type->variants[i];
	}
	return table;
}

/* The same for a kind of keys.  The type's own serves a kind that none accepts. */
static inline const SketchType *
sketch_type_for_kind(const SketchType *type, SketchKind kind)
{
	for (int i = 0; i < SKETCH_MAX_VARIANTS && type->variants[i] != NULL; i++)
		if (sketch_kind_is_in(kind, type->variants[i]->classes))
			return type->variants[i];
	return type;
}

/* The lowest format that can express a sketch.  With a NULL state, its header alone. */
extern int sketch_lowest_version(const SketchType *type, SketchKind kind, SketchSize size,
								 const void *state);

/* Whether a value is within a parameter's range, and on one of its steps. */
extern bool sketch_parameter_is_valid(const SketchParameter *parameter, double value);

/* Whether some valid parameters pack to this size. */
extern bool sketch_size_is_valid(const SketchType *type, SketchSize size);

/*
 * The size for the first count parameters, each valid, and the defaults of the
 * others.  SKETCH_UNSIZED if such a value could outgrow SKETCH_MAX_BYTES.
 */
extern SketchSize sketch_size_pack(const SketchType *type, const double *given, int count);

/* Writes the parameters of a valid size. */
extern void sketch_size_unpack(const SketchType *type, SketchSize size, double *parameters);

/*
 * The size of a variant that has the parameters of one of the type's own sizes, and
 * the rest from another size of that variant.  Either may be SKETCH_UNSIZED, for the
 * variant's defaults.  The result is SKETCH_UNSIZED if the variant has no such size.
 */
extern SketchSize sketch_size_in_variant(const SketchType *type, const SketchType *variant,
										 SketchSize own, SketchSize rest);

/* The size that an empty sketch takes in a variant: its own if it can, or else the default. */
extern SketchSize sketch_size_of_empty(const SketchType *type, const SketchType *variant,
									   SketchSize size);

/* The size that two merge to, or SKETCH_UNSIZED if they cannot. */
extern SketchSize sketch_size_common(const SketchType *type, SketchSize a, SketchSize b);

#endif /* SKETCH_CORE_TYPE_H */
