-- An index on simhash changes speed, never rows.
\i sql/include/setup.sql
\i sql/include/signatures.sql

CREATE TABLE items (id serial, sig simhash) WITH (autovacuum_enabled = off);
CREATE TABLE searches (sought simhash, distance int);

-- Fills the tables with fingerprints at every distance from one, up to 64, and searches as far.
CREATE PROCEDURE fill(origin simhash) LANGUAGE sql AS $$
	TRUNCATE items, searches;
	INSERT INTO items (sig) SELECT altered(origin, changes, stride)
	FROM generate_series(0, 64) AS changes, unnest(ARRAY[1, 4, 8, 11, 16, 32]) AS stride;
	INSERT INTO items (sig) VALUES (NULL);
	INSERT INTO searches SELECT origin, unnest(series(0, 65) || ARRAY[2147483647, NULL]);
	INSERT INTO searches VALUES (NULL, 3);
$$;

CREATE FUNCTION same_rows() RETURNS bool LANGUAGE sql AS $$
	SELECT index_agrees('simhash_within(sig, sought, distance)', 'sig <-> sought <= distance')
$$;

CREATE FUNCTION same_rows(block_bits int) RETURNS bool LANGUAGE plpgsql AS $$
BEGIN
	DROP INDEX items_index;
	EXECUTE format('CREATE INDEX items_index ON items USING gin (sig gin_simhash_ops (block_bits = %s))', block_bits);
	RETURN same_rows();
END $$;

CREATE INDEX items_index ON items USING gin (sig);
CALL fill(simhash_text('a', bits => 1024));
SELECT same_rows() AS "1024 bits";
CALL fill(simhash_text('a', bits => 192));
SELECT same_rows() AS "192 bits", same_rows(7) AS uneven_blocks;
CALL fill((-1)::simhash);
SELECT count(*) AS within_3 FROM items WHERE simhash_within(sig, (-1)::simhash, 3);
SELECT array_agg(block_bits) AS block_bits, same_rows
FROM generate_series(4, 32) AS block_bits, same_rows(block_bits) GROUP BY 2;

-- Changes: in the pending list, then out of it, then without one.
DROP INDEX items_index;
CREATE INDEX items_index ON items USING gin (sig) WITH (fastupdate = on);
UPDATE items SET sig = sig::bigint # id WHERE id % 5 = 0;
DELETE FROM items WHERE id % 7 = 0;
INSERT INTO items (sig) VALUES (-1), (0), (NULL);
SELECT same_rows() AS pending;
VACUUM items;
SELECT same_rows() AS vacuumed,
	index_agrees('sig @@ (sought, distance)::simhash_query', 'sig <-> sought <= distance')
		AS operator;
ALTER INDEX items_index SET (fastupdate = off);
UPDATE items SET sig = sig::bigint # 1 WHERE id % 3 = 0;
SELECT same_rows() AS direct;

-- With too little memory a bitmap remembers only pages.
DELETE FROM searches WHERE distance NOT IN (0, 3, 7, 64);
ALTER TABLE items SET (fillfactor = 10);
DROP INDEX items_index;
INSERT INTO items (sig) SELECT sig FROM generate_series(1, 100), items;
CREATE INDEX ON items USING gin (sig);
SET work_mem = '64kB';
SELECT same_rows(), bool_or(node->'Lossy Heap Blocks' > '0') AS lossy
FROM set_config('enable_seqscan', 'off', true),
	plan_nodes('SELECT FROM items WHERE simhash_within(sig, (-1)::simhash, 7)', 'ANALYZE') AS node;

CREATE INDEX ON items USING gin (sig gin_simhash_ops (block_bits = 3));
CREATE INDEX ON items USING gin (sig gin_simhash_ops (block_bits = 33));
