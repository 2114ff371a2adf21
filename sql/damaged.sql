-- Bytes that were damaged on disk give an answer or an error, never a crash.
\i sql/include/setup.sql
SET client_min_messages = error;

-- Casts from bytea that check nothing.
DO $$
BEGIN
	EXECUTE (SELECT string_agg(format('CREATE FUNCTION %1$s_unchecked(bytea) RETURNS %1$s AS ''byteasend'' LANGUAGE internal STRICT', type), ';')
		FROM sketch_types);
END $$;

SELECT hll_cardinality(hll_unchecked('\x4801'));
SELECT hll_unchecked('\x4801') AS can_still_be_dumped;
SELECT * FROM each_type($$ SELECT T_info(T_unchecked(set_byte(T_add(NULL, 1)::bytea, 1, 255))) $$);
-- Earlier releases took a simhash with no bits as binary input.
SELECT 1::simhash <-> simhash_unchecked('\x53010000000000000000');

-- Each form of each type.
CREATE TABLE sound (type text, bytes bytea);
INSERT INTO sound
SELECT type, bytes
FROM unnest(ARRAY[3, 150]) AS n, series(1, n) AS keys,
	LATERAL (VALUES ('hll', hll_add_array(hll_empty(6), keys)::bytea),
		('cms', cms_add_array(cms_empty(16, 2), keys)::bytea),
		('bloom', bloom_add_array(bloom_empty(150, 0.3), keys)::bytea),
		('topk', topk_add_array(topk_empty(3), keys)::bytea)) AS built(type, bytes)
UNION ALL VALUES ('minhash', minhash_add(minhash_empty(8), 1)::bytea),
	('simhash', simhash_send(1::simhash));

-- A small value of any other type.
DO $$
BEGIN
	EXECUTE (SELECT string_agg(format('INSERT INTO sound VALUES (%1$L, %1$s_add_array(NULL, ARRAY[1, 2, 3])::bytea)', type), ';')
		FROM sketch_types WHERE type NOT IN (SELECT type FROM sound));
END $$;

CREATE TABLE damaged AS
SELECT type, bytes AS sound, changed AS bytes
FROM sound, generate_series(0, length(bytes) - 1) AS at,
	unnest(ARRAY[set_byte(bytes, at, 0), set_byte(bytes, at, 255),
		set_byte(bytes, at, get_byte(bytes, at) # 1),
		set_byte(bytes, at, get_byte(bytes, at) # 4), substr(bytes, 1, at),
		bytes || substr(bytes, at + 1)]) AS changed;

-- $1 is the damaged value, and $2 the sound one.  Some damage must be refused, and some must
-- get past the checks.  An internal error is not caught.
CREATE FUNCTION survives(type text, call text) RETURNS bool LANGUAGE plpgsql AS $$
DECLARE
	query text := format('SELECT (%s)::text',
		replace(replace(call, '$1', type || '_unchecked($1)'), '$2', type || '_unchecked($2)'));
	value damaged;
	answered bool := false;
	refused bool := false;
BEGIN
	FOR value IN SELECT * FROM damaged WHERE damaged.type = survives.type LOOP
		BEGIN
			EXECUTE query USING value.bytes, value.sound;
			answered := true;
		EXCEPTION WHEN data_corrupted OR feature_not_supported OR datatype_mismatch
			OR data_exception THEN
			refused := true;
		END;
	END LOOP;
	RETURN answered AND refused;
END $$;

SELECT * FROM each_type($$
	SELECT count(*) AS calls, bool_and(survives('T', call)) AS survived
	FROM unnest(ARRAY['T_info($1)', '$1 || 1', '$1 || $2', '$2 || $1', 'T_add_array($1, ARRAY[1])',
		'T_union_agg($1)',
		'$1::text::T']) AS call
$$);

SELECT type, call, survives(type, call)
FROM (VALUES
	('hll', ARRAY['#$1', 'hll_bounds($1)', 'hll_registers($1)', 'hll_overlap($1, $2)',
		'hll_difference($2, $1)', '$1::hll(4)']),
	('cms', ARRAY['cms_count($1, 1)', 'cms_bounds($1, 1)', 'cms_recurring($1, 1)', 'cms_total($1)',
		'cms_join_size($1, $2)', '$1 - $2', '$2 - $1', 'cms_remove($1, 1)', '$1::cms(2, 1)']),
	('bloom', ARRAY['$1 @> 1', 'bloom_cardinality($1)', '$1::bloom(150, 0.3)']),
	('topk', ARRAY['topk_items($1)', 'topk_bounds($1, 1)', 'topk_total($1)', '$1::topk(1)']),
	('minhash', ARRAY['$1 <-> $2', 'minhash_containment($1, $2)', 'minhash_cardinality($1)',
		'minhash_bands($1, 2)', '$1::minhash(8)', '$1 % $2', '$2 @@ ($1, 0.5)::minhash_query',
		'minhash_cluster($1, 0.5) OVER ()']),
	('simhash', ARRAY['$1', '$1::bigint', '$1::varbit', '$1::simhash(64)', '$1 <-> $2',
		'simhash_cosine($1, $2)', 'simhash_within($1, $2, 3)', 'simhash_cluster($1, 3) OVER ()'])
	) AS questions(type, calls), unnest(calls) AS call;

-- An index refuses to take one in.
CREATE TABLE indexed (minhash minhash, simhash simhash);
CREATE INDEX ON indexed USING gin (minhash, simhash);
\set VERBOSITY terse
INSERT INTO indexed (minhash) VALUES (minhash_unchecked(substr(minhash_add(NULL, 1)::bytea, 1,
	20)));
INSERT INTO indexed (simhash) VALUES (simhash_unchecked(substr(simhash_send(1::simhash), 1, 12)));
