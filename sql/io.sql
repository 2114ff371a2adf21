-- Input, output and comparison.
\i sql/include/setup.sql

SET bytea_output = escape;
SELECT hll_empty(), cms_empty(), bloom_empty(), minhash_empty(), topk_empty();
RESET bytea_output;

SELECT * FROM each_type($$
	SELECT bool_and(s::text::T = s) AS text, bool_and(s::bytea::T = s) AS bytea,
		bool_and(('\x' || upper(encode(s::bytea, 'hex')))::T = s) AS upper_case,
		bool_and(T_send(s) = s::bytea) AS sent_as_bytea,
		bool_and(ARRAY[s]::text::T[] = ARRAY[s]) AS in_an_array
	FROM unnest(ARRAY[0, 1, 5000]) AS n,
		LATERAL (SELECT T_add_agg(i) AS s FROM generate_series(1, n) AS i) AS built
$$);

-- Junk is refused at input.
SELECT * FROM each_type($$ SELECT 'junk'::T $$);
SELECT * FROM each_type($$ SELECT '\x'::T $$);
SELECT * FROM each_type($$ SELECT (T_add(NULL, 1)::text || '00')::T $$);
SELECT * FROM each_type($$ SELECT (T_empty()::bytea || '\x00'::bytea)::T $$);
SELECT * FROM each_type($$
	SELECT bool_and(outcome(format('SELECT %L::T', substr(bytes, 1, n))) LIKE 'ERROR 22P02%')
		AS every_prefix_refused
	FROM CAST(T_add_array(NULL, ARRAY[1, 2, 3]) AS bytea) AS bytes,
		generate_series(0, length(bytes) - 1) AS n
$$);

SELECT '\x480'::hll;
SELECT '\x48zz'::hll;
SELECT cms_empty()::bytea::hll;
SELECT set_byte(hll_empty()::bytea, 6, 19)::hll;
SELECT substr(minhash_add(NULL, 1)::bytea, 1, 20)::minhash;
-- The total is not the sum of a row.
SELECT set_byte(cms_add(NULL, 1)::bytea, 12, 2)::cms;
-- A set bit in the padding.
SELECT set_byte(h, length(h) - 1, get_byte(h, length(h) - 1) | 128)::hll
FROM CAST(hll_add(NULL, 1) AS bytea) AS h;
SELECT hll_empty() || 'key';

SELECT * FROM each_type($$ SELECT set_byte(T_add(NULL, 1)::bytea, 1, 255)::T $$);
SELECT set_byte(hll_empty()::bytea, 1, 255)::text::hll;

-- From version 16, a refusal can be soft.
DO $$
BEGIN
	IF current_setting('server_version_num')::int >= 160000 THEN
		ASSERT NOT pg_input_is_valid('junk', 'hll') AND NOT pg_input_is_valid('\x0z', 'cms');
		ASSERT NOT pg_input_is_valid('\x42', 'bloom') AND NOT pg_input_is_valid('ff', 'simhash');
		ASSERT NOT pg_input_is_valid(set_byte(topk_empty()::bytea, 1, 255)::text, 'topk');
		ASSERT NOT pg_input_is_valid(minhash_add(NULL, 1)::text, 'minhash(256)');
		ASSERT pg_input_is_valid(minhash_add(NULL, 1)::text, 'minhash(64)');
	END IF;
END $$;

-- Binary input checks as much.
\set file `mktemp`
\setenv COPY_FILE :file
\set VERBOSITY terse
SELECT each_column('T_add_agg(i)', 'any') AS aggregates \gset
CREATE TABLE received AS SELECT :aggregates FROM generate_series(1, 1) AS i WITH NO DATA;
\copy (SELECT '\x0102'::bytea) TO PROGRAM 'cat >"$COPY_FILE"' (FORMAT binary)
\copy received (hll) FROM PROGRAM 'cat "$COPY_FILE"' (FORMAT binary)
\copy received (cms) FROM PROGRAM 'cat "$COPY_FILE"' (FORMAT binary)
\copy received (bloom) FROM PROGRAM 'cat "$COPY_FILE"' (FORMAT binary)
\copy received (minhash) FROM PROGRAM 'cat "$COPY_FILE"' (FORMAT binary)
\copy received (topk) FROM PROGRAM 'cat "$COPY_FILE"' (FORMAT binary)
\copy received (simhash) FROM PROGRAM 'cat "$COPY_FILE"' (FORMAT binary)
-- A simhash is never empty, with a size or without.
\copy (SELECT '\x53010000000040020000'::bytea) TO PROGRAM 'cat >"$COPY_FILE"' (FORMAT binary)
\copy received (simhash) FROM PROGRAM 'cat "$COPY_FILE"' (FORMAT binary)
\copy (SELECT '\x53010000000000000000'::bytea) TO PROGRAM 'cat >"$COPY_FILE"' (FORMAT binary)
\copy received (simhash) FROM PROGRAM 'cat "$COPY_FILE"' (FORMAT binary)
\! rm "$COPY_FILE"

-- Comparison is that of the bytes, so sketches sort, group, join and can be indexed.
INSERT INTO received
SELECT :aggregates
FROM generate_series(0, 11) AS copy, generate_series(1, 1 + copy % 4 * 10) AS i GROUP BY copy;

SELECT * FROM each_type($$
	SELECT bool_and((a = b, a <> b, a < b, a <= b, a > b, a >= b, sign(T_cmp(a, b))) =
		(x = y, x <> y, x < y, x <= y, x > y, x >= y, sign(byteacmp(x, y))))
			AS as_bytea,
		bool_and(T_hash(a) = T_hash_extended(a, 0)::bit(32)::int) AS hashes_agree
	FROM (SELECT T AS a, T_send(T) AS x FROM received) AS one,
		(SELECT T AS b, T_send(T) AS y FROM received) AS other
$$, 'any');

SELECT $$
	SELECT (SELECT count(*) FROM (SELECT FROM received GROUP BY T) AS grouped) AS groups,
		(SELECT count(*) FROM received AS a FULL JOIN received AS b USING (T)) AS pairs
$$ AS grouping \gset
SET enable_sort = off;
SELECT * FROM each_type(:'grouping', 'any');
RESET enable_sort;
SET enable_hashagg = off;
SET enable_hashjoin = off;
SELECT * FROM each_type(:'grouping', 'any');

CREATE INDEX ON received USING hash (bloom);
CREATE INDEX ON received (simhash);
SET enable_seqscan = off;
SELECT (SELECT count(*) FROM received WHERE bloom = bloom_add(NULL, 1)) AS by_hash,
	(SELECT count(*) FROM received WHERE simhash = (SELECT simhash_add_agg(1))) AS by_btree;
