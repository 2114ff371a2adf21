\set ECHO none
-- Makes plans parallel.  The leader takes no rows, so it only combines the states of workers.
SET max_parallel_workers_per_gather = 2;
SET parallel_leader_participation = off;
SET parallel_setup_cost = 0;
SET min_parallel_table_scan_size = 0;

-- Runs a query, and tells whether workers did a part of its aggregation.
CREATE FUNCTION ran_in_workers(query text) RETURNS bool
RETURN (SELECT bool_or(node->>'Partial Mode' = 'Partial')
		AND bool_or(node->'Workers Launched' > '0')
	FROM plan_nodes(query, 'ANALYZE') AS node);
\set ECHO all
