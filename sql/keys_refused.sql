-- A key that could miss silently is an error.
\i sql/include/setup.sql

-- Kinds do not mix.
SELECT * FROM each_type($$ SELECT T_add(NULL, 42) || '42'::text $$, 'merges keyed');
SELECT * FROM each_type($$ SELECT T_add_array(T_add(NULL, 42), ARRAY[42::float8]) $$, 'merges keyed');
SELECT * FROM each_type($$ SELECT T_add(NULL, gen_random_uuid()) || T_add(NULL, 'a') $$, 'merges keyed');
SELECT * FROM each_type($$
	SELECT T_union_agg(s) FROM (VALUES (T_add(NULL, now())), (T_add(NULL, localtimestamp)))
		AS kinds(s)
$$, 'merges keyed');
SELECT bloom_add(NULL, 42) @> '42';
SELECT cms_count(cms_add(NULL, gen_random_uuid()), '00000000-0000-0000-0000-000000000000');
\set VERBOSITY terse
SELECT cms_bounds(cms_add(NULL, current_date), 1);
SELECT cms_recurring(cms_add(NULL, true), 1);
SELECT topk_bounds(topk_add(NULL, '\x31'::bytea), '1');
\set VERBOSITY default

-- Other types are refused with a hint, even if the value is NULL.
SELECT hll_add(NULL, '{}'::json);
SELECT hll_add(NULL, 1::money);
SELECT hll_add_agg(NULL::oid);
SELECT hll_add_agg('a'::cstring);
SELECT hll_add_agg(ARRAY[1, 2]);
SELECT hll_empty() || ARRAY[1, 2];
SELECT hll_add_agg(hll_empty());

-- A type like citext: it passes for text, but has its own idea of equality.
SET client_min_messages = warning;
\i sql/include/caseless.sql
CREATE TABLE names AS SELECT 'Ann'::caseless AS name;
SELECT hll_add_agg(name) FROM names;
SELECT * FROM each_type($$ SELECT (T_info(T_empty() || name)).kind FROM names $$, 'merges keyed');
SELECT * FROM each_type($$ SELECT (T_info(T_empty() || name::text)).kind FROM names $$, 'merges keyed');

-- Nondeterministic collations need ICU.  This one is never asked to compare anything.
CREATE COLLATION any_case FROM "C";
UPDATE pg_collation SET collisdeterministic = false WHERE oid = 'any_case'::regcollation;
CREATE TABLE emails (email text COLLATE any_case);
INSERT INTO emails VALUES ('a');
SELECT hll_add_agg(email) FROM emails;
SELECT outcome(format('SELECT #%s AS count FROM emails', call))
FROM unnest(ARRAY['(hll_empty() || email)', 'hll_add_agg((1, email))', 'hll_add_agg(emails)',
	'hll_add_array(NULL, ARRAY[email])',
	'hll_add_agg(ROW(ARRAY[email]))', 'hll_add_agg(email COLLATE "C")']) AS call;

-- Every type in the catalog gives a result or a clean error: as NULL, and with any of these
-- values that it can read.
CREATE TABLE outcomes AS
SELECT type, outcome(format('SELECT #hll_add_agg(%s) AS count', key)) AS outcome
FROM pg_type, format_type(oid, -1) AS type,
	unnest(CASE WHEN typtype = 'c' OR typcategory = 'A' THEN '{NULL}'
		ELSE ARRAY[NULL, '1', '{}', '2024-01-01 10:00Z', '10.0.0.1', '08:00:2b:01:02:03',
			repeat('0', 32)] END) AS input,
	format('%L::%s', input, type) AS value, unnest(ARRAY[value, format('ROW(%s)', value)]) AS key
WHERE typnamespace IN ('pg_catalog'::regnamespace, 'public'::regnamespace)
	AND outcome(format('SELECT %s IS NULL', value)) NOT LIKE 'ERROR%';
SELECT count(DISTINCT type) > 400 AS tried_them FROM outcomes;
SELECT type, outcome AS unclean FROM outcomes
WHERE outcome !~ '^(count: [01]$|ERROR (42804|42P18))';
SELECT DISTINCT type AS accepted FROM outcomes JOIN pg_type ON oid = type::regtype
WHERE outcome = 'count: 1' AND typtype = 'b' AND typcategory <> 'A' ORDER BY 1;
