-- The keys in all of some hlls, and in none of some others.
\i sql/include/setup.sql
\i sql/include/ranges.sql

-- Small sets give exact answers, at any mix of sizes.
SELECT hll_intersection(all_of => ARRAY[a, b], none_of => ARRAY[c], confidence => 0.9) AS is_30,
	hll_intersection(ARRAY[a, b, c]) AS is_20, hll_intersection(ARRAY[a], ARRAY[b, c]) AS is_50,
	hll_intersection(ARRAY[a], ARRAY[a]) AS is_0
FROM hll_of(1, 100) AS a, hll_of(51, 200, 18) AS b, hll_of(81, 300, 10) AS c;

-- Large ones are within their bounds.
SELECT holds(hll_intersection(ARRAY[a, b], ARRAY[c], 0.999), 6000) AS funnel,
	holds(hll_intersection(ARRAY[a, b, c], confidence => 0.999), 4000) AS all_three,
	hll_intersection(ARRAY[a, b, c]) = hll_intersection(ARRAY[c, a, b]) AS any_order,
	hll_intersection(ARRAY[a, b]) = hll_overlap(a, b) AS is_overlap,
	hll_intersection(ARRAY[a], ARRAY[b]) = hll_difference(a, b) AS is_difference,
	hll_intersection(ARRAY[a]) = hll_bounds(a) AS one_set,
	hll_intersection(ARRAY[a], ARRAY[b, c]) = hll_difference(a, b || c) AS none_of_is_a_union
FROM hll_of(1, 20000) AS a, hll_of(10001, 30000) AS b, hll_of(16001, 24000, 14) AS c;

SELECT holds(hll_intersection(array_agg(hll_of(500 * i, 500 * i + 4999))), 1500) AS eight_sets
FROM generate_series(1, 8) AS i;

-- Ten keys change no cell in the sketch of a million, so the estimate favours neither bound.
SELECT hll_overlap(outside, large) AS disjoint, hll_overlap(inside, large) AS nested,
	hll_difference(outside, large), hll_intersection(ARRAY[outside, outside], ARRAY[large])
FROM hll_of(-10, -1) AS outside, hll_of(1, 10) AS inside, hll_of(1, 1000000) AS large;

-- The sketch of no rows is the empty set, and NULL is an unknown one.
SELECT hll_intersection(ARRAY[a, hll_of(1, 0)]) AS with_empty,
	hll_intersection(ARRAY[a], ARRAY[hll_empty()]) AS less_empty,
	hll_intersection(ARRAY[a, NULL]) IS NULL AS with_null,
	hll_intersection(ARRAY[a], ARRAY[NULL::hll]) IS NULL AS less_null
FROM hll_of(1, 100) AS a;

SELECT hll_intersection('{}', ARRAY[hll_of(1, 3)]);
SELECT hll_intersection(array_fill(hll_of(1, 3), ARRAY[5]), array_fill(hll_of(1, 3), ARRAY[4]));
\set VERBOSITY terse
SELECT hll_intersection(ARRAY[hll_empty(), hll_of(1, 3)], ARRAY[hll_add(NULL, 'a')]);
SELECT hll_intersection(ARRAY[hll_of(1, 3)], confidence => 95);

SELECT sketch_describe(hll_of(1, 3)) - 'standard_error' AS three_keys;
SELECT sketch_describe(hll_of(1, 0)) AS no_rows;
