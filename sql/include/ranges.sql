\set ECHO none
-- Sketches of the integers from first to last.

CREATE FUNCTION hll_of(first int, last int, log2m int DEFAULT 12) RETURNS hll
RETURN (SELECT hll_add_agg(i, log2m) FROM generate_series(first, last) AS i);

CREATE FUNCTION bloom_of(first int, last int, capacity float8,
	fpp float8 DEFAULT 0.01) RETURNS bloom
RETURN (SELECT bloom_add_agg(i, capacity, fpp) FROM generate_series(first, last) AS i);

CREATE FUNCTION minhash_of(first int, last int, hashes int DEFAULT 128) RETURNS minhash
RETURN (SELECT minhash_add_agg(i, hashes) FROM generate_series(first, last) AS i);

CREATE FUNCTION theta_of(first int, last int, entries int DEFAULT 4096) RETURNS theta
RETURN (SELECT theta_add_agg(i, entries) FROM generate_series(first, last) AS i);
\set ECHO all
