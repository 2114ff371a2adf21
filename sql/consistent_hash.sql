-- Which node owns a key.
\i sql/include/setup.sql

CREATE TABLE owners AS
SELECT consistent_hash(value => i, nodes => '{a,b,c,d}') AS of_four,
	consistent_hash(i, '{d,b,a,c,b}') AS reordered,
	consistent_hash(i::numeric(9, 2), '{a,b,c,d}') AS as_numeric,
	consistent_hash(i, '{a,b,d}') AS without_c
FROM generate_series(1, 20000) AS i;

-- Four standard deviations are 245 keys.
SELECT of_four, abs(count(*) - 5000) < 245 AS even_share,
	bool_and(reordered = of_four) AS any_order,
	bool_and(as_numeric = of_four) AS any_number_type,
	string_agg(DISTINCT without_c, ' ') AS owners_without_c
FROM owners GROUP BY 1 ORDER BY 1;

SELECT consistent_hash('key', '{only}'), consistent_hash(NULL::int, '{a}') AS null_key,
	consistent_hash(1, NULL) AS null_nodes,
	consistent_hash((1, 'a'::text), '{{a,b},{c,d}}')
		= consistent_hash((1, 'a'::text), '{a,b,c,d}') AS any_shape;

SELECT consistent_hash(1, '{}');
SELECT consistent_hash(1, '{a,NULL}');
SELECT consistent_hash(point(1, 2), '{a}');
