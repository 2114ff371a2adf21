-- Frequencies, deletion and join size.
\i sql/include/setup.sql

CREATE TABLE zipf AS SELECT key, 100000 / key AS weight FROM generate_series(1, 30000) AS key;
CREATE TABLE built AS SELECT cms_sum_agg(key, weight) AS c, sum(weight) AS total FROM zipf;

SELECT cms_count(sketch => c, value => 'a') AS a, cms_count(c, 'b') AS b, cms_count(c, 'z') AS z,
	cms_total(sketch => c), cms_recurring(sketch => c, value => 'a'),
	cms_bounds(sketch => c, value => 'a', confidence => 0.9)
FROM cms_add(sketch => cms_add_array(cms_empty(), ARRAY['a', 'b', 'a']), value => 'a', weight => 10)
	AS c;

SELECT cms_sum_agg(key, n)
	= (SELECT cms_add_agg(i % 70) FROM generate_series(1, 1000) AS i) AS weights_are_rows
FROM (SELECT i % 70 AS key, count(*) AS n FROM generate_series(1, 1000) AS i GROUP BY 1) AS counted;

-- The width is e / epsilon, up to a power of two, and the depth is ln(1 / delta).
SELECT cms_width(epsilon => 0.001), cms_width(0.99), cms_depth(delta => 0.01), cms_depth(0.99);

SELECT bool_and(cms_count(c, key) >= weight) AS never_under,
	avg((cms_count(c, key) > weight + 0.01 * cms_total(c))::int) <= 0.05 AS meets_epsilon_and_delta
FROM zipf,
	(SELECT cms_sum_agg(key, weight, cms_width(0.01), cms_depth(0.05)) AS c FROM zipf) AS sized;

SELECT width, depth, kind, cms_total(c) = total AS total_is_exact,
	abs(max_overcount - exp(1) * total / width) <= 1 AS states_epsilon
FROM built, cms_info(sketch => c);

SELECT bool_and(high = cms_count(c, key)) AS high_is_the_count,
	avg(holds(bounds, weight)::int) >= 0.94 AS bounds_hold,
	sqrt(avg((estimate - weight) ^ 2) / avg((high - weight) ^ 2)) <= 0.5 AS half_the_error
FROM built, zipf, cms_bounds(c, key) AS bounds;

SELECT avg(wrong::int) FILTER (WHERE recurring) < avg(wrong::int) FILTER (WHERE NOT recurring) / 4
	AS recurring_minima_are_safer
FROM (SELECT cms_sum_agg(key, weight) AS c FROM zipf WHERE key <= 2000) AS loaded, zipf,
	LATERAL (SELECT cms_recurring(c, key) AS recurring, cms_count(c, key) <> weight AS wrong)
		AS asked
WHERE key <= 2000;

-- A second pass gives the other keys a small sketch of their own.
SELECT bool_and(refined >= weight) AS never_under,
	sum((refined <> weight)::int)
		< sum((cms_count(first, key) <> weight)::int) / 2 AS half_as_many_wrong
FROM (SELECT cms_sum_agg(key, weight) AS first FROM zipf WHERE key <= 1500) AS first_pass,
	LATERAL (SELECT cms_sum_agg(key, weight, 512, 5) AS second FROM zipf
		WHERE key <= 1500 AND NOT cms_recurring(first, key)) AS second_pass,
	zipf, least(cms_count(first, key),
		CASE WHEN NOT cms_recurring(first, key) THEN cms_count(second, key) END) AS refined
WHERE key <= 1500;

SELECT cms_join_size(a => cms_add_array(NULL, ARRAY[1, 1, 2, 3]),
	b => cms_add_array(NULL, ARRAY[1, 1, 1, 2, 4])) AS seven,
	cms_join_size(c, cms_empty()) AS with_empty,
	abs(cms_join_size(c, c) / (SELECT sum(weight ^ 2) FROM zipf) - 1) < 0.03 AS self_join_close,
	cms_join_size(c, c::cms(512, 3)) = cms_join_size(c::cms(512, 3), c::cms(512, 3)) AS sizes_meet
FROM built;

-- Removal gives back the same bytes, across changes of form and of counter width.
SELECT cms_remove(sketch => c || 7, value => 7) = c AS one_key,
	cms_remove(sketch => cms_add(c, 7, 1e15::bigint), value => 7, weight => 1e15::bigint)
		= c AS weighted,
	cms_subtract(a => c || few, b => few) = c AS less_few, (c || few) - c = few AS less_many,
	c - c = cms_empty() AS to_empty, cms_count((c - c) || 'a'::text, 'a') AS then_any_kind,
	(c || few) - few::cms(64, 3) = c::cms(64, 3) AS sizes_meet
FROM built, cms_add_array(NULL, ARRAY[1, 2, 3]) AS few;

SELECT cms_remove(cms_add(NULL, 1, 5), 1, 6);
\set VERBOSITY terse
SELECT cms_remove(cms_add(NULL, 1, 5), 2);
SELECT cms_remove(cms_empty(), 1);
SELECT cms_add(NULL, 1) - c FROM built;
SELECT cms_remove(cms_add(NULL, 1), 1, -1);
SELECT cms_remove(cms_add(NULL, 1), 'a');
SELECT cms_add(NULL, 1) - cms_add(NULL, 'a');
SELECT cms_join_size(cms_add(NULL, 1), cms_add(NULL, 'a'));
SELECT cms_join_size(c, c) FROM cms_add(NULL, 1, 1e10::bigint) AS c;
SELECT cms_bounds(cms_add(NULL, 1), 1, 95);
SELECT cms_width(0);
SELECT cms_depth(1);
\set VERBOSITY default
SELECT cms_width(1e-9);
SELECT cms_depth(1e-20);
