-- An index on minhash changes speed, never rows.
\i sql/include/setup.sql
\i sql/include/signatures.sql

-- Every distance from one signature, sets that overlap it, and NULL and empty signatures.
CREATE TABLE origin AS SELECT minhash_add_array(NULL, series(1, 100)) AS sought;
CREATE TABLE items (id serial, sig minhash) WITH (autovacuum_enabled = off);
INSERT INTO items (sig) SELECT altered(sought, changes, stride)
FROM origin, generate_series(0, 128) AS changes, generate_series(1, 4) AS stride;
INSERT INTO items (sig) SELECT minhash_add_array(NULL, series(i, i + 99))
FROM generate_series(1, 120) AS i;
INSERT INTO items (sig) VALUES (NULL), (minhash_empty()), (minhash_empty(8)),
	((SELECT minhash_add_agg(1) WHERE false));

-- Every threshold that a signature can tell apart, and some in between.
CREATE TABLE searches AS
SELECT sought, threshold::float8
FROM origin, (SELECT generate_series(0, 128) / 128.0
	UNION VALUES (1e-9), (0.7), (0.8), (0.9), (0.999999), (NULL)) AS thresholds(threshold)
UNION ALL VALUES (minhash_empty(), 0), (minhash_empty(), 0.5), (NULL, 0.5);

SELECT count(*) AS at_least_103_slots FROM items, origin
WHERE id <= 4 * 129 AND minhash_similar(sig, sought, 0.8);

CREATE FUNCTION same_rows() RETURNS bool LANGUAGE sql AS $$
	SELECT index_agrees('minhash_similar(sig, sought, threshold)',
		'minhash_jaccard(sig, sought) >= threshold')
$$;

CREATE FUNCTION same_rows(options text) RETURNS bool LANGUAGE plpgsql AS $$
BEGIN
	DROP INDEX items_index;
	EXECUTE format('CREATE INDEX items_index ON items USING gin (sig gin_minhash_ops (%s))',
		options);
	RETURN same_rows();
END $$;

CREATE INDEX items_index ON items USING gin (sig);
SELECT same_rows(), index_agrees('sig @@ (sought, threshold)::minhash_query',
	'minhash_jaccard(sig, sought) >= threshold') AS operator;

SELECT options, same_rows(options)
FROM unnest(ARRAY['band_rows = 1', 'band_rows = 2', 'band_rows = 3', 'band_rows = 4',
	'band_rows = 7', 'band_rows = 128',
	'band_rows = 1024', 'key_bits = 8', 'key_bits = 32',
	'band_rows = 1, key_bits = 8']) AS options;

-- Changes: in the pending list, then out of it, then without one.
DROP INDEX items_index;
CREATE INDEX items_index ON items USING gin (sig) WITH (fastupdate = on);
UPDATE items SET sig = sig || -id WHERE id % 5 = 0;
DELETE FROM items WHERE id % 7 = 0;
INSERT INTO items (sig) SELECT sought FROM origin
UNION ALL VALUES (NULL::minhash), (minhash_empty());
SELECT same_rows() AS pending;
VACUUM items;
SELECT same_rows() AS vacuumed;
ALTER INDEX items_index SET (fastupdate = off);
UPDATE items SET sig = altered(sig, 1, 1) WHERE id % 3 = 0 AND minhash_cardinality(sig) > 0;
SELECT same_rows() AS direct;

-- With too little memory a bitmap remembers only pages.
DELETE FROM searches WHERE threshold NOT IN (0, 0.7, 0.8, 1);
ALTER TABLE items SET (fillfactor = 10);
DROP INDEX items_index;
INSERT INTO items (sig) SELECT sig FROM items, generate_series(1, 15);
CREATE INDEX ON items USING gin (sig);
SET work_mem = '64kB';
SELECT same_rows(), bool_or(node->'Lossy Heap Blocks' > '0') AS lossy
FROM set_config('enable_seqscan', 'off', true),
	plan_nodes('SELECT FROM items WHERE minhash_similar(sig, (TABLE origin), 0.7)', 'ANALYZE')
		AS node;

CREATE INDEX ON items USING gin (sig gin_minhash_ops (band_rows = 0));
CREATE INDEX ON items USING gin (sig gin_minhash_ops (key_bits = 33));
CREATE INDEX ON items USING gin (sig gin_minhash_ops (block_bits = 8));
