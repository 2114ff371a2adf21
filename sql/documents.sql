-- Signatures of real text agree with the exact measures, within theory.
\i sql/include/setup.sql

-- The documents are overlapping runs of the SQL standard's feature names and the server's
-- descriptions of its settings.  Those differ by version, so each margin is wide.
CREATE TABLE lines AS
SELECT row_number() OVER (ORDER BY name) AS n, line
FROM (SELECT feature_id || sub_feature_id, feature_name || ' ' || sub_feature_name
	FROM information_schema.sql_features
	UNION ALL SELECT name, concat_ws(' ', short_desc, extra_desc)
	FROM pg_settings) AS sources(name, line);

CREATE TABLE documents AS
SELECT pair, side, string_agg(line, E'\n' ORDER BY n) AS body
FROM generate_series(0, 39) AS pair, generate_series(0, 1) AS side,
	LATERAL (SELECT 24 * pair + side * (1 + pair % 12) AS first) AS runs
	JOIN lines ON n BETWEEN first AND first + 19
GROUP BY 1, 2;

CREATE TABLE exact AS
SELECT pair, size, unit, avg((a > 0 AND b > 0)::int) AS jaccard,
	sum(a * b) / sqrt(sum(a * a) * sum(b * b)) AS cosine
FROM (SELECT pair, size, unit, sum(1 - side) AS a, sum(side) AS b
	FROM documents, (VALUES (2, 'word'), (5, 'word'), (6, 'char')) AS ways(size, unit),
	unnest(shingles(body, size, unit)) AS shingle
	GROUP BY pair, size, unit, shingle) AS counts
GROUP BY 1, 2, 3;

CREATE TABLE estimated AS
SELECT exact.*, acos(cosine) / pi() AS angle,
	minhash_jaccard(minhash_text(a.body, size, unit), minhash_text(b.body, size, unit)) AS by_minhash,
	acos(simhash_cosine(simhash_text(a.body, size, unit, 128),
		simhash_text(b.body, size, unit, 128))) / pi() AS by_simhash
FROM exact JOIN documents AS a USING (pair) JOIN documents AS b USING (pair)
WHERE a.side = 0 AND b.side = 1;

-- Each error is in standard deviations.
SELECT size, unit, count(*) AS pairs, max(jaccard) - min(jaccard) > 0.4 AS varied,
	abs(avg(minhash_error)) < 0.8 AS minhash_unbiased,
	sqrt(avg(minhash_error ^ 2)) BETWEEN 0.5 AND 1.5 AS minhash_spread,
	abs(avg(simhash_error)) < 0.8 AS simhash_unbiased,
	sqrt(avg(simhash_error ^ 2)) BETWEEN 0.5 AND 1.6 AS simhash_spread
FROM estimated, LATERAL (
	SELECT (by_minhash - jaccard) / sqrt(jaccard * (1 - jaccard) / 128) AS minhash_error,
		(by_simhash - angle) / sqrt(angle * (1 - angle) / 128) AS simhash_error) AS errors
GROUP BY 1, 2 ORDER BY 1;
