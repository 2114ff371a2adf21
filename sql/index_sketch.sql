-- The index method "sketch" gives the rows of a scan, and the distances of a sort.
\i sql/include/setup.sql
\i sql/include/signatures.sql

-- Random sets from a small universe, so that there are all degrees of overlap and many ties.
CREATE FUNCTION random_minhash(seed int, hashes int) RETURNS minhash
RETURN minhash_add_array(minhash_empty(hashes),
	series(draw('first' || seed, 60), draw('first' || seed, 60) + draw('count' || seed, 30)));

CREATE TABLE items (id serial, sig minhash) WITH (autovacuum_enabled = off);
CREATE TABLE searches (sought minhash, threshold float8);
CREATE INDEX items_index ON items USING sketch (sig);

CREATE PROCEDURE fill(hashes int, rows int) LANGUAGE sql AS $$
	TRUNCATE items, searches;
	INSERT INTO items (sig)
	SELECT CASE draw('kind' || i, 20) WHEN 0 THEN NULL WHEN 1 THEN minhash_empty(8 + i % 3)
		ELSE random_minhash(i, hashes) END
	FROM generate_series(1, rows) AS i;
	INSERT INTO searches SELECT random_minhash(i, hashes), i / 8.0 FROM generate_series(0, 8) AS i
	UNION ALL VALUES (minhash_empty(), 0), (minhash_empty(), 0.5), (NULL, 0.5),
		(random_minhash(9, hashes), NULL), (random_minhash(9, hashes), 1e-9);
$$;

CREATE FUNCTION same_rows() RETURNS bool LANGUAGE sql AS $$
	SELECT index_agrees('minhash_similar(sig, sought, threshold)',
		'minhash_jaccard(sig, sought) >= threshold')
$$;

-- Each column is one way to scan.  The first batch of an ordered scan has 128 rows.
CREATE FUNCTION agreement(OUT plain bool, OUT bitmap bool, OUT nearest bool, OUT all_in_order bool,
	OUT nearest_within bool) LANGUAGE plpgsql SET enable_bitmapscan = off SET enable_indexscan = on AS $$
BEGIN
	plain := same_rows();
	nearest := order_agrees(10);
	all_in_order := order_agrees(NULL);
	nearest_within := order_agrees(129, CASE WHEN (SELECT pg_typeof(sig) FROM items LIMIT 1) = 'minhash'::regtype
		THEN 'minhash_similar(sig, sought, threshold)' ELSE 'simhash_within(sig, sought, distance)' END);
	SET LOCAL enable_bitmapscan = on;
	SET LOCAL enable_indexscan = off;
	bitmap := same_rows();
END $$;

-- Lengths that fill part of a word, one word, and all that there can be; by inserts and by a build.
CREATE FUNCTION agreement(size int, rows int) RETURNS TABLE (inserted text, built text)
LANGUAGE plpgsql AS $$
BEGIN
	CALL fill(size, rows);
	inserted := agreement();
	REINDEX INDEX items_index;
	built := agreement();
	RETURN NEXT;
END $$;

SELECT hashes, agreement.*
FROM (VALUES (8, 500), (64, 300), (100, 300), (1024, 50), (128, 500)) AS sizes(hashes, rows),
	agreement(hashes, rows);

-- Several conditions, and an order by the distance from another signature.
SELECT index_agrees('minhash_similar(sig, sought, threshold) AND minhash_similar(random_minhash(3, 128), sig, 0.2)',
		'minhash_jaccard(sig, sought) >= threshold AND minhash_jaccard(sig, random_minhash(3, 128)) >= 0.2')
		AS two_conditions,
	order_agrees(20, 'minhash_similar(sig, random_minhash(3, 128), 0.2)') AS another_origin,
	index_agrees('sig % sought', 'minhash_jaccard(sig, sought) >= 0.8') AS by_setting,
	index_agrees('sig @@ (sought, threshold)::minhash_query', 'minhash_jaccard(sig, sought) >= threshold')
		AS operator;

-- A rescan sizes its first batch by what earlier scans read, and may then need more batches.
SET enable_seqscan = off;
SET enable_sort = off;
SELECT count(*) AS rescans, bool_and(
	ARRAY(SELECT sig <-> sought FROM items ORDER BY sig <-> sought LIMIT wanted) =
	ARRAY(SELECT sig <-> sought FROM items ORDER BY (sig <-> sought) + 0 LIMIT wanted)) AS same_distances
FROM unnest('{1, 1, 2, 70, 1, 400}'::int[]) WITH ORDINALITY AS limits (wanted, i),
	random_minhash(i::int, 128) AS sought;
RESET enable_seqscan;
RESET enable_sort;

-- Changes, before and after VACUUM, and new rows in the room that it freed.
UPDATE items SET sig = sig || id % 90 WHERE id % 5 = 0 AND minhash_cardinality(sig) > 0;
DELETE FROM items WHERE id % 7 = 0 OR id % 500 BETWEEN 100 AND 350;
SELECT * FROM agreement();
VACUUM (INDEX_CLEANUP) items;
SELECT * FROM agreement();
INSERT INTO items (sig) SELECT random_minhash(i, 128) FROM generate_series(1, 250) AS i;
SELECT * FROM agreement();

-- Slots that differ in just one of their 16 bits are unequal, whichever page holds that plane.
TRUNCATE items, searches;
INSERT INTO searches SELECT random_minhash(1, 128), equal / 128.0 FROM generate_series(125, 128) AS equal;
INSERT INTO items (sig)
SELECT set_bit(bytes, 80 + 16 * slot + plane, 1 - get_bit(bytes, 80 + 16 * slot + plane))::minhash
FROM CAST(random_minhash(1, 128) AS bytea) AS bytes, generate_series(0, 15) AS plane,
	unnest('{0, 63, 64, 127}'::int[]) AS slot;
SELECT * FROM agreement();

-- The same for simhash.
DROP TABLE items, searches CASCADE;
CREATE TABLE items (id serial, sig simhash) WITH (autovacuum_enabled = off);
CREATE TABLE searches (sought simhash, distance int);
CREATE INDEX items_index ON items USING sketch (sig);

CREATE FUNCTION random_simhash(seed int, bits int) RETURNS simhash
RETURN simhash_text(left('a b c d e f g h i j k l', 2 * draw('words' || seed, 12)) || seed % 700, 1,
	bits => bits);

CREATE OR REPLACE PROCEDURE fill(hashes int, rows int) LANGUAGE sql AS $$
	TRUNCATE items, searches;
	INSERT INTO items (sig) SELECT CASE WHEN i % 20 > 0 THEN random_simhash(i, hashes) END
	FROM generate_series(1, rows) AS i;
	INSERT INTO searches SELECT random_simhash(i, hashes), i * hashes / 10 FROM generate_series(0, 6) AS i
	UNION ALL VALUES (NULL, 3), (random_simhash(7, hashes), NULL), (random_simhash(7, hashes), 2147483647);
$$;

CREATE OR REPLACE FUNCTION same_rows() RETURNS bool LANGUAGE sql AS $$
	SELECT index_agrees('simhash_within(sig, sought, distance)', 'sig <-> sought <= distance')
$$;

SELECT bits, agreement.*
FROM (VALUES (1024, 200), (192, 400), (64, 1300)) AS sizes(bits, rows), agreement(bits, rows);

-- With little memory, an ordered scan takes many batches, which may end amid equal distances.
INSERT INTO items (sig) SELECT sig FROM items, generate_series(1, 4);
DELETE FROM searches WHERE distance <> 0;
DELETE FROM items WHERE id % 7 = 0;
VACUUM (INDEX_CLEANUP) items;
SET work_mem = '64kB';
SELECT * FROM agreement();
