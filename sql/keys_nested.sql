-- Rows as keys, with the arrays and rows within them.
\i sql/include/setup.sql

CREATE TYPE visit AS (who int, page text);
CREATE DOMAIN checked_visit AS visit CHECK ((VALUE).who > 0);
CREATE DOMAIN numbers AS int[];
CREATE TABLE visits (gone point, who bigint, also_gone text, page varchar(9));
INSERT INTO visits VALUES ('(1,2)', 1, 'x', 'a');
ALTER TABLE visits DROP gone, DROP also_gone;

SELECT kind, b @> (1, 'a') AS literal, b @> (1.0, 'a'::char(3)) AS other_types,
	b @> (1, 'a')::visit AS named,
	b @> (1, 'a')::checked_visit AS domain, b @> visits AS dropped_columns, b @> (2, 'a') AS another
FROM visits, bloom_add(NULL, (1, 'a'::text)) AS b, bloom_info(b);

-- A column that is added later has its default in the old rows too.
ALTER TABLE visits ADD day date DEFAULT '2024-01-01';
SELECT hll_add_agg(visits) = hll_add_agg((who, page, day)) AS added_column FROM visits;

-- Fields do not run together, and NULL is a value of its own.
SELECT count(*), approx_count_distinct((a, b))
FROM (VALUES ('ab', 'c'), ('a', 'bc'), ('bc', 'a'), ('abc', ''), ('abc', NULL), (NULL, 'abc'),
	('', NULL), (NULL, NULL)) AS rows(a, b);
SELECT count(*), approx_count_distinct(ROW(list))
FROM (VALUES ('{1,2}'::int[]), ('{2,1}'), ('{{1,2}}'), ('{{1},{2}}'), ('[0:1]={1,2}'), ('{}'),
	('{NULL}'), ('{0}'), (NULL)) AS lists(list);
SELECT count(*), approx_count_distinct((inner_row, 1))
FROM (VALUES (NULL::visit), ((NULL, NULL)::visit), ((1, NULL)::visit)) AS rows(inner_row);

SELECT hll_add(NULL, ROW('{1,2}'::int2[]))
	= hll_add(NULL, ROW('{1.0,2}'::numeric[])) AS element_types,
	hll_add(NULL, ROW('{1,2}'::numbers)) = hll_add(NULL, ROW('{1,2}'::int[])) AS array_domain,
	hll_add(NULL, ROW(ARRAY[(1, 'a')::visit]))
		= hll_add(NULL, ROW(ARRAY[(1, 'a'::text)])) AS array_of_rows,
	hll_add_array(NULL, ARRAY[(1, 'a')::visit]) = hll_add(NULL, (1, 'a')) AS rows_as_elements,
	hll_add_array(NULL, '{{1,2},{3,4}}'::numbers)
		= hll_add_array(NULL, '{1,2,3,4}'::int[]) AS any_dimensions,
	#hll_add(NULL, ROW()) AS no_fields;

-- PL/pgSQL keeps rows and arrays in another form, and a record may change its type between calls.
DO $$
DECLARE
	v visit := (1, 'z');
	list int[] := '{1}';
	r record;
BEGIN
	v.page := 'a';
	list[2] := 2;
	RAISE INFO 'row %, array %', hll_add(NULL, v) = hll_add(NULL, (1, 'a')),
		hll_add_array(NULL, list) = hll_empty() || 1 || 2;
	FOR i IN 1..2 LOOP
		EXECUTE (ARRAY['SELECT 1, 2', 'SELECT true'])[i] INTO r;
		RAISE INFO '%', (hll_info(hll_add(NULL, r))).kind;
	END LOOP;
END $$;

-- A call site notices that its row type was altered.
DO $$
DECLARE
	r record;
BEGIN
	FOR i IN 1..2 LOOP
		EXECUTE 'SELECT json_populate_record(NULL::visit, ''{}'') AS key' INTO r;
		RAISE INFO '%', (hll_info(hll_add(NULL, r.key))).kind;
		EXIT WHEN i = 2;
		ALTER TYPE visit DROP ATTRIBUTE page;
	END LOOP;
END $$;

-- The kinds of the fields are part of the kind.
SELECT bloom_add(NULL, (1, 'a')) @> ('a', 1);
\set VERBOSITY terse
SELECT bloom_add(NULL, ROW(1)) @> 1;
SELECT bloom_add(NULL, ROW(1)) @> (1, NULL::int);
SELECT bloom_add(NULL, ROW(ARRAY[1])) @> ROW(ARRAY['1']);
SELECT bloom_add(NULL, (1, 2, 3, 4, 5, 6, 7)) @> (1, 2, 3, 4, 5, 6, '7');
SELECT hll_add_agg(key) FROM (VALUES (ROW(1)), (ROW('a'::text))) AS keys(key);
\set VERBOSITY default

SELECT hll_add(NULL, (1, point(1, 2)));
SELECT hll_add(NULL, ROW(NULL::record));
SELECT hll_add(NULL, ROW(ARRAY[ROW(1), ROW(true)]));
