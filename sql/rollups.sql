-- Sketches that live in tables.
\i sql/include/setup.sql

-- There are few enough visitors for topk to be exact, so its bytes can be compared too.
CREATE TABLE clicks AS
SELECT i, date '2024-01-01' + draw('day' || i, 20) AS day, draw('who' || i, 900) AS visitor
FROM generate_series(1, 20000) AS i;

CREATE TABLE daily (day date PRIMARY KEY, hll hll(10) NOT NULL DEFAULT hll_empty(),
	cms cms(2048, 5) NOT NULL DEFAULT cms_empty(),
	bloom bloom(1000, 0.01) NOT NULL DEFAULT bloom_empty(),
	minhash minhash(128) NOT NULL DEFAULT minhash_empty(),
	topk topk(1000) NOT NULL DEFAULT topk_empty());

CREATE VIEW direct AS
SELECT day, hll_add_agg(visitor, 10) AS hll, cms_add_agg(visitor) AS cms,
	bloom_add_agg(visitor, 1000) AS bloom,
	minhash_add_agg(visitor) AS minhash, topk_add_agg(visitor) AS topk
FROM clicks GROUP BY day;

-- Upserts of batches, then one key at a time.
PREPARE load(int, int) AS
INSERT INTO daily AS d
SELECT day, hll_add_agg(visitor), cms_add_agg(visitor), bloom_add_agg(visitor, 1000),
	minhash_add_agg(visitor), topk_add_agg(visitor)
FROM clicks WHERE i BETWEEN $1 AND $2 GROUP BY day
ON CONFLICT (day) DO UPDATE SET hll = d.hll || excluded.hll, cms = d.cms || excluded.cms,
	bloom = d.bloom || excluded.bloom, minhash = d.minhash || excluded.minhash,
	topk = d.topk || excluded.topk;
EXECUTE load(1, 10);
EXECUTE load(11, 3000);
EXECUTE load(3001, 19950);
DO $$
DECLARE
	click clicks;
BEGIN
	FOR click IN SELECT * FROM clicks WHERE i > 19950 LOOP
		UPDATE daily SET hll = hll || click.visitor, cms = cms || click.visitor,
			bloom = bloom || click.visitor,
			minhash = minhash || click.visitor, topk = topk || click.visitor
		WHERE day = click.day;
	END LOOP;
END $$;
SELECT count(*) AS days_with_same_bytes FROM daily NATURAL JOIN direct;

-- A 7-day window equals the direct build of its rows.
SELECT count(*) AS weeks_with_same_bytes
FROM (SELECT day, hll_union_agg(hll) OVER week AS hll, cms_union_agg(cms) OVER week AS cms,
	bloom_union_agg(bloom) OVER week AS bloom,
	minhash_union_agg(minhash) OVER week AS minhash,
	topk_union_agg(topk) OVER week AS topk
	FROM daily WINDOW week AS (ORDER BY day RANGE '6 days' PRECEDING)) AS rolled_up
NATURAL JOIN
	(SELECT daily.day, hll_add_agg(visitor, 10) AS hll, cms_add_agg(visitor) AS cms,
		bloom_add_agg(visitor, 1000) AS bloom,
		minhash_add_agg(visitor) AS minhash, topk_add_agg(visitor) AS topk
		FROM daily JOIN clicks ON clicks.day BETWEEN daily.day - 6 AND daily.day
		GROUP BY daily.day) AS from_rows;

CREATE MATERIALIZED VIEW refreshed AS
SELECT direct.*, (SELECT simhash_add_agg(visitor) FROM clicks WHERE day = direct.day) AS simhash
FROM direct;
CREATE UNIQUE INDEX ON refreshed (day);
DELETE FROM clicks WHERE day = '2024-01-03' AND i % 2 = 0;
REFRESH MATERIALIZED VIEW CONCURRENTLY refreshed;
SELECT count(*) AS days_with_same_bytes FROM refreshed NATURAL JOIN direct;
SELECT day - date '2024-01-01' AS changed_day FROM refreshed JOIN daily USING (day)
WHERE refreshed.cms <> daily.cms;
