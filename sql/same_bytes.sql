-- One input, one value: whatever the plan, the order of the rows or the way of building.
\i sql/include/setup.sql

-- Set n has n keys, some of them twice.  The counts straddle the 60 hashes that an aggregate
-- holds back, and each change of form that is shown below.
CREATE TABLE sets (n int, key int, part int) PARTITION BY LIST (part);
CREATE TABLE sets_0 PARTITION OF sets FOR VALUES IN (0) WITH (parallel_workers = 2);
CREATE TABLE sets_1 PARTITION OF sets FOR VALUES IN (1, 2) WITH (parallel_workers = 2);
CREATE TABLE sets_3 PARTITION OF sets FOR VALUES IN (3, 4, 5, 6) WITH (parallel_workers = 2);
CREATE TABLE sets_idle PARTITION OF sets DEFAULT WITH (parallel_workers = 2);
INSERT INTO sets
SELECT n, key, draw(key || '/' || copy, 7)
FROM unnest(series(1, 130) || '{1023,1024,1025,1026,2100,5000}'::int[]) AS n,
	generate_series(1, n) AS key, generate_series(0, (key % 5 = 0)::int) AS copy;
ANALYZE sets;

SELECT $$
	hll_add_agg(key) AS hll, hll_add_agg(key, 8) AS hll_small,
	approx_count_distinct(key) AS count, cms_add_agg(key) AS cms,
	cms_add_agg(key, 64, 3) AS cms_small, cms_sum_agg(key, key) AS cms_sum,
	bloom_add_agg(key) AS bloom, bloom_add_agg(key, 5000, 0.3) AS bloom_small,
	minhash_add_agg(key) AS minhash, minhash_add_agg(key, 13) AS minhash_small,
	simhash_add_agg(key) AS simhash, simhash_sum_agg(key, sin(key), 192) AS simhash_sum
$$ AS aggregates \gset
\set build 'SELECT n, ' :aggregates ' FROM sets GROUP BY n'

SET max_parallel_workers_per_gather = 0;
CREATE TABLE serial AS :build;

-- The first byte of a body says which form it has.
SELECT key AS sketch, max(n) FILTER (WHERE form = 0) AS last_small,
	min(n) FILTER (WHERE form = 1) AS first_large
FROM serial, LATERAL (VALUES ('hll', hll::bytea), ('hll_small', hll_small::bytea),
	('cms', cms::bytea),
	('cms_small', cms_small::bytea), ('bloom_small', bloom_small::bytea))
		AS built(key, bytes),
	get_byte(bytes, 10) AS form
GROUP BY 1 ORDER BY 1;

CREATE TABLE shuffled AS
SELECT n, :aggregates FROM (SELECT * FROM sets ORDER BY n, md5(key || '/' || part) OFFSET 0) AS sets
GROUP BY n;
SELECT count(*) AS sets, bool_and(serial = shuffled) AS same_bytes FROM serial
JOIN shuffled USING (n);

-- Groups this small are split only if merging looks free.
SET cpu_operator_cost = 0;
SET enable_partitionwise_aggregate = on;
SELECT count(*) FILTER (WHERE node->>'Partial Mode' = 'Partial') AS partial_aggregates
FROM plan_nodes('CREATE TABLE partitionwise AS ' || :'build', 'ANALYZE') AS node;
SELECT count(*) AS sets, bool_and(serial = partitionwise) AS same_bytes FROM serial
JOIN partitionwise USING (n);
RESET enable_partitionwise_aggregate;

-- Each state has come from a worker.
\i sql/include/workers.sql
SELECT ran_in_workers('CREATE TABLE parallel AS ' || :'build');
SELECT count(*) AS sets, bool_and(serial = parallel) AS same_bytes FROM serial
JOIN parallel USING (n);

-- A worker that sees no rows changes nothing, even if all are idle.
SELECT ran_in_workers('CREATE TABLE one_row AS SELECT 1 AS n, ' || :'aggregates'
		|| ' FROM sets WHERE n * n < 2');
SELECT serial = one_row AS same_bytes FROM serial JOIN one_row USING (n);
SELECT * FROM each_type($$
	SELECT ran_in_workers('CREATE TABLE T_idle AS
		SELECT T_add_agg(key) FILTER (WHERE n = 1) AS one, T_add_agg(key) FILTER (WHERE n = 0) AS none,
		T_union_agg(T_add(NULL, key)) FILTER (WHERE n = 1) AS one_merged,
		T_union_agg(NULL) AS none_merged FROM sets')
$$);
SELECT * FROM each_type($$
	SELECT one = T_add(NULL, 1) AS one_row, one_merged = one AS merged,
		none = (SELECT T_add_agg(1) WHERE false) AS no_rows, none_merged = none AS no_sketches
	FROM T_idle
$$);

-- Rolled up from parts: by workers, and with ||.
SELECT $$
	hll_union_agg(hll) AS hll, hll_union_agg(hll_small) AS hll_small,
	(#hll_union_agg(hll))::bigint AS count, cms_union_agg(cms) AS cms,
	cms_union_agg(cms_small) AS cms_small, cms_union_agg(cms_sum) AS cms_sum,
	bloom_union_agg(bloom) AS bloom, bloom_union_agg(bloom_small) AS bloom_small,
	minhash_union_agg(minhash) AS minhash, minhash_union_agg(minhash_small) AS minhash_small
$$ AS unions \gset
CREATE TABLE parts AS SELECT n, part, :aggregates FROM sets GROUP BY n, part;
ANALYZE parts;
RESET cpu_operator_cost;
SET parallel_tuple_cost = 0;
SELECT ran_in_workers('CREATE TABLE rolled_up AS SELECT n, ' || :'unions'
		|| ' FROM parts GROUP BY n');
SET max_parallel_workers_per_gather = 0;
SELECT count(*) AS sets_with_same_bytes FROM serial NATURAL JOIN rolled_up;

SELECT * FROM each_type($$
	SELECT bool_and((SELECT T_union_agg(T_small) FROM parts WHERE n = serial.n AND part < 2) ||
		(SELECT T_union_agg(T_small) FROM parts WHERE n = serial.n AND part >= 2)
			= T_small) AS same_bytes
	FROM serial
$$, 'hll cms bloom minhash');

-- Key by key, and from an array.
SELECT * FROM each_type($$
	WITH RECURSIVE steps(n, sketch) AS (
		SELECT 0, T_empty(SMALL) UNION ALL SELECT n + 1, sketch || n + 1 FROM steps WHERE n < 130)
	SELECT bool_and(sketch = (SELECT T_add_agg(i, SMALL) FROM generate_series(1, n) AS i))
		AS key_by_key,
		bool_and(sketch = T_add_array(T_empty(SMALL), series(1, n))) AS from_an_array
	FROM steps WHERE n > 0
$$, 'exact');

-- Compiled by the JIT, where the server has one.
SET jit = on;
SET jit_above_cost = 0;
SET jit_inline_above_cost = 0;
CREATE TABLE compiled AS :build;
SET jit = off;
SELECT count(*) AS sets, bool_and(serial = compiled) AS same_bytes FROM serial
JOIN compiled USING (n);
