-- Each error here is followed by what its hint says to write, which must give the right answer.
\i sql/include/setup.sql

-- Adding to a NULL cell gives the default size, which is too small for this column.
CREATE TABLE cells (h hll(14), c cms(4096,6), t topk(2000), b bloom(50), m minhash(256),
	q quantile(2048), s theta(8192));
INSERT INTO cells DEFAULT VALUES;
UPDATE cells SET h = h || 1;
UPDATE cells SET h = coalesce(h, hll_empty(14)) || 1 RETURNING #h AS count, (hll_info(h)).log2m;

-- The same for every type, with the call taken from the hint itself.
CREATE FUNCTION follow_hint(cell name) RETURNS text LANGUAGE plpgsql AS $$
DECLARE
	hint text;
	advice text;
BEGIN
	EXECUTE format('UPDATE cells SET %I = NULL', cell);
	EXECUTE format('UPDATE cells SET %I = %1$I || 1', cell);
	RETURN 'no error';
EXCEPTION WHEN invalid_parameter_value THEN
	GET STACKED DIAGNOSTICS hint = PG_EXCEPTION_HINT;
	advice := replace(substring(hint FROM 'coalesce\(.*\)'), 'sketch', cell);
	EXECUTE format('UPDATE cells SET %I = %s || 1', cell, advice);
	RETURN advice;
END $$;

SELECT follow_hint(cell) FROM unnest('{h, c, t, b, m, q, s}'::name[]) AS cell;
SELECT #h AS h, cms_count(c, 1) AS c, (topk_bounds(t, 1)).estimate AS t, bloom_contains(b, 1) AS b,
	m = minhash_empty(256) || 1 AS m, quantile_count(q) AS q, #s AS s
FROM cells;

-- If the size was asked for, the error gives no hint about NULL.
UPDATE cells SET h = hll_empty(10) || 1;

-- Another extension's sketch, here a bitmap, in a schema that is not on the search path.
SET client_min_messages = warning;
CREATE SCHEMA other;
CREATE TYPE other.hll;
CREATE FUNCTION other.hll_in(cstring) RETURNS other.hll AS 'int8in' LANGUAGE internal IMMUTABLE STRICT;
CREATE FUNCTION other.hll_out(other.hll) RETURNS cstring AS 'int8out' LANGUAGE internal IMMUTABLE STRICT;
CREATE TYPE other.hll (INPUT = other.hll_in, OUTPUT = other.hll_out, LIKE = bigint);
CREATE FUNCTION other.hll_or(other.hll, other.hll) RETURNS other.hll AS 'int8or' LANGUAGE internal IMMUTABLE STRICT;
CREATE AGGREGATE other.hll_union_agg(other.hll) (SFUNC = other.hll_or, STYPE = other.hll);
CREATE TABLE theirs AS SELECT unnest('{3, 6}'::other.hll[]) AS value;

SELECT hll_add_agg(value) FROM theirs;
SELECT other.hll_union_agg(value) AS is_7 FROM theirs;

-- DataSketches and tdigest name their aggregates otherwise.
ALTER AGGREGATE other.hll_union_agg(other.hll) RENAME TO hll_union;
SELECT hll_add_agg(value) FROM theirs;
DROP SCHEMA other CASCADE;

-- A type like citext, with a collation under which lower() leaves most letters alone.  citext
-- itself compares lower(value) under the database's collation.
\i sql/include/caseless.sql
CREATE COLLATION any_case FROM "C";
UPDATE pg_collation SET collisdeterministic = false WHERE oid = 'any_case'::regcollation;
CREATE TABLE names (value caseless COLLATE any_case, email text COLLATE any_case);
INSERT INTO names VALUES ('Ann', 'A@x'), ('ANN', 'a@x'), ('Bob', 'b@x');

SELECT hll_add_agg(value) FROM names;
SELECT hll_empty() || value FROM names;
SELECT #hll_add_agg(lower(value::text COLLATE "default")) AS is_2,
	#hll_add_agg(value::text COLLATE "C") AS is_3,
	#hll_union_agg(hll_empty() || lower(value::text COLLATE "default")) AS operator_is_2,
	#hll_union_agg(hll_add(NULL, value::text COLLATE "C")) AS function_is_3
FROM names;

-- COLLATE without a cast to text is not enough.
\set VERBOSITY terse
SELECT hll_add_agg(value COLLATE "C") FROM names;
SELECT hll_empty() || value COLLATE "C" FROM names;
\set VERBOSITY default

SELECT hll_add_agg(email) FROM names;
SELECT #hll_add_agg(lower(email) COLLATE "C") AS is_2, #hll_add_agg(email COLLATE "C") AS is_3 FROM names;

-- A document needs a signature before it can be compared, of the size of its column.
SELECT minhash_text('one text') % 'one text';
SELECT minhash_text('one text') % minhash_text('one text') AS similar;
UPDATE cells SET m = minhash_text('one text');
UPDATE cells SET m = minhash_text('one text', hashes => 256) RETURNING (minhash_info(m)).hashes;
