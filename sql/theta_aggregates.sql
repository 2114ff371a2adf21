-- The aggregates over theta sketches: their answers, in any order and any plan.
\i sql/include/setup.sql
\i sql/include/ranges.sql

-- Key i is active on day d if bit d of i is set, so the counts are binomial coefficients.
CREATE TABLE week AS
SELECT day, theta_add_agg(i) AS users, theta_add_agg(i, 16) AS sampled
FROM generate_series(0, 6) AS day, generate_series(0, 127) AS i
WHERE i >> day & 1 = 1 GROUP BY day;

SELECT n, #theta_at_least_agg(users, n) AS users,
	holds(theta_bounds(theta_at_least_agg(sampled, n), 0.99), (#theta_at_least_agg(users, n))::int)
FROM week, generate_series(1, 8) AS n GROUP BY n ORDER BY n;

SELECT theta_at_least_agg(sampled, 1) = theta_union_agg(sampled) AS one_is_the_union,
	theta_at_least_agg(sampled, 7) = theta_intersect_agg(sampled) AS all_is_the_intersection,
	#theta_intersect_agg(users) AS every_day
FROM week;

-- As window functions, they give a result for each row and then take more input.
SELECT day, #theta_intersect_agg(users) OVER so_far AS every_day,
	#theta_at_least_agg(users, 2) OVER so_far AS twice,
	#theta_at_least_agg(users, 2) OVER (so_far ROWS 2 PRECEDING) AS twice_in_3_days
FROM week WINDOW so_far AS (ORDER BY day) ORDER BY day;

-- One sketch gives itself.  NULL is skipped, but the sketch of no rows is a set with no keys.
SELECT inputs, theta_intersect_agg(s) = one AS same_bytes, #theta_intersect_agg(s) > 0 AS any_key,
	theta_at_least_agg(s, 1) = one AS once, theta_retained(theta_at_least_agg(s, 2)) AS twice
FROM theta_of(1, 1000, 64) AS one,
	LATERAL (VALUES ('one', ARRAY[one]), ('and NULLs', ARRAY[NULL, one, NULL]),
		('and empty', ARRAY[one, theta_empty(16)]), ('repeated', ARRAY[one, one])) AS c(inputs, list),
	unnest(list) AS s
GROUP BY inputs, one ORDER BY inputs;

SELECT theta_intersect_agg(users) AS of_no_rows, theta_at_least_agg(users, 2) AS also,
	(SELECT theta_intersect_agg(NULL)) AS of_null, (SELECT theta_at_least_agg(NULL, 2)) AS also
FROM week WHERE false;

-- There is no limit on the number of sets.  Key k is in the first k of these.
SELECT #theta_intersect_agg(s) AS in_all, #theta_at_least_agg(s, 300) AS in_300
FROM generate_series(1, 400) AS i, theta_of(i, 410) AS s;

-- A large union reads only the start of each stored sketch, until one needs more: here a smaller
-- size, and then a denser sample.
CREATE TABLE stored AS
SELECT i, theta_of(1000 * i, 1000 * i + keys, entries) AS s
FROM (SELECT 0, 200000, 4096 UNION ALL SELECT generate_series(201, 240), 4000, 4096
	UNION ALL VALUES (241, 9000, 16384), (242, 4000, 2048), (260, 250000, 4096)) AS t(i, keys, entries);
SELECT count(*) AS rows, bool_and(from_toast = from_memory) AS same_bytes
FROM (SELECT last, theta_union_agg(s ORDER BY i) AS from_toast,
		theta_union_agg(s::bytea::theta ORDER BY i) AS from_memory
	FROM stored, unnest(ARRAY[240, 241, 242, 260]) AS last WHERE i <= last GROUP BY last) AS unions;
INSERT INTO stored SELECT 300, theta_add_agg(i::text) FROM generate_series(1, 5000) AS i;
SELECT outcome('SELECT theta_union_agg(s ORDER BY i) FROM stored WHERE i IN (0, 201, 300)');

-- Groups of sketches: overlapping, of mixed sizes, with an empty one, alone, and only NULL.
CREATE TABLE parts (g int, part int, s theta) PARTITION BY LIST (part);
CREATE TABLE parts_0 PARTITION OF parts FOR VALUES IN (0, 1, 2) WITH (parallel_workers = 2);
CREATE TABLE parts_3 PARTITION OF parts FOR VALUES IN (3, 4) WITH (parallel_workers = 2);
CREATE TABLE parts_5 PARTITION OF parts FOR VALUES IN (5, 6) WITH (parallel_workers = 2);
CREATE TABLE parts_idle PARTITION OF parts DEFAULT WITH (parallel_workers = 2);
INSERT INTO parts
SELECT g, i % 7, CASE g
	WHEN 1 THEN theta_of(30 * i, 30 * i + 2000, 64)
	WHEN 2 THEN theta_of(30 * i, 30 * i + 2000, 64 << i % 11)
	WHEN 3 THEN theta_of(1, 10 * i, 16)
	WHEN 4 THEN CASE WHEN i = 5 THEN theta_of(1, 1000, 64) END
	WHEN 5 THEN theta_of(15 * i, 15 * i + 15, 16) END
FROM generate_series(1, 6) AS g, generate_series(0, 39) AS i;
ANALYZE parts;

\set aggregates 'theta_intersect_agg(s) AS in_all, theta_at_least_agg(s, 2) AS in_2'
\set build 'SELECT g, ' :aggregates ' FROM parts GROUP BY g'

SET max_parallel_workers_per_gather = 0;
CREATE TABLE serial AS :build;
SELECT g, holds(theta_bounds(in_all, 0.99), all_truth) AS all_holds,
	holds(theta_bounds(in_2, 0.99), two_truth) AS two_holds
FROM serial JOIN (VALUES (1, 831, 3111), (2, 831, 3111), (3, 0, 380), (4, 1000, 0), (5, 0, 39),
	(6, 0, 0)) AS truths(g, all_truth, two_truth) USING (g) ORDER BY g;

CREATE TABLE shuffled AS
SELECT g, :aggregates FROM (SELECT * FROM parts ORDER BY g, md5(s::bytea) OFFSET 0) AS parts
GROUP BY g;
SELECT count(*) AS groups, bool_and(serial = shuffled) AS same_bytes
FROM serial JOIN shuffled USING (g);

SET cpu_operator_cost = 0;
SET enable_partitionwise_aggregate = on;
SELECT count(*) FILTER (WHERE node->>'Partial Mode' = 'Partial') AS partial_aggregates
FROM plan_nodes('CREATE TABLE partitionwise AS ' || :'build', 'ANALYZE') AS node;
SELECT count(*) AS groups, bool_and(serial = partitionwise) AS same_bytes
FROM serial JOIN partitionwise USING (g);

-- A mismatch that shows only when the states of two partitions are combined is still refused.
SELECT theta_at_least_agg(s, 1 + (part > 2)::int) FROM parts;
\set VERBOSITY terse
SELECT outcome(format($$
		SELECT %s FROM (SELECT CASE WHEN part > 2 THEN s ELSE theta_add(NULL, 'a') END AS s
			FROM parts) AS mixed $$, call)) LIKE 'ERROR 42804: theta of kind%' AS kinds_refused
FROM unnest(ARRAY['theta_intersect_agg(s)', 'theta_at_least_agg(s, 2)']) AS call;
RESET enable_partitionwise_aggregate;

-- Group 4 has one sketch, so at least one worker sees none.
\i sql/include/workers.sql
SELECT ran_in_workers('CREATE TABLE parallel AS ' || :'build');
SELECT count(*) AS groups, bool_and(serial = parallel) AS same_bytes
FROM serial JOIN parallel USING (g);
SELECT ran_in_workers('CREATE TABLE one_row AS SELECT 4 AS g, ' || :'aggregates' ||
	' FROM parts WHERE g = 4 AND s IS NOT NULL');
SELECT serial = one_row AS same_bytes, one_row.in_all = theta_of(1, 1000, 64) AS that_sketch
FROM serial JOIN one_row USING (g);
SET max_parallel_workers_per_gather = 0;

\set VERBOSITY default
SELECT theta_at_least_agg(users, 0) FROM week;
\set VERBOSITY terse
SELECT theta_at_least_agg(users, -1) FROM week;
SELECT theta_at_least_agg(users, NULL) FROM week;
SELECT theta_at_least_agg(users, day + 1) FROM week;
SELECT theta_intersect_agg(s)
FROM unnest(ARRAY[theta_of(1, 1), theta_empty(), theta_add(NULL, 'a')]) AS s;
SELECT theta_at_least_agg(s, 1) FROM unnest(ARRAY[theta_of(1, 1), theta_add(NULL, 'a')]) AS s;
