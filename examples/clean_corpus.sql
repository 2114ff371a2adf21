-- Cleans a text corpus: finds its boilerplate, finds the documents that quote a held-out test set,
-- lists its near-duplicates with a join, keeps one of each, and adds only what is new in a later crawl.
--
--   scripts/with-server psql -qf examples/clean_corpus.sql

BEGIN;
CREATE EXTENSION IF NOT EXISTS sketch;
SELECT setseed(0) \gset

CREATE FUNCTION random_text(words int) RETURNS text
RETURN (SELECT string_agg('w' || floor(5000 * random()), ' ') FROM generate_series(1, words));

CREATE TABLE test_set AS SELECT id, random_text(40) AS body FROM generate_series(1, 50) AS id;

-- 1,000 originals. A quarter have a footer, 20 quote the test set, and 200 are copied with an edit.
CREATE TABLE documents AS
SELECT id, id AS original,
       concat_ws(' ', random_text(150),
                 (SELECT body FROM test_set WHERE test_set.id = d.id AND d.id <= 20),
                 CASE WHEN id % 4 = 0 THEN 'Subscribe to our weekly newsletter!' END) AS body
FROM generate_series(1, 1000) AS d (id);
INSERT INTO documents
SELECT 1000 + id, id, 'Reposted: ' || upper(body) FROM documents WHERE id > 800;

CREATE TABLE ngrams AS SELECT id, unnest(shingles(body, 5)) AS ngram FROM documents;

\echo The most frequent five-word run, counted by a topk and by a cms:
WITH sketches AS (
    SELECT topk_add_agg(ngram) AS top, cms_add_agg(ngram, 65536, 4) AS counts FROM ngrams
)
SELECT item, low, high, cms_count(counts, item) AS estimate,
       (SELECT count(*) FROM ngrams WHERE ngram = item) AS exact
FROM sketches, topk_items(top, 1);

-- A fingerprint stands for its run of words, and is quicker to make.
CREATE TABLE seen AS
SELECT bloom_add_agg(fingerprint, 2000, 0.001) AS filter
FROM test_set, unnest(shingle_fingerprints(body, 5)) AS fingerprint;

\echo Documents with ten or more runs from the test set:
SELECT (SELECT count(*) FROM documents
        WHERE bloom_matches((SELECT filter FROM seen), shingle_fingerprints(body, 5)) >= 10) AS estimate,
       (SELECT count(*)
        FROM (SELECT FROM ngrams WHERE ngram IN (SELECT unnest(shingles(body, 5)) FROM test_set)
              GROUP BY id HAVING count(*) >= 10) AS quoting) AS exact;

ALTER TABLE documents ADD sig minhash(128) GENERATED ALWAYS AS (minhash_text(body)) STORED;
ANALYZE documents;

\echo Pairs of near-duplicates, from a join that needs no index:
SELECT count(*) AS estimate, (SELECT count(*) FROM documents WHERE id <> original) AS exact,
       count(*) FILTER (WHERE a.original <> b.original) AS wrong_pairs
FROM documents a JOIN documents b ON minhash_similar(a.sig, b.sig, 0.8) AND a.id < b.id;

-- A row is kept unless it is similar to an earlier one that was kept.
CREATE TABLE kept AS
SELECT id, original, sig
FROM (SELECT *, minhash_keeper(sig, 0.8) OVER w = row_number() OVER w AS is_kept
      FROM documents WINDOW w AS (ORDER BY id)) AS labelled
WHERE is_kept;
ANALYZE kept;

\echo Documents left after keeping one of each:
SELECT count(*) AS estimate, (SELECT count(DISTINCT original) FROM documents) AS exact,
       count(*) FILTER (WHERE id <> original) AS copies_kept
FROM kept;

-- The later crawl meets 100 of the documents again, and finds 50 new ones twice each.
CREATE TABLE crawl AS
SELECT row_number() OVER () AS id, original, minhash_text(body) AS sig
FROM (SELECT original, body || ' Updated today.' AS body FROM documents WHERE id % 12 = 0
      UNION ALL
      SELECT original, body || ending
      FROM (SELECT 2000 + n AS original, random_text(150) AS body FROM generate_series(1, 50) AS n) AS new,
           unnest(ARRAY['', ' Share this page.']) AS ending) AS pages;
ANALYZE crawl;

\echo Documents that the later crawl adds:
SELECT count(*) AS estimate,
       (SELECT count(DISTINCT original) FROM crawl WHERE original > 2000) AS exact,
       count(*) FILTER (WHERE original <= 2000) AS already_there
FROM (SELECT original, minhash_keeper(sig, 0.8) OVER w = row_number() OVER w AS is_kept
      FROM crawl WHERE NOT EXISTS (SELECT FROM kept WHERE minhash_similar(crawl.sig, kept.sig, 0.8))
      WINDOW w AS (ORDER BY id)) AS unseen
WHERE is_kept;

ROLLBACK;
