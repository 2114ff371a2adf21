-- Keys that SQL calls equal are one key, and others are not.
\i sql/include/setup.sql

CREATE TYPE mood AS ENUM ('sad', 'a');
CREATE DOMAIN id AS int CHECK (VALUE > 0);
CREATE DOMAIN user_id AS id;
CREATE DOMAIN feeling AS mood;

-- Adds each of some expressions to one sketch.
CREATE FUNCTION keys(VARIADIC expressions text[]) RETURNS text
RETURN outcome(format('SELECT #h AS keys, (hll_info(h)).kind FROM CAST(hll_empty(16) || %s AS hll) AS h',
	(SELECT string_agg(format('hll_add(NULL, %s)', e), ' || ') FROM unnest(expressions) AS e)));

SELECT keys('42::int2', '42::int4', '42::int8', '42.00', '4.2e1', '42::user_id');
SELECT keys('(-1)::int2', '(-1)::int4', '(-1)::int8', '-1.0');
SELECT keys('0.5::float4', '0.5::float8'), keys($$'-0'::float8$$, '0::float4') AS zero,
	keys($$'NaN'::float4$$, $$'-NaN'::float8$$, $$'inf'::float8 - 'inf'$$) AS nan;
SELECT keys($$'a'$$, $$'a'::text$$, $$'a'::varchar(5)$$, $$'a'::char(5)$$, $$'a'::name$$,
	$$'a'::mood$$, $$'a'::feeling$$, $$'a' COLLATE "POSIX"$$);
SELECT keys($$'10.0.0.0/8'::inet$$, $$'10/8'::cidr$$);
SELECT keys($$'2024-01-01 12:00+02'::timestamptz$$, $$'2024-01-01 10:00Z'::timestamptz(0)$$);

-- Each pair of these is one key exactly if = says so.
CREATE FUNCTION agree_with_equality(samples anyarray) RETURNS bool LANGUAGE sql AS $$
	SELECT bool_and((a = b) = (bloom_add(NULL, a) = bloom_add(NULL, b)))
	FROM unnest(samples) AS a, unnest(samples) AS b
$$;

SELECT agree_with_equality('{0, 0.000, -0, 0e-100, 1, 1.0, -1, 10, 10000, 1e4, 0.0001, 0.00010,
	0.1, -0.1, 1e-300, 1e300, 1.0e300, 9223372036854775807, 9223372036854775808,
	9223372036854775808.0, -9223372036854775808, -9223372036854775809, 18446744073709551616,
	18446744073709551617, NaN, Infinity, -Infinity}'::numeric[]);
SELECT agree_with_equality('{0, -0, 1, -1, 5e-324, 1e308, 0.1, 0.10000000000000002, NaN, -NaN,
	inf, -inf}'::float8[]);
SELECT agree_with_equality('{0, 1 mon, 30 days, 720 hours, 1 year, 360 days, 365 days, -1 hour,
	-1 day 23:00, 1 day -25:00, 1 mon -30 days, -1 us, 178000000 years, -178000000 years,
	2147483647 days, 2000000000 hours}'::interval[]);
SELECT agree_with_equality('{10.0.0.1, 10.0.0.1/32, 10.0.0.1/8, 10.0.0.0/8, ::ffff:10.0.0.1,
	a00:1::/32, ::/0, 0.0.0.0/0}'::inet[]);
SELECT agree_with_equality(ARRAY['null', 'true', 'false', '1', '1.0', '"1"', '""', '[1]', '[[1]]',
	'[]', '{}', '[[]]', '[{}]', '[null]', '[1, 2]', '[2, 1]', '["a", "b"]', '{"a": 1, "b": 2}',
	'{"b": 2.0, "a": 1}', '{"a": 2, "b": 1}', '{"a": "b"}', '{"b": "a"}', '{"a": {"b": 1}}',
	'{"a": {}, "b": 1}', '{"a": null}']::jsonb[]);
SELECT agree_with_equality(ARRAY['', ' ', 'a', 'a ', ' a', 'A', 'é', U&'e\0301']) AS text,
	agree_with_equality('{"", " ", a, "a ", " a", A}'::bpchar[]) AS char,
	agree_with_equality(ARRAY['', '\x00', '\x0000', '\x01']::bytea[]) AS bytea,
	agree_with_equality('{2000-01-01, 1999-12-31, 0044-03-15 BC, infinity}'::date[]) AS date,
	agree_with_equality('{00:00, 24:00, 00:00:00.000001}'::time[]) AS time,
	agree_with_equality('{t, f, yes}'::bool[]) AS bool;

-- A numeric's key is its value: a topk gives back its text without the scale.
SELECT count(*) AS numbers, bool_and(item = trim_scale(number)::text) AS same_text,
	bool_and(hll_add(NULL, number) = hll_add(NULL, round(number, 400))) AS any_scale
FROM unnest('{1, -1, 12, 9999, 10001, -123456789, 9223372036854775807, 100000000000000000001}'::numeric[]) AS digits,
	unnest(series(-21, 21) || '{-300,-257,-256,-255,-64,-63,252,255,256,300}'::int[]) AS exponent,
	CAST(digits || 'e' || exponent AS numeric) AS number, topk_items(topk_add(NULL, number));
SELECT hll_add(NULL, -9223372036854775808.0)
	= hll_add(NULL, '-9223372036854775808'::bigint) AS least_bigint,
	hll_add(NULL, 9223372036854775807.0) = hll_add(NULL, 9223372036854775807) AS greatest_bigint;

-- The server's own hash folds a bigint to 32 bits, and would see 32 keys here.
SELECT approx_count_distinct(a::bigint << 32 | b, 16)
FROM generate_series(0, 29) AS a, generate_series(0, 29) AS b;

-- A column that is widened counts the same.
CREATE TABLE ids AS SELECT generate_series(1, 100) AS id;
CREATE TABLE before AS SELECT hll_add_agg(id) AS h FROM ids;
ALTER TABLE ids ALTER id TYPE bigint;
SELECT #((TABLE before) || hll_add_agg(id)) AS still_100 FROM ids;

-- More labels than a call remembers.
SELECT format('CREATE TYPE many_labels AS ENUM (%s)', string_agg(quote_literal(i), ','))
	AS create_type
FROM generate_series(1, 1500) AS i \gset
:create_type;
SELECT cms_add_agg(label) = cms_add_agg(label::text) AS same_as_text
FROM generate_series(1, 2), unnest(enum_range(NULL::many_labels)) AS label;

-- A call that remembers a label notices when it is renamed.
CREATE TYPE light AS ENUM ('red');
CREATE FUNCTION sketch_of(light light) RETURNS hll LANGUAGE plpgsql
AS 'BEGIN RETURN hll_add(NULL, light); END';
BEGIN;
SELECT sketch_of('red') = hll_add(NULL, text 'red') AS old_label;
ALTER TYPE light RENAME VALUE 'red' TO 'stop';
SELECT sketch_of('stop') = hll_add(NULL, text 'stop') AS new_label;
COMMIT;

-- Long values are the same in line, compressed and out of line.
CREATE TABLE long_values (text text, bytea bytea, jsonb jsonb, numeric numeric, list int[]);
CREATE VIEW plain_values AS
SELECT repeat('ab', n) AS text, repeat('ab', n)::bytea AS bytea,
	to_jsonb(array_fill(1, ARRAY[n])) AS jsonb,
	repeat('12', n)::numeric AS numeric, array_fill(1, ARRAY[n]) AS list
FROM (VALUES (5000), (60000)) AS lengths(n);
INSERT INTO long_values SELECT plain_values.* FROM plain_values, generate_series(1, 5);
ALTER TABLE long_values ALTER text SET STORAGE external, ALTER bytea SET STORAGE external,
	ALTER jsonb SET STORAGE external, ALTER numeric SET STORAGE external,
	ALTER list SET STORAGE external;
INSERT INTO long_values SELECT plain_values.* FROM plain_values, generate_series(1, 5);
SELECT count(*), count(pg_column_compression(text)) AS compressed,
	approx_count_distinct(text) AS text, approx_count_distinct(bytea) AS bytea,
	approx_count_distinct(jsonb) AS jsonb,
	approx_count_distinct(numeric) AS numeric, approx_count_distinct(ROW(list)) AS list,
	approx_count_distinct(v) AS whole_row
FROM (TABLE long_values UNION ALL TABLE plain_values) AS v;
