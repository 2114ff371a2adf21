-- Finds the files that share most of their five-word runs, through an index.

\echo '[3/4] Near-duplicates: files with a similarity of' :threshold 'or more'
\echo

SELECT clock_timestamp() AS started \gset

CREATE TABLE signatures AS SELECT id, path, minhash_text(body) AS signature FROM files;
CREATE INDEX ON signatures USING gin (signature gin_minhash_ops (band_rows = :band_rows));
ANALYZE signatures;

CREATE TABLE pairs AS
SELECT a.id AS a, b.id AS b, minhash_jaccard(a.signature, b.signature) AS similarity
FROM signatures a
JOIN signatures b ON minhash_similar(a.signature, b.signature, :threshold) AND a.id < b.id;

SELECT count(*) AS files, (SELECT count(*) FROM pairs) AS pairs,
       count(DISTINCT cluster) AS "files after keeping one of each",
       max(octet_length(signature::bytea)) AS "bytes a file",
       round(1000 * extract(epoch FROM clock_timestamp() - :'started')) AS ms
FROM (SELECT signature, minhash_cluster(signature, :threshold) OVER () AS cluster
      FROM signatures) AS clustered;

CREATE FUNCTION exact_jaccard(a text, b text) RETURNS numeric
BEGIN ATOMIC
	SELECT avg((copies = 2)::int)
	FROM (SELECT count(*) AS copies
	      FROM (SELECT DISTINCT unnest(shingles(a))
	            UNION ALL
	            SELECT DISTINCT unnest(shingles(b))) AS both_sets (shingle)
	      GROUP BY shingle) AS each_shingle;
END;

SELECT EXISTS (SELECT FROM pairs) AS found_pairs \gset
\if :found_pairs
	\echo 'Up to ten pairs, from the most alike to the least, beside their exact Jaccard similarity:'
	SELECT a.path AS file, b.path AS "is like", round(similarity::numeric, 3) AS estimate,
	       round(exact_jaccard(a.body, b.body), 3) AS exact
	FROM (SELECT DISTINCT ON (tenth) *
	      FROM (SELECT *, ntile(10) OVER (ORDER BY similarity DESC, a, b) AS tenth FROM pairs) AS p
	      ORDER BY tenth, similarity DESC, a, b) AS shown
	JOIN files a ON a.id = shown.a
	JOIN files b ON b.id = shown.b
	ORDER BY tenth;
\endif
