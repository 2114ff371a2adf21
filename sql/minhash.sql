-- Set similarity.
\i sql/include/setup.sql
\i sql/include/ranges.sql

SELECT pair, minhash_jaccard(a => a, b => b), a <-> b AS distance,
	minhash_containment(a => a, b => b),
	minhash_similar(a => a, b => b, threshold => 1) AS at_1, minhash_similar(a, b, 0) AS at_0,
	a % b AS "%"
FROM (VALUES ('equal', minhash_of(1, 50), minhash_of(1, 50)),
	('disjoint', minhash_of(1, 50), minhash_of(51, 100)),
	('one empty', minhash_of(1, 50), minhash_empty(hashes => 64)),
	('both empty', minhash_empty(), minhash_empty())) AS pairs(pair, a, b);

-- 300 pairs with J = 1/3.  Each margin is over three standard deviations.
SELECT abs(avg(minhash_jaccard(a, b)) - 1 / 3.0) < 0.01 AS no_bias,
	var_samp(minhash_jaccard(a, b)) / (1 / 3.0 * 2 / 3.0 / 128) BETWEEN 0.7
		AND 1.3 AS variance_as_in_theory,
	abs(avg(minhash_containment(a, b)) - 0.5) < 0.015 AS half_contained,
	abs(avg(minhash_cardinality(sketch => a)) - 100) < 2 AS size_close,
	bool_and(minhash_cardinality(a) = round(minhash_cardinality(a))) AS size_whole,
	bool_and(minhash_distance(a => a, b => b) = 1 - minhash_jaccard(b, a)) AS symmetric,
	bool_and(minhash_similar(a, b, minhash_jaccard(a, b))) AS threshold_inclusive
FROM generate_series(0, 299000, 1000) AS base, minhash_of(base + 1, base + 100) AS a,
	minhash_of(base + 51, base + 150) AS b;

SELECT minhash_containment(minhash_of(1, 100), minhash_of(1, 500)) AS subset,
	minhash_containment(minhash_of(1, 1), minhash_of(1, 100000)) AS too_small_to_tell;

-- Sets of 20 keys, 2 of them among 2,000 others: about one slot samples each.  None is said to be
-- wholly inside or outside, though a single sample may match.
CREATE TABLE samples AS
SELECT minhash_containment(a, b) AS share, bounds.*
FROM minhash_of(1, 2000) AS b, generate_series(1, 300) AS i,
	minhash_union(minhash_of(2 * i, 2 * i + 1), minhash_of(-18 * i, -18 * i + 17)) AS a,
	minhash_containment_bounds(a, b) AS bounds;
SELECT min(share) > 0 AND max(share) BETWEEN 0.6 AND 0.85 AS leans_to_neither_end,
	bool_and(estimate = coalesce(share, 0.5)) AS same_estimate,
	avg((0.1 BETWEEN low AND high)::int) >= 0.95 AS bounds_hold
FROM samples;

-- With all 128 slots matching, the low bound is 0.025^(1/128), which is 0.972.
SELECT pair, round(estimate::numeric, 3) AS estimate, round(low::numeric, 3) AS low,
	round(high::numeric, 3) AS high
FROM (VALUES ('equal', minhash_of(1, 50), minhash_of(1, 50)),
	('disjoint', minhash_of(1, 50), minhash_of(51, 100)),
	('half', minhash_of(1, 100), minhash_of(51, 150)),
	('too small to tell', minhash_of(1, 1), minhash_of(1, 100000)),
	('a is empty', minhash_empty(), minhash_of(1, 50)),
	('b is empty', minhash_of(1, 50), minhash_empty())) AS pairs(pair, a, b),
	minhash_containment_bounds(a, b);
SELECT wide.low < narrow.low AND narrow.high < wide.high AS widens_with_confidence
FROM minhash_of(1, 100) AS a, minhash_of(51, 150) AS b,
	minhash_containment_bounds(a => a, b => b, confidence => 0.5) AS narrow,
	minhash_containment_bounds(a, b, 0.999999) AS wide;

SELECT sketch_describe(sketch => minhash_text('a b c', 3, 'token', 64))
UNION ALL SELECT sketch_describe(minhash_empty())
UNION ALL SELECT sketch_describe(NULL::minhash);

SELECT hashes, kind, bytes <= 272 AS small, round(standard_error::numeric, 4) AS standard_error
FROM minhash_info(sketch => minhash_of(1, 10000));

-- % follows the setting, also in a plan that was made before it changed.
PREPARE third_alike AS SELECT minhash_threshold(),
	minhash_add_array(NULL, series(1, 100)) % minhash_add_array(NULL, series(51, 150)) AS "%";
EXECUTE third_alike;
SET sketch.similarity_threshold = 0.1;
EXECUTE third_alike;
SET sketch.similarity_threshold = 80;

-- Pairs share a band as often as lsh_probability says.
SELECT round(lsh_probability(similarity => 0.5, bands => 2, band_rows => 2)::numeric, 6)
	AS "1 - 0.75^2",
	lsh_probability(0, 20, 5) AS never, lsh_probability(1, 20, 5) AS always,
	abs(lsh_probability(0.01, 1, 10) / 1e-20 - 1) < 1e-9 AS keeps_small_chances;
SELECT abs(avg((minhash_bands(minhash_of(base + 1, base + 100), 4) &&
	minhash_bands(minhash_of(base + 51, base + 150), 4))::int)
	- lsh_probability(1 / 3.0, 32, 4)) < 0.09 AS as_predicted
FROM generate_series(0, 299000, 1000) AS base;
SELECT cardinality(minhash_bands(sketch => m, band_rows => 5)) AS of_5,
	cardinality(minhash_bands(m, 128)) AS of_128,
	minhash_bands(minhash_empty(), 5) AS of_empty
FROM minhash_of(1, 3) AS m;

SELECT minhash_of(1, 3, 64) <-> minhash_of(1, 3);
SELECT minhash_of(1, 3, 64) <-> minhash_of(1, 3)::minhash(64) AS as_hinted;
SELECT minhash_similar(minhash_of(1, 3), minhash_of(1, 3), 80);
SELECT minhash_bands(minhash_of(1, 3), 129);
\set VERBOSITY terse
SELECT minhash_containment(minhash_of(1, 3), minhash_add(NULL, 'a'));
SELECT minhash_containment_bounds(minhash_of(1, 3), minhash_of(1, 3, 64));
SELECT minhash_containment_bounds(minhash_of(1, 3), minhash_of(1, 3), 95);
SELECT minhash_similar(minhash_of(1, 3), minhash_of(1, 3), 'NaN');
SELECT minhash_bands(minhash_of(1, 3), 0);
SELECT minhash_bands(minhash_of(1, 3), NULL);
SELECT lsh_probability(1.5, 1, 1);
SELECT lsh_probability(0.5, 0, 1);
SELECT lsh_probability(0.5, 1, 0);
