-- Requests for each API key in a sliding window of ten minutes, and who is over the limit.
--
--   scripts/with-server psql -qf examples/api_traffic.sql

BEGIN;
CREATE EXTENSION IF NOT EXISTS sketch;
SELECT setseed(0) \gset
\set limit 1000

-- An hour of requests. One key floods early and stops; another starts near the end.
CREATE TABLE requests AS
SELECT i / 5000 AS minute, 'key-' || floor(20000 ^ random()) AS api_key
FROM generate_series(0, 299999) AS i
UNION ALL
SELECT 10 + i / 1000, 'early-flood' FROM generate_series(0, 4999) AS i
UNION ALL
SELECT 57 + i / 500, 'late-flood' FROM generate_series(0, 1499) AS i;

-- A cms can be asked about any key, but only a topk can name keys.
CREATE TABLE by_minute AS
SELECT minute, cms_add_agg(api_key, 8192, 4) AS counts, topk_add_agg(api_key, 100) AS busiest
FROM requests GROUP BY minute;

-- Each minute, the window takes in the newest sketch and gives up the oldest.
CREATE TABLE recent AS SELECT cms_empty(8192, 4) AS counts;
DO $$
BEGIN
    FOR now IN 0..59 LOOP
        UPDATE recent
        SET counts = (counts || (SELECT counts FROM by_minute WHERE minute = now))
                     - (SELECT counts FROM by_minute WHERE minute = now - 10);
    END LOOP;
END $$;

\echo After sixty steps, the window is a sketch of just the last ten minutes:
SELECT counts = (SELECT cms_add_agg(api_key, 8192, 4) FROM requests WHERE minute >= 50)
       AS same_bytes
FROM recent;

CREATE VIEW truth AS
SELECT api_key, count(*) AS exact FROM requests WHERE minute >= 50 GROUP BY api_key;

\echo Some keys, in the window:
SELECT api_key, cms_count(counts, api_key) AS estimate, coalesce(exact, 0) AS exact
FROM recent, unnest(ARRAY['key-10', 'key-100', 'early-flood']) AS api_key
LEFT JOIN truth USING (api_key)
ORDER BY estimate DESC;

-- The topk lists every key with over a hundredth of the requests, and the limit is above that.
\echo Over the limit of :limit requests:
WITH over_limit AS (
    SELECT item AS api_key, cms_count(counts, item) AS estimate
    FROM recent, topk_items((SELECT topk_union_agg(busiest) FROM by_minute WHERE minute >= 50), NULL)
    WHERE cms_count(counts, item) > :limit
)
SELECT * FROM over_limit FULL JOIN (SELECT * FROM truth WHERE exact > :limit) AS t USING (api_key)
ORDER BY estimate DESC;

ROLLBACK;
