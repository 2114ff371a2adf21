-- A query that works on the table raises no error when a rollup answers it.
\i sql/include/answer.sql

CREATE FUNCTION is_workday(day date) RETURNS bool LANGUAGE plpgsql STABLE AS $$
BEGIN
	IF day NOT BETWEEN '2025-03-07' AND '2025-03-10' THEN
		RAISE 'the calendar lacks %', day;
	END IF;
	RETURN extract(isodow FROM day) < 6;
END $$;

-- Planning tries times that no row has.
SELECT * FROM answer('SELECT count(*) FROM events WHERE is_workday(at::date)');
SELECT * FROM answer('SELECT count(*) FROM events WHERE 1 / floor(extract(day FROM at) / 7) > 0');
SELECT * FROM answer($$
	SELECT floor(extract(epoch FROM at - '2025-03-07') / 3600)::int * 3600000, count(*)
	FROM events GROUP BY 1 $$);

INSERT INTO events (id, at) VALUES (-1, '2025-03-06 12:00+00'), (-2, '9999-01-01 00:00+00');
SELECT rollup_refresh('hourly');

-- A comparison guards a function, wherever it is written.
SELECT * FROM answer($$
	SELECT count(*) FROM events
	WHERE is_workday(at::date) AND at::date BETWEEN '2025-03-07' AND '2025-03-10' $$);

-- A CASE or a FILTER guards a cast.
SELECT * FROM answer($$
	SELECT CASE WHEN at < '2030-01-01' THEN (floor(extract(epoch FROM at) / 3600) * 3600)::int END, count(*)
	FROM events GROUP BY 1 $$);
SELECT * FROM answer($$
	SELECT CASE WHEN at < '2030-01-01' THEN extract(epoch FROM date_trunc('hour', at))::int END, count(*)
	FROM events GROUP BY 1 $$);
SELECT * FROM answer($$
	SELECT max(CASE WHEN at < '2030-01-01' THEN extract(epoch FROM at::date)::int END),
		count(DISTINCT extract(epoch FROM date_trunc('hour', at))::int) FILTER (WHERE at < '2030-01-01')
	FROM events $$);

-- The groups of deleted rows stay until the next refresh.
DELETE FROM events WHERE id < 0;
SELECT * FROM answer('SELECT count(*) FROM events WHERE is_workday(at::date)');
SELECT * FROM answer($$
	SELECT extract(epoch FROM date_trunc('hour', at))::int, count(*) FROM events GROUP BY 1 $$);
\i sql/include/rollup_end.sql
