-- Scaled weights, and the bounds of sliding and decaying unions.
\i sql/include/setup.sql

CREATE TABLE fruit AS
SELECT topk_sum_agg(name, weight, 5) AS t
FROM (VALUES ('fig', 100), ('lime', 30), ('pear', 10)) AS rows (name, weight);

-- Whole products stay exact. Others round outwards, and only those need format 2.
SELECT factor, ARRAY(SELECT format('%s %s..%s', item, low, high) FROM topk_items(scaled)) AS items,
	topk_total(scaled) AS total, topk_bounds(scaled, 'pear') AS pear,
	get_byte(scaled::bytea, 1) AS format, scaled::text::topk = scaled AS reads_back
FROM fruit, unnest('{1, 3, 0.3, 0.25, 0.05, 1e-300, 0}'::float8[]) AS factor,
	topk_scale(sketch => t, factor => factor) AS scaled;

SELECT t * 1 = t AS by_one, t * 2 = t || t AS by_two, t * 0 = topk_empty(5) AS by_zero,
	t * 4 * 0.25 = t AS there_and_back, topk_empty() * 2 = topk_empty() AS empty_stays,
	t * NULL IS NULL AS by_null, topk_total(topk_add(t * 1e-9, 'fig', 7)) AS added_to_a_trace
FROM fruit;

-- The bytes of format 2: a rounded list, and one that lists nothing.
SELECT t * factor AS frozen FROM fruit, unnest('{0.25, 0.001}'::float8[]) AS factor ORDER BY factor;
SELECT set_byte((t * 0.25)::bytea, 1, 1)::topk AS too_old FROM fruit;
SELECT set_byte(t::bytea, 1, 2)::topk AS too_new FROM fruit;

SELECT t * -0.5 FROM fruit;
SELECT t * 'NaN' FROM fruit;
SELECT t * 'Infinity' FROM fruit;
SELECT t * 1e17 FROM fruit;
SELECT t * 1e300 FROM fruit;
SELECT topk_add(NULL, 1, 9223372036854775807) * 1.0001;
SELECT topk_total(t * 1) AS largest, low <= 4611686018427387903 AND high >= 4611686018427387904 AS halved
FROM topk_add(NULL, 1, 9223372036854775807) AS t, topk_bounds(t * 0.5, 1);

-- Forty days whose favourite drifts, with NULL and empty days, and days of a smaller capacity.
CREATE TABLE truth AS
SELECT day, key, 600 / (1 + abs(key - 2 * day)) + draw(day || '/' || key, 5) AS weight
FROM generate_series(1, 40) AS day, generate_series(1, 150) AS key WHERE day NOT IN (7, 8, 20);
CREATE TABLE daily AS
SELECT day, topk_sum_agg(key, weight, CASE WHEN day % 13 = 0 THEN 20 ELSE 40 END
	ORDER BY md5(day || '/' || key)) AS t
FROM truth GROUP BY day
UNION ALL VALUES (7, NULL), (8, topk_empty(5)), (20, NULL);

CREATE TABLE frames AS
SELECT day - 2 AS first, day AS last, topk_union_agg(t) OVER (ORDER BY day ROWS 2 PRECEDING) AS t
FROM daily
UNION ALL SELECT day - 9, day, topk_union_agg(t) OVER (ORDER BY day ROWS 9 PRECEDING) FROM daily
UNION ALL SELECT day, 40,
	topk_union_agg(t) OVER (ORDER BY day ROWS BETWEEN CURRENT ROW AND UNBOUNDED FOLLOWING)
FROM daily;

SELECT count(*) AS checked, bool_and(holds(bounds, weight)) AS truth_within,
	bool_and(high - low <= total / capacity) AS narrow, bool_and(topk_total(t) = total) AS total_exact
FROM frames, topk_info(t), LATERAL (
		SELECT key, sum(weight) AS weight, sum(sum(weight)) OVER () AS total
		FROM truth WHERE day BETWEEN first AND last GROUP BY key) AS sums,
	topk_bounds(t, key) AS bounds;

SELECT bool_and(topk_info(t) IS NOT NULL AND t::text::topk = t) AS valid,
	bool_and((topk_info(t)).capacity = (
		SELECT (topk_info(topk_union_agg(t))).capacity FROM daily WHERE day BETWEEN first AND last))
		AS capacity_of_the_plain_union
FROM frames;

-- Decay, in one step and day by day.
CREATE TABLE decayed AS
WITH RECURSIVE running AS (
	SELECT day, t FROM daily WHERE day = 1
	UNION ALL SELECT daily.day, running.t * 0.75 || daily.t
	FROM running JOIN daily ON daily.day = running.day + 1)
SELECT 'day by day' AS build, t FROM running WHERE day = 40
UNION ALL SELECT 'one step', topk_union_agg(t * 0.75 ^ (40 - day)) FROM daily
UNION ALL (SELECT 'sliding', topk_union_agg(t * 0.75 ^ (40 - day)) OVER (ORDER BY day ROWS 39 PRECEDING)
	FROM daily ORDER BY day DESC LIMIT 1);

SELECT build, bool_and(weight BETWEEN low AND high) AS truth_within,
	bool_and(high - low <= (topk_info(t)).max_overcount) AS as_stated,
	min((SELECT item FROM topk_items(t, 1))) AS leader
FROM decayed, (SELECT key, sum(weight * 0.75 ^ (40 - day)) AS weight FROM truth GROUP BY key) AS sums,
	topk_bounds(t, key)
GROUP BY build ORDER BY build;
