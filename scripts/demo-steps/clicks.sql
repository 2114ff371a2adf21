-- Rolls a generated click stream up by day, and answers from the rollup alone.

\echo '[4/4] Clicks:' :clicks 'over 28 days, one row of sketches for each day'
\echo

-- A few users and pages get most of the clicks.
SELECT setseed(0) \gset
CREATE UNLOGGED TABLE clicks AS
SELECT (1 + 28 * i::bigint / :clicks)::int AS day,
       (:clicks / 4 * random() ^ 3)::bigint AS user_id,
       '/page/' || floor(50000 ^ random()) AS page
FROM generate_series(0, :clicks - 1) AS i;
VACUUM ANALYZE clicks;

SELECT run_in_parallel(format($$
	CREATE TABLE by_day AS
	SELECT day,
	       hll_add_agg(user_id) AS users,
	       cms_add_agg(page, 8192, 4) AS views,
	       bloom_add_agg(user_id, %s, 0.01) AS seen,
	       minhash_add_agg(user_id, 512) AS audience,
	       topk_add_agg(page) AS top_pages
	FROM clicks GROUP BY day$$, :clicks / 4)) AS "building the rollup";

CREATE VIEW last_two_weeks AS
SELECT bool_or(day <= 21) AS in_week_3, bool_or(day > 21) AS in_week_4
FROM clicks WHERE day > 14 GROUP BY user_id;

\echo 'From the merged rows, beside the exact answer from the clicks:'
SELECT * FROM compare('users on day 28',
	'SELECT users FROM by_day WHERE day = 28', 'hll_cardinality(s)',
	'SELECT count(DISTINCT user_id) FROM clicks WHERE day = 28')
UNION ALL
SELECT * FROM compare('users in all 28 days',
	'SELECT hll_union_agg(users) FROM by_day', 'hll_cardinality(s)',
	'SELECT count(DISTINCT user_id) FROM clicks')
UNION ALL
SELECT * FROM compare('users in both weeks 3 and 4',
	'SELECT hll_union_agg(users) FROM by_day WHERE day > 21',
	'(hll_overlap(s, (SELECT hll_union_agg(users) FROM by_day
	                  WHERE day BETWEEN 15 AND 21))).estimate',
	'SELECT count(*) FROM last_two_weeks WHERE in_week_3 AND in_week_4')
UNION ALL
SELECT * FROM compare('views of /page/100',
	'SELECT cms_union_agg(views) FROM by_day', $$cms_count(s, '/page/100')$$,
	$$SELECT count(*) FROM clicks WHERE page = '/page/100'$$)
UNION ALL
SELECT * FROM compare('day 28 clicks by known users',
	'SELECT bloom_union_agg(seen) FROM by_day WHERE day < 28',
	'(SELECT count(*) FROM clicks WHERE day = 28 AND s @> user_id)',
	'SELECT count(*) FROM clicks
	 WHERE day = 28 AND user_id IN (SELECT user_id FROM clicks WHERE day < 28)')
UNION ALL
SELECT * FROM compare('Jaccard of weeks 3 and 4',
	'SELECT minhash_union_agg(audience) FROM by_day WHERE day > 21',
	'minhash_jaccard(s, (SELECT minhash_union_agg(audience) FROM by_day
	                     WHERE day BETWEEN 15 AND 21))',
	'SELECT avg((in_week_3 AND in_week_4)::int) FROM last_two_weeks');

\echo 'The most viewed pages, from the merged topk:'
SELECT item AS page, estimate, low, high, (SELECT count(*) FROM clicks WHERE page = item) AS exact
FROM topk_items((SELECT topk_union_agg(top_pages) FROM by_day), 5);
