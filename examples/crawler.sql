-- A crawler's frontier: skips the URLs that it has seen, gives each host to one worker, and drops
-- pages that are near-copies of one that it has.
--
--   scripts/with-server psql -qf examples/crawler.sql

BEGIN;
CREATE EXTENSION IF NOT EXISTS sketch;
SELECT setseed(0) \gset

-- Links arrive in ten batches, and many were met before.
CREATE TABLE links AS
SELECT batch, format('site%s.example', n % 2000) AS host, format('/article/%s', n) AS path
FROM (SELECT i / 10000 AS batch, (60000 * random())::int AS n
      FROM generate_series(0, 99999) AS i) AS found;

CREATE TABLE seen AS SELECT bloom_empty(60000, 0.01) AS urls;
CREATE TABLE frontier (host text, path text);

-- A stored filter is rewritten whole, so it is changed once a batch.
DO $$
BEGIN
    FOR this_batch IN 0..9 LOOP
        WITH queued AS (
            INSERT INTO frontier
            SELECT DISTINCT host, path FROM links
            WHERE batch = this_batch AND NOT (SELECT urls FROM seen) @> (host, path)
            RETURNING host, path
        )
        UPDATE seen SET urls = urls || (SELECT bloom_add_agg((host, path), 60000, 0.01) FROM queued);
    END LOOP;
END $$;

\echo URLs queued. None is queued twice, and a false positive loses a few:
SELECT count(*) AS estimate, (SELECT count(DISTINCT (host, path)) FROM links) AS exact,
       count(*) - count(DISTINCT (host, path)) AS queued_twice
FROM frontier;

\echo Hosts for each worker, and how many of them move when worker d leaves:
SELECT worker, count(*) AS hosts,
       count(*) FILTER (WHERE consistent_hash(host, '{a,b,c}') <> worker) AS moved
FROM (SELECT DISTINCT host FROM frontier) AS hosts, consistent_hash(host, '{a,b,c,d}') AS worker
GROUP BY worker ORDER BY worker;

-- 1,500 pages carry 1,000 articles, each page with a last line of its own.
CREATE TABLE fetched AS
SELECT id, id % 1000 AS article,
       (SELECT string_agg(left(md5(id % 1000 || '/' || n), 4), ' ')
        FROM generate_series(1, 150) AS n) || ' Visitor number ' || id AS body
FROM generate_series(1, 1500) AS id;

-- With fastupdate, every lookup would also read through the list of recent inserts.
CREATE TABLE stored (id int, article int, signature minhash(128));
CREATE INDEX ON stored USING gin (signature) WITH (fastupdate = off);

DO $$
DECLARE
    page record;
BEGIN
    FOR page IN SELECT id, article, minhash_text(body) AS signature FROM fetched ORDER BY id LOOP
        INSERT INTO stored SELECT page.id, page.article, page.signature
        WHERE NOT EXISTS (SELECT FROM stored WHERE minhash_similar(signature, page.signature, 0.8));
    END LOOP;
END $$;

\echo Pages stored, beside the number of different articles:
SELECT count(*) AS estimate, (SELECT count(DISTINCT article) FROM fetched) AS exact,
       count(*) - count(DISTINCT article) AS stored_twice
FROM stored;

ROLLBACK;
