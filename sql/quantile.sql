-- quantile: its answers, beside the server's exact ones.
\i sql/include/setup.sql

CREATE FUNCTION of(VARIADIC vals float8[]) RETURNS quantile IMMUTABLE
RETURN quantile_add_array(NULL, vals);

CREATE TABLE fractions AS SELECT i / 200::float8 AS fraction FROM generate_series(0, 200) AS i;
CREATE FUNCTION all_fractions() RETURNS float8[] STABLE
RETURN ARRAY(SELECT fraction FROM fractions ORDER BY 1);

-- 5,000 values of each shape. The latencies are log-logistic, with a long tail.
CREATE TABLE samples AS
SELECT shape, i, x
FROM generate_series(1, 5000) AS i,
	LATERAL (SELECT (draw(i::text, 1000000) + 0.5::float8) / 1000000 AS u) AS uniform,
	LATERAL (SELECT 100 * sqrt(u / (1 - u)) AS latency) AS skewed,
	LATERAL (VALUES ('positive', latency), ('negative', -latency),
		('both signs', latency * (i % 2 * 2 - 1)), ('whole', round(latency)),
		('epoch', 1.7e9 + 86400 * u), ('256 values', (1 + draw(i::text, 256)) / 7::float8))
		AS shapes(shape, x);

CREATE TABLE sketches AS
SELECT shape, quantile_add_agg(x) AS sketch, quantile_add_agg(x, 16) AS least_buckets,
	percentile_cont(all_fractions()) WITHIN GROUP (ORDER BY x) AS conts,
	percentile_disc(all_fractions()) WITHIN GROUP (ORDER BY x) AS discs,
	min(x), max(x), avg(x)
FROM samples GROUP BY shape;

CREATE VIEW answers AS
SELECT shape, sketch, least_buckets, min, max, fraction, cont, disc
FROM sketches, unnest(all_fractions(), conts, discs) AS exact(fraction, cont, disc);

-- Order: answers never fall, and stay within the minimum and the maximum.
SELECT bool_and(cont >= last_cont AND disc >= last_disc) AS never_fall,
	bool_and(cont BETWEEN min AND max AND disc BETWEEN min AND max) AS within_extremes
FROM (SELECT min, max, quantile_cont(s, fraction) AS cont, quantile_disc(s, fraction) AS disc,
		lag(quantile_cont(s, fraction)) OVER rising AS last_cont,
		lag(quantile_disc(s, fraction)) OVER rising AS last_disc
	FROM answers, unnest(ARRAY[sketch, least_buckets]) AS s
	WINDOW rising AS (PARTITION BY shape, s ORDER BY fraction)) AS steps;

-- Bounds always hold, even with the least buckets, where they are wide.
SELECT bool_and(cont BETWEEN fine.low AND fine.high) AS hold,
	bool_and(cont BETWEEN coarse.low AND coarse.high) AS hold_with_16,
	bool_and(fine.estimate = quantile_cont(sketch, fraction)) AS same_estimate,
	bool_and(coarse.low <= fine.low + 1e-6 AND fine.high <= coarse.high + 1e-6) AS wider_with_16
FROM answers, quantile_bounds(sketch, fraction) AS fine,
	quantile_bounds(least_buckets, fraction) AS coarse;

-- Signs: negative values have the error of positive ones. Both signs take twice the buckets.
SELECT shape, round(100 * (quantile_info(sketch)).relative_error::numeric, 4) AS "stated %",
	bool_and(abs(quantile_disc(sketch, fraction) / disc - 1)
		<= (quantile_info(sketch)).relative_error) AS within_it
FROM answers GROUP BY shape, sketch ORDER BY shape;
SELECT bool_and(abs(quantile_cont(a.sketch, fraction) / quantile_cont(b.sketch, 1 - fraction) + 1)
	< 1e-9) AS mirror_images
FROM sketches AS a, sketches AS b, fractions WHERE (a.shape, b.shape) = ('positive', 'negative');

-- Up to 256 distinct values are exact, and whole numbers stay whole.
SELECT quantile_cont(sketch, all_fractions()) = conts AS exact_cont,
	quantile_disc(sketch, all_fractions()) = discs AS exact_disc,
	(SELECT count(DISTINCT x) FROM samples WHERE shape = '256 values') AS distinct_values
FROM sketches WHERE shape = '256 values';
SELECT bool_and(estimate = round(estimate)) AS whole
FROM sketches, unnest(quantile_disc(sketch, all_fractions())
	|| quantile_disc(least_buckets, all_fractions())) AS estimate
WHERE shape = 'whole';

-- A large offset costs nothing: a day of epoch seconds is resolved to about two minutes.
SELECT max(high - low) <= 129 AS fine
FROM answers, quantile_bounds(sketch, fraction) WHERE shape = 'epoch';

-- A wild value takes one bucket, and leaves the others as they were.
SELECT quantile_disc(sketch || 1e300::float8 || -1e300::float8, 0.5)
	= quantile_disc(sketch, 0.5) AS same_median
FROM sketches WHERE shape = 'positive';

-- Ties: 90 ones and 10 thousands.
SELECT quantile_disc(s, ARRAY[0.9, 0.91]), quantile_rank(s, 1) AS rank_of_1,
	quantile_rank(s, 0.999) AS below, quantile_rank(s, 1000) AS rank_of_1000
FROM quantile_add(quantile_add(NULL, 1, 90), 1000, 10) AS s;

-- Few values: one, and two.
SELECT n, quantile_cont(quantile_add_agg(x), all_fractions())
	= percentile_cont(all_fractions()) WITHIN GROUP (ORDER BY x) AS exact
FROM generate_series(1, 2) AS n, unnest(('{0.1, 7.3}'::float8[])[:n]) AS x GROUP BY n ORDER BY n;
SELECT (quantile_info(of(42))).bytes AS of_one, (quantile_info(of(1, 2, 3, 5, 8))).bytes AS of_five;

-- Only NULL: every answer is NULL, and a union with it is unharmed.
CREATE TABLE nothing AS SELECT quantile_add_agg(NULL::int) AS s FROM generate_series(1, 3);
SELECT quantile_count(s) AS count, quantile_min(s) AS min, quantile_max(s) AS max,
	quantile_cont(s, 0.5) AS cont, quantile_disc(s, ARRAY[0.5]) AS disc,
	quantile_bounds(s, 0.5) AS bounds, quantile_rank(s, 1) AS rank, quantile_mean(s) AS mean,
	quantile_cont_interval(s, 0.5) AS as_interval, s || of(1, 2) = of(1, 2) AS harmless
FROM nothing;
SELECT info.*, histogram.* FROM nothing, quantile_info(s) AS info,
	quantile_histogram(s, '{1}') AS histogram;

-- Special values sort as in the server.
CREATE TABLE specials AS
SELECT unnest('{NaN, Infinity, -Infinity, -0, 0, 5e-324, -5e-324, 1e308, -1e308, 1}'::float8[]) AS x;
SELECT quantile_disc(quantile_add_agg(x), all_fractions())
		= percentile_disc(all_fractions()) WITHIN GROUP (ORDER BY x) AS same_order,
	quantile_min(quantile_add_agg(x)) AS min, quantile_max(quantile_add_agg(x)) AS max,
	of('-0') = of(0) AS one_zero
FROM specials;
SELECT x, quantile_rank((SELECT quantile_add_agg(x) FROM specials), x) FROM specials ORDER BY 1, x::text;

-- Interpolation neither overflows nor leaves the values, where percentile_cont does both.
SELECT pair, quantile_cont(of(VARIADIC pair), ARRAY[0.25, 0.5]), quantile_mean(of(VARIADIC pair))
FROM (VALUES ('{-1e308, 1e308}'::float8[]), ('{1.5e308, 1.5e308}'), ('{-Infinity, 1}'),
	('{1, Infinity}'), ('{Infinity, Infinity}'), ('{-Infinity, Infinity}'), ('{1, NaN}'))
	AS pairs(pair);
SELECT quantile_cont(quantile_add_agg(x), ARRAY[0, 0.5, 1]),
	percentile_cont(ARRAY[0, 0.5, 1]) WITHIN GROUP (ORDER BY x)
FROM unnest('{-9223372036854775808, 9223372036854775807}'::bigint[]) AS x;

-- Edges: fractions 0 and 1 are the exact extremes, and 1024 is on the edge of a bucket.
SELECT bool_and(quantile_cont(s, ARRAY[0, 1]) = ARRAY[min, max]
	AND quantile_disc(s, ARRAY[0, 1]) = ARRAY[min, max]
	AND (quantile_min(s), quantile_max(s), quantile_count(s)) = (min, max, 5000)) AS exact
FROM sketches, unnest(ARRAY[sketch, least_buckets]) AS s;
SELECT median, bounds.*
FROM generate_series(1023, 1024) AS median,
	quantile_bounds(quantile_add_array(quantile_empty(64), series(1, 2 * median - 1)), 0.5) AS bounds;

-- Mixed sizes: a narrow, fine sketch merged with a wide, coarse one is the direct build.
SELECT quantile_add_agg(x, 4096) FILTER (WHERE shape = 'epoch')
		|| quantile_add_agg(x, 100) FILTER (WHERE shape <> 'epoch')
		= quantile_add_agg(x, 100) AS same_bytes,
	quantile_add_agg(x, 65536)::quantile(16) = quantile_add_agg(x, 16) AS folds
FROM samples;

-- Repeatable: the same rows reversed, rolled up, weighted, and in parallel.
CREATE TABLE direct AS SELECT quantile_add_agg(x ORDER BY x) AS s FROM samples;
SELECT s = (SELECT quantile_add_agg(x ORDER BY x DESC) FROM samples) AS reversed,
	s = (SELECT quantile_union_agg(sketch) FROM sketches) AS rolled_up,
	s = (SELECT quantile_sum_agg(x, n) FROM (SELECT x, count(*) FROM samples GROUP BY x) AS t(x, n))
		AS weighted
FROM direct;
SET parallel_setup_cost = 0;
SET min_parallel_table_scan_size = 0;
SET parallel_leader_participation = off;
SELECT bool_or(node ->> 'Partial Mode' = 'Partial') AS is_split
FROM plan_nodes('SELECT quantile_add_agg(x) FROM samples') AS node;
SELECT quantile_add_agg(x) AS in_parallel FROM samples \gset
SELECT s = :'in_parallel'::quantile AS same_bytes FROM direct;
RESET parallel_setup_cost;

-- Means. A value that a cut passes through counts in part, and one beyond a cut not at all.
SELECT quantile_mean(s) AS mean, quantile_mean(s, 0.1, 0.9) AS trimmed,
	quantile_mean(s, 0, 0.25) AS lowest_quarter, quantile_mean(s, from_fraction => 0.9) AS top_tenth
FROM quantile_add_array(NULL, series(1, 10)) AS s;
SELECT quantile_mean(of(1, 2, 3, 4, 5, 6, 7, 1e300, 'Infinity', 'NaN'), 0, 0.7) AS without_wild;
SELECT bool_and(abs(quantile_mean(sketch) - avg) < 0.05 OR shape = 'epoch'
	AND abs(quantile_mean(sketch) - avg) < 2) AS near_avg
FROM sketches;

-- A histogram's rows include their low edge, and add up to the count.
SELECT * FROM quantile_histogram(of('-Infinity', 0, 1, 1, 2, 5, 'Infinity', 'NaN'), '{1, 2, 3, 4}');
SELECT * FROM quantile_histogram(of(1, 2), '{}');
SELECT bool_and(total = 5000) AS add_up
FROM sketches, LATERAL (SELECT sum(count) AS total
	FROM quantile_histogram(sketch, '{-99.9, 0, 33.3, 1000, 1700040000}')) AS rows;

-- Round limits lie on the edges of buckets, where counts are exact.
SELECT low, high, count,
	count = (SELECT count(*) FROM samples WHERE shape = 'positive' AND x >= low AND x < high) AS exact
FROM sketches, quantile_histogram(sketch, '{50, 100, 250, 1000}') WHERE shape = 'positive';

-- An array of fractions keeps its shape and its NULLs.
SELECT quantile_cont(of(0, 100), '[0:1][1:2]={{0.1, NULL}, {1, 0}}'::float8[]) AS shaped,
	quantile_cont(of(0, 100), '{}'::float8[]) AS empty;

-- One call site tells apart successive sketches of equal length.
SELECT quantile_cont(s, 0.5) FROM unnest(ARRAY[of(1), of(2), of(2), quantile_empty(), of(2)]) AS s;

SELECT jsonb_pretty(sketch_describe(quantile_add_array(NULL, series(1, 101))));
