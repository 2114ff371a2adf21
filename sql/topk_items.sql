-- An item casts back to its type, whatever the session's settings.
\i sql/include/setup.sql

CREATE FUNCTION round_trip(samples anyarray, OUT items text, OUT cast_back bool) LANGUAGE plpgsql
	AS $$
BEGIN
	EXECUTE format('SELECT string_agg(item, '' ; '' ORDER BY n), bool_and(item::%s = sample)
		FROM unnest($1) WITH ORDINALITY AS samples(sample, n), topk_items(topk_add(NULL, sample))',
			format_type(pg_typeof(samples[1]), -1))
	INTO items, cast_back USING samples;
END $$;

CREATE TYPE mood AS ENUM ('sad', 'so so');
CREATE VIEW trips AS
SELECT * FROM round_trip('{0, -32768}'::int2[])
UNION ALL SELECT * FROM round_trip('{-9223372036854775808, 9223372036854775807}'::int8[])
UNION ALL SELECT * FROM round_trip('{1.50, -0.050, 1e20, 7.0, NaN, -Infinity}'::numeric[])
UNION ALL SELECT * FROM round_trip('{0.1, 3.4e38}'::float4[])
UNION ALL SELECT * FROM round_trip('{0.30000000000000004, -0, 5e-324, NaN, inf}'::float8[])
UNION ALL SELECT * FROM round_trip(ARRAY['', ' a ', 'NULL', 'è'])
UNION ALL SELECT * FROM round_trip('{"a  "}'::bpchar[])
UNION ALL SELECT * FROM round_trip('{so so}'::mood[])
UNION ALL SELECT * FROM round_trip(ARRAY['', '\x005cff']::bytea[])
UNION ALL SELECT * FROM round_trip('{A0EEBC99-9C0B-4EF8-BB6D-6BB9BD380A11}'::uuid[])
UNION ALL SELECT * FROM round_trip('{t, f}'::bool[])
UNION ALL SELECT * FROM round_trip('{2024-02-03, 0001-02-03, 4714-11-24 BC, 5874897-12-31, -infinity}'::date[])
UNION ALL SELECT * FROM round_trip('{00:00, 24:00, 12:34:56.789}'::time[])
UNION ALL SELECT * FROM round_trip('{2024-02-03 04:05:06.000007, 294276-12-31 23:59:59, infinity}'::timestamp[])
UNION ALL SELECT * FROM round_trip('{2024-02-03 04:05+02, 0044-03-15 12:00Z BC, -infinity}'::timestamptz[])
UNION ALL SELECT * FROM round_trip('{0, 1 mon, 25:00, -1 hour, -25:00, -1 day +01:00, 178000000 years}'::interval[])
UNION ALL SELECT * FROM round_trip(ARRAY[make_interval(months => -2000000000, hours => 1),
	make_interval(months => 2000000000, hours => -1),
	make_interval(months => -2000000000, days => -3,
		hours => -1)])
UNION ALL SELECT * FROM round_trip('{10.0.0.1, 10.0.0.1/8, ::ffff:1.2.3.4, 2001:db8::1/64}'::inet[])
UNION ALL SELECT * FROM round_trip('{10/8, 10.0.0.1/32}'::cidr[])
UNION ALL SELECT * FROM round_trip('{08-00-2B-01-02-03}'::macaddr[]);

CREATE TABLE usual AS TABLE trips;
TABLE usual;

SET DateStyle = 'German, DMY';
SET TimeZone = 'Asia/Kathmandu';
SET IntervalStyle = sql_standard;
SET extra_float_digits = -10;
SET bytea_output = escape;
SELECT * FROM trips AS differs EXCEPT TABLE usual;

-- The session keeps its settings, also within the query.
SELECT item, item::timestamptz AS in_this_session
FROM topk_items(topk_add(NULL, timestamptz '2024-02-03 04:05Z'));
