-- A topk depends on the order of its rows, so batches of items must keep that order.
-- topk_sum_agg adds each row at once, and is the reference.
\i sql/include/setup.sql

SELECT setseed(0);
CREATE TABLE sales AS
SELECT i, CASE WHEN i % 2 = 0 THEN i % 6 ELSE 10 + i % 998 END AS shop,
	nullif(product, 7) AS product,
	CASE WHEN i % 97 = 0 THEN product + 0.5 ELSE product END AS price,
	date '2025-01-01' + product AS day
FROM (SELECT i, floor(500 ^ random())::int AS product FROM generate_series(1, 20000) AS i) AS drawn;

-- Three shops have thousands of rows, and purge.  The others never fill a batch.
CREATE VIEW by_shop AS
SELECT shop, (topk_info(topk_add_agg(product, 5))).max_overcount > 100 AS purged,
	topk_add_agg(product, 5)::bytea = topk_sum_agg(product, 1, 5)::bytea AS integers,
	topk_add_agg(price, 5)::bytea = topk_sum_agg(price, 1, 5)::bytea AS some_decimals,
	topk_add_agg(day, 5)::bytea = topk_sum_agg(day, 1, 5)::bytea AS dates
FROM sales GROUP BY shop;
CREATE VIEW agreement AS
SELECT purged, count(*) AS shops, bool_and(integers) AS integers,
	bool_and(some_decimals) AS some_decimals, bool_and(dates) AS dates
FROM by_shop GROUP BY purged;

SET enable_sort = off;
SELECT node->>'Strategy' AS strategy
FROM plan_nodes('TABLE by_shop') AS node WHERE node ? 'Strategy';
SELECT * FROM agreement ORDER BY purged;
RESET enable_sort;
SET enable_hashagg = off;
SELECT node->>'Strategy' AS strategy
FROM plan_nodes('TABLE by_shop') AS node WHERE node ? 'Strategy';
SELECT * FROM agreement ORDER BY purged;
RESET enable_hashagg;

-- A window asks for the value after each row, and then goes on.
SELECT count(*) AS frames, bool_and(batched::bytea = at_once::bytea) AS same
FROM (SELECT topk_add_agg(price, 5) OVER so_far AS batched,
		topk_sum_agg(price, 1, 5) OVER so_far AS at_once
	FROM sales WHERE i <= 500 WINDOW so_far AS (ORDER BY i)) AS frames;

-- Items are stored in the order of their bytes, however alike they start: each is found again.
CREATE TABLE alike AS
SELECT row_number() OVER () AS weight, item
FROM (SELECT DISTINCT substr(decode(repeat('00', zeros) || ending, 'hex'), 1, length) AS item
	FROM generate_series(0, 8) AS zeros, generate_series(0, 9) AS length,
		unnest('{00, 01, ff}'::text[]) AS ending) AS items;
SELECT count(*) AS items, bool_and((topk_bounds(t, item)).low = weight) AS found
FROM alike, (SELECT topk_sum_agg(item, weight ORDER BY md5(item)) AS t FROM alike) AS built;
