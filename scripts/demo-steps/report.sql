-- Asks a question of the sketches and of the rows, and lays out the two answers.

CREATE FUNCTION timed(query text, OUT answer numeric, OUT ms numeric)
LANGUAGE plpgsql AS $$
DECLARE
	started timestamptz := clock_timestamp();
BEGIN
	EXECUTE query INTO answer;
	ms := round(1000 * extract(epoch FROM clock_timestamp() - started), 1);
END $$;

-- `sketch` is a query for one sketch, and `estimate_of_s` an expression that calls it s.
CREATE FUNCTION compare(label text, sketch text, estimate_of_s text, exact_query text)
RETURNS TABLE (question text, type regtype, estimate numeric, exact numeric, "error %" numeric,
               bytes int, ms numeric, "exact ms" numeric)
LANGUAGE plpgsql AS $$
DECLARE
	from_sketch text := format(' FROM (%s) AS merged (s)', sketch);
BEGIN
	question := label;
	EXECUTE 'SELECT pg_typeof(s), octet_length(s::bytea)' || from_sketch INTO type, bytes;
	SELECT * INTO estimate, ms FROM timed('SELECT ' || estimate_of_s || from_sketch);
	SELECT * INTO exact, "exact ms" FROM timed(exact_query);
	"error %" := round(100 * (estimate - exact) / nullif(exact, 0), 2);
	estimate := trim_scale(round(estimate, 3));
	exact := trim_scale(round(exact, 3));
	RETURN NEXT;
END $$;

-- Runs a statement in parallel, however small its table, and returns the outline of its plan.
CREATE FUNCTION run_in_parallel(statement text) RETURNS SETOF text
SET min_parallel_table_scan_size = 0 SET parallel_setup_cost = 0 SET parallel_tuple_cost = 0
LANGUAGE plpgsql AS $$
DECLARE
	line text;
BEGIN
	FOR line IN EXECUTE 'EXPLAIN (ANALYZE, COSTS OFF, TIMING OFF, SUMMARY) ' || statement LOOP
		IF line ~ 'Aggregate|Gather|Workers Launched|Scan|Execution Time' THEN
			RETURN NEXT regexp_replace(line, ' \(actual .*', '');
		END IF;
	END LOOP;
END $$;
