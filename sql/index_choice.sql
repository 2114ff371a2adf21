-- The planner chooses among a scan, GIN and the index method "sketch" by how alike the rows are.
\i sql/include/setup.sql
SET max_parallel_workers_per_gather = 0;

-- Documents share nothing.  Records share most of their text, and 32-bit fingerprints half their bits.
CREATE UNLOGGED TABLE docs AS
SELECT i AS id, minhash_text('page ' || i, hashes => 32) AS sig FROM generate_series(1, 12000) AS i;
CREATE UNLOGGED TABLE records AS
SELECT i AS id, minhash_text('main street ' || md5(i::text)::char(4), 3, 'char', 32) AS sig
FROM generate_series(1, 12000) AS i;
CREATE UNLOGGED TABLE prints AS
SELECT i AS id, hashint8extended(i, 0)::simhash AS print FROM generate_series(1, 30000) AS i;
CREATE UNLOGGED TABLE narrow AS
SELECT i AS id, (hashint4(i) & 2147483647)::simhash AS print FROM generate_series(1, 30000) AS i;
CREATE INDEX docs_gin ON docs USING gin (sig);
CREATE INDEX records_gin ON records USING gin (sig);
CREATE INDEX prints_gin ON prints USING gin (print);
CREATE INDEX narrow_gin ON narrow USING gin (print);
ANALYZE docs, records, prints, narrow;

CREATE FUNCTION choice(query text) RETURNS text LANGUAGE sql AS $$
	SELECT coalesce(string_agg(node->>'Index Name', ' '), 'scan') FROM plan_nodes(query) AS node
$$;

CREATE VIEW choices AS
SELECT search, choice('SELECT count(*) FROM ' || search)
FROM unnest(ARRAY[
	$$docs WHERE sig % minhash_text('page 7', hashes => 32)$$,
	$$docs WHERE sig % (SELECT sig FROM docs LIMIT 1)$$,
	$$docs WHERE minhash_similar(sig, (SELECT sig FROM docs LIMIT 1), 0.5)$$,
	$$docs WHERE minhash_similar(sig, (SELECT sig FROM docs LIMIT 1), 0)$$,
	$$records WHERE minhash_similar(sig, minhash_text('main street', 3, 'char', 32), 0.7)$$,
	$$records WHERE minhash_similar(sig, minhash_text('elsewhere', 3, 'char', 32), 0.7)$$,
	$$records WHERE minhash_similar(sig, (SELECT sig FROM records LIMIT 1), 0.72)$$,
	$$records WHERE minhash_similar(sig, (SELECT sig FROM records LIMIT 1), 0.1)$$,
	$$prints WHERE simhash_within(print, 7::simhash, 3)$$,
	$$prints WHERE simhash_within(print, 7::simhash, 11)$$,
	$$narrow WHERE simhash_within(print, 7::simhash, 3)$$,
	$$narrow WHERE simhash_within(print, (SELECT print FROM narrow LIMIT 1), 3)$$]) AS search;
TABLE choices;

CREATE INDEX docs_sketch ON docs USING sketch (sig);
CREATE INDEX records_sketch ON records USING sketch (sig);
CREATE INDEX prints_sketch ON prints USING sketch (print);
CREATE INDEX narrow_sketch ON narrow USING sketch (print);
TABLE choices;

-- An index gives the nearest rows, and a sort gives all of them.
SELECT choice('SELECT id FROM docs ORDER BY sig <-> (SELECT sig FROM docs LIMIT 1) LIMIT 10') AS nearest,
	choice('SELECT id FROM docs ORDER BY sig <-> (SELECT sig FROM docs LIMIT 1)') AS all_rows;

-- The index serves WITH TIES on every version, and a second sort key from version 17 on.
SELECT choice($$SELECT id FROM docs ORDER BY sig <-> (SELECT sig FROM docs LIMIT 1)
		FETCH FIRST 10 ROWS WITH TIES$$) AS with_ties,
	(choice('SELECT id FROM prints ORDER BY print <-> 7::simhash, id LIMIT 10') = 'prints_sketch')
		= (current_setting('server_version_num')::int >= 170000) AS second_key_as_stated;

-- Where a search finds many rows, the planner knows about how many.
SELECT threshold, estimate BETWEEN found / 2 AND found * 2 AS within_twice
FROM unnest('{0.1, 0.4, 0.6}'::float8[]) AS threshold,
	minhash_text('main street 1234', 3, 'char', 32) AS sought,
	LATERAL (SELECT count(*) AS found FROM records WHERE minhash_similar(sig, sought, threshold)) AS truth,
	LATERAL (SELECT (node->'Plan Rows')::float8 AS estimate
		FROM plan_nodes(format('SELECT FROM records WHERE minhash_similar(sig, %L, %s)', sought, threshold))
			AS node LIMIT 1) AS plan;

-- Every search of GIN reads its pending list.
INSERT INTO docs SELECT * FROM docs LIMIT 2000;
SELECT choice($$SELECT FROM docs WHERE sig % minhash_text('page 7', hashes => 32)$$) AS with_pending_rows;
