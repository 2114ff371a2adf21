/*
 * fixtures.h
 *	  Frozen values and answers.  test/fixtures/format-1.txt describes the file.
 */
#ifndef SKETCH_TEST_FIXTURES_H
#define SKETCH_TEST_FIXTURES_H

#include "support.h"

typedef struct Fixture
{
	const char *recipe;	 /* its first line, after the first word */
	SketchBuffer stored; /* the frozen value; none while a new file is being written */
	SketchBuffer value;	 /* what the recipe gives today */
	SketchBuffer answers;
} Fixture;

/* Fills in the value and answers, and tries out the stored value.  False if no such recipe. */
extern bool follow_recipe(const char *verb, Fixture *fixture);

#endif /* SKETCH_TEST_FIXTURES_H */
