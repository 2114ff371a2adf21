/* sketch--1.0.sql */

\echo Use "CREATE EXTENSION sketch" to load this file. \quit

-- Each mergeable type declares the same objects in the same order, and then its own questions.
--
-- A function that skips NULL, or refuses a NULL size, is not STRICT.
-- An aggregate takes no defaults, so each of its forms has its own transition function.
-- "sketch || text" has an operator of its own, or the server would concatenate strings.
-- The planner does not see bytes stored out of line, so COST stands in for them.  That of
-- minhash_similar and simhash_within also offsets what it overcharges for each key of a GIN scan.
-- SSPACE is the size of a small group, since it also caps how many groups are held at once.


--
-- Shared by all types
--

CREATE TYPE sketch_estimate AS (estimate bigint, low bigint, high bigint);
COMMENT ON TYPE sketch_estimate IS 'an estimate with its bounds';

CREATE FUNCTION sketch_serialize(state internal) RETURNS bytea
	AS 'MODULE_PATHNAME', 'sketch_sql_serialize' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 100;
COMMENT ON FUNCTION sketch_serialize(internal) IS 'aggregate serial function';

CREATE FUNCTION sketch_deserialize(bytes bytea, unused internal) RETURNS internal
	AS 'MODULE_PATHNAME', 'sketch_sql_deserialize' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 1;
COMMENT ON FUNCTION sketch_deserialize(bytea, internal) IS 'aggregate deserial function';

CREATE FUNCTION sketch_gin_compare_partial(
	sought bigint, key bigint, strategy int2, extra internal
) RETURNS int
	AS 'MODULE_PATHNAME', 'sketch_sql_gin_compare_partial' LANGUAGE c
	IMMUTABLE STRICT PARALLEL SAFE COST 1;
COMMENT ON FUNCTION sketch_gin_compare_partial(bigint, bigint, int2, internal) IS 'GIN support';

CREATE FUNCTION sketch_matches_selectivity(
	root internal, operator oid, arguments internal, relid int
) RETURNS float8
	AS 'MODULE_PATHNAME', 'sketch_sql_matches_selectivity' LANGUAGE c
	STABLE STRICT PARALLEL SAFE COST 1;
COMMENT ON FUNCTION sketch_matches_selectivity(internal, oid, internal, int)
	IS 'restriction selectivity of @@';

CREATE FUNCTION sketch_matches_join_selectivity(
	root internal, operator oid, arguments internal, jointype int2, joininfo internal
) RETURNS float8
	AS 'MODULE_PATHNAME', 'sketch_sql_matches_join_selectivity' LANGUAGE c
	STABLE STRICT PARALLEL SAFE COST 1;
COMMENT ON FUNCTION sketch_matches_join_selectivity(internal, oid, internal, int2, internal)
	IS 'join selectivity of @@';


--
-- hll: distinct counts
--

-- The type

CREATE TYPE hll;

CREATE FUNCTION hll_in(input cstring, type oid, typmod int) RETURNS hll
	AS 'MODULE_PATHNAME', 'sketch_sql_hll_in' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 100;
COMMENT ON FUNCTION hll_in(cstring, oid, int) IS 'text input';

CREATE FUNCTION hll_out(sketch hll) RETURNS cstring
	AS 'MODULE_PATHNAME', 'sketch_sql_out' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 100;
COMMENT ON FUNCTION hll_out(hll) IS 'text output';

CREATE FUNCTION hll_recv(input internal, type oid, typmod int) RETURNS hll
	AS 'MODULE_PATHNAME', 'sketch_sql_hll_recv' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 100;
COMMENT ON FUNCTION hll_recv(internal, oid, int) IS 'binary input';

CREATE FUNCTION hll_send(sketch hll) RETURNS bytea
	AS 'byteasend' LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE COST 1;
COMMENT ON FUNCTION hll_send(hll) IS 'binary output';

CREATE FUNCTION hll_typmod_in(parameters cstring[]) RETURNS int
	AS 'MODULE_PATHNAME', 'sketch_sql_hll_typmod_in' LANGUAGE c
	IMMUTABLE STRICT PARALLEL SAFE COST 1;
COMMENT ON FUNCTION hll_typmod_in(cstring[]) IS 'type modifier input';

CREATE FUNCTION hll_typmod_out(typmod int) RETURNS cstring
	AS 'MODULE_PATHNAME', 'sketch_sql_hll_typmod_out' LANGUAGE c
	IMMUTABLE STRICT PARALLEL SAFE COST 1;
COMMENT ON FUNCTION hll_typmod_out(int) IS 'type modifier output';

-- Kept in its row while it fits a page: a default one then needs no TOAST lookup.
CREATE TYPE hll (
	INPUT = hll_in, OUTPUT = hll_out, RECEIVE = hll_recv, SEND = hll_send,
	TYPMOD_IN = hll_typmod_in, TYPMOD_OUT = hll_typmod_out, STORAGE = main);
COMMENT ON TYPE hll IS 'distinct counts';

CREATE FUNCTION hll_fit(sketch hll, typmod int) RETURNS hll
	AS 'MODULE_PATHNAME', 'sketch_sql_hll_fit' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 10;
COMMENT ON FUNCTION hll_fit(hll, int) IS 'apply a type modifier';

CREATE CAST (hll AS hll) WITH FUNCTION hll_fit(hll, int) AS IMPLICIT;

CREATE FUNCTION hll_from_bytea(bytes bytea) RETURNS hll
	AS 'MODULE_PATHNAME', 'sketch_sql_hll_from_bytea' LANGUAGE c
	IMMUTABLE STRICT PARALLEL SAFE COST 100;
COMMENT ON FUNCTION hll_from_bytea(bytea) IS 'cast from bytea, validating';

CREATE CAST (bytea AS hll) WITH FUNCTION hll_from_bytea(bytea);
CREATE CAST (hll AS bytea) WITHOUT FUNCTION;

-- Comparison, by bytes

CREATE FUNCTION hll_eq(a hll, b hll) RETURNS bool
	AS 'byteaeq' LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE COST 1;
COMMENT ON FUNCTION hll_eq(hll, hll) IS 'implementation of = operator';

CREATE OPERATOR = (LEFTARG = hll, RIGHTARG = hll, FUNCTION = hll_eq,
	COMMUTATOR = =, NEGATOR = <>, RESTRICT = eqsel, JOIN = eqjoinsel, HASHES, MERGES);
COMMENT ON OPERATOR = (hll, hll) IS 'equal, by bytes';

CREATE FUNCTION hll_ne(a hll, b hll) RETURNS bool
	AS 'byteane' LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE COST 1;
COMMENT ON FUNCTION hll_ne(hll, hll) IS 'implementation of <> operator';

CREATE OPERATOR <> (LEFTARG = hll, RIGHTARG = hll, FUNCTION = hll_ne,
	COMMUTATOR = <>, NEGATOR = =, RESTRICT = neqsel, JOIN = neqjoinsel);
COMMENT ON OPERATOR <> (hll, hll) IS 'not equal, by bytes';

CREATE FUNCTION hll_lt(a hll, b hll) RETURNS bool
	AS 'bytealt' LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE COST 1;
COMMENT ON FUNCTION hll_lt(hll, hll) IS 'implementation of < operator';

CREATE OPERATOR < (LEFTARG = hll, RIGHTARG = hll, FUNCTION = hll_lt,
	COMMUTATOR = >, NEGATOR = >=, RESTRICT = scalarltsel, JOIN = scalarltjoinsel);
COMMENT ON OPERATOR < (hll, hll) IS 'less than, by bytes';

CREATE FUNCTION hll_le(a hll, b hll) RETURNS bool
	AS 'byteale' LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE COST 1;
COMMENT ON FUNCTION hll_le(hll, hll) IS 'implementation of <= operator';

CREATE OPERATOR <= (LEFTARG = hll, RIGHTARG = hll, FUNCTION = hll_le,
	COMMUTATOR = >=, NEGATOR = >, RESTRICT = scalarlesel, JOIN = scalarlejoinsel);
COMMENT ON OPERATOR <= (hll, hll) IS 'less than or equal, by bytes';

CREATE FUNCTION hll_gt(a hll, b hll) RETURNS bool
	AS 'byteagt' LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE COST 1;
COMMENT ON FUNCTION hll_gt(hll, hll) IS 'implementation of > operator';

CREATE OPERATOR > (LEFTARG = hll, RIGHTARG = hll, FUNCTION = hll_gt,
	COMMUTATOR = <, NEGATOR = <=, RESTRICT = scalargtsel, JOIN = scalargtjoinsel);
COMMENT ON OPERATOR > (hll, hll) IS 'greater than, by bytes';

CREATE FUNCTION hll_ge(a hll, b hll) RETURNS bool
	AS 'byteage' LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE COST 1;
COMMENT ON FUNCTION hll_ge(hll, hll) IS 'implementation of >= operator';

CREATE OPERATOR >= (LEFTARG = hll, RIGHTARG = hll, FUNCTION = hll_ge,
	COMMUTATOR = <=, NEGATOR = <, RESTRICT = scalargesel, JOIN = scalargejoinsel);
COMMENT ON OPERATOR >= (hll, hll) IS 'greater than or equal, by bytes';

CREATE FUNCTION hll_cmp(a hll, b hll) RETURNS int
	AS 'byteacmp' LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE COST 1;
COMMENT ON FUNCTION hll_cmp(hll, hll) IS 'B-tree support';

CREATE OPERATOR CLASS hll_ops DEFAULT FOR TYPE hll USING btree AS
	OPERATOR 1 <, OPERATOR 2 <=, OPERATOR 3 =, OPERATOR 4 >=, OPERATOR 5 >,
	FUNCTION 1 hll_cmp(hll, hll);
COMMENT ON OPERATOR CLASS hll_ops USING btree IS 'order by bytes';

CREATE FUNCTION hll_hash(sketch hll) RETURNS int
	AS 'hashvarlena' LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE COST 1;
COMMENT ON FUNCTION hll_hash(hll) IS 'hash index support';

CREATE FUNCTION hll_hash_extended(sketch hll, seed bigint) RETURNS bigint
	AS 'hashvarlenaextended' LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE COST 1;
COMMENT ON FUNCTION hll_hash_extended(hll, bigint) IS 'hash index support';

CREATE OPERATOR CLASS hll_ops DEFAULT FOR TYPE hll USING hash AS
	OPERATOR 1 =, FUNCTION 1 hll_hash(hll), FUNCTION 2 hll_hash_extended(hll, bigint);
COMMENT ON OPERATOR CLASS hll_ops USING hash IS 'equality by bytes';

-- Building step by step

CREATE FUNCTION hll_empty(log2m int DEFAULT 12) RETURNS hll
	AS 'MODULE_PATHNAME', 'sketch_sql_hll_empty' LANGUAGE c IMMUTABLE PARALLEL SAFE COST 1;
COMMENT ON FUNCTION hll_empty(int) IS 'an empty hll';

CREATE FUNCTION hll_add(sketch hll, value anycompatible) RETURNS hll
	AS 'MODULE_PATHNAME', 'sketch_sql_hll_add' LANGUAGE c IMMUTABLE PARALLEL SAFE COST 200;
COMMENT ON FUNCTION hll_add(hll, anycompatible) IS 'add one key';

CREATE FUNCTION hll_add_text(sketch hll, value text) RETURNS hll
	AS 'MODULE_PATHNAME', 'sketch_sql_hll_add' LANGUAGE c IMMUTABLE PARALLEL SAFE COST 200;
COMMENT ON FUNCTION hll_add_text(hll, text) IS 'implementation of || operator';

CREATE FUNCTION hll_add_array(sketch hll, elements anycompatiblearray) RETURNS hll
	AS 'MODULE_PATHNAME', 'sketch_sql_hll_add_array' LANGUAGE c IMMUTABLE PARALLEL SAFE COST 200;
COMMENT ON FUNCTION hll_add_array(hll, anycompatiblearray) IS 'add each element of an array';

CREATE FUNCTION hll_union(a hll, b hll) RETURNS hll
	AS 'MODULE_PATHNAME', 'sketch_sql_hll_union' LANGUAGE c IMMUTABLE PARALLEL SAFE COST 200;
COMMENT ON FUNCTION hll_union(hll, hll) IS 'merge two sketches';

CREATE OPERATOR || (LEFTARG = hll, RIGHTARG = anycompatible, FUNCTION = hll_add);
COMMENT ON OPERATOR || (hll, anycompatible) IS 'add one key';

CREATE OPERATOR || (LEFTARG = hll, RIGHTARG = text, FUNCTION = hll_add_text);
COMMENT ON OPERATOR || (hll, text) IS 'add one key';

CREATE OPERATOR || (LEFTARG = hll, RIGHTARG = hll, FUNCTION = hll_union);
COMMENT ON OPERATOR || (hll, hll) IS 'merge two sketches';

-- Aggregates

CREATE FUNCTION hll_add_combine(state internal, part internal) RETURNS internal
	AS 'MODULE_PATHNAME', 'sketch_sql_hll_add_combine' LANGUAGE c IMMUTABLE PARALLEL SAFE COST 100;
COMMENT ON FUNCTION hll_add_combine(internal, internal) IS 'aggregate combine function';

CREATE FUNCTION hll_final(state internal) RETURNS hll
	AS 'MODULE_PATHNAME', 'sketch_sql_hll_final' LANGUAGE c IMMUTABLE PARALLEL SAFE COST 100;
COMMENT ON FUNCTION hll_final(internal) IS 'aggregate final function';

CREATE FUNCTION hll_add_step(state internal, value anycompatible) RETURNS internal
	AS 'MODULE_PATHNAME', 'sketch_sql_hll_add_step' LANGUAGE c IMMUTABLE PARALLEL SAFE COST 2;
COMMENT ON FUNCTION hll_add_step(internal, anycompatible) IS 'aggregate transition function';

CREATE AGGREGATE hll_add_agg(value anycompatible) (
	SFUNC = hll_add_step, STYPE = internal, SSPACE = 512, FINALFUNC = hll_final,
	COMBINEFUNC = hll_add_combine, SERIALFUNC = sketch_serialize,
	DESERIALFUNC = sketch_deserialize, PARALLEL = SAFE);
COMMENT ON AGGREGATE hll_add_agg(anycompatible) IS 'the hll of a column';

CREATE FUNCTION hll_add_step(state internal, value anycompatible, log2m int) RETURNS internal
	AS 'MODULE_PATHNAME', 'sketch_sql_hll_add_step' LANGUAGE c IMMUTABLE PARALLEL SAFE COST 2;
COMMENT ON FUNCTION hll_add_step(internal, anycompatible, int) IS 'aggregate transition function';

CREATE AGGREGATE hll_add_agg(value anycompatible, log2m int) (
	SFUNC = hll_add_step, STYPE = internal, SSPACE = 512, FINALFUNC = hll_final,
	COMBINEFUNC = hll_add_combine, SERIALFUNC = sketch_serialize,
	DESERIALFUNC = sketch_deserialize, PARALLEL = SAFE);
COMMENT ON AGGREGATE hll_add_agg(anycompatible, int) IS 'the hll of a column';

CREATE FUNCTION hll_union_step(state internal, sketch hll) RETURNS internal
	AS 'MODULE_PATHNAME', 'sketch_sql_hll_union_step' LANGUAGE c IMMUTABLE PARALLEL SAFE COST 200;
COMMENT ON FUNCTION hll_union_step(internal, hll) IS 'aggregate transition function';

CREATE FUNCTION hll_union_combine(state internal, part internal) RETURNS internal
	AS 'MODULE_PATHNAME', 'sketch_sql_hll_union_step' LANGUAGE c IMMUTABLE PARALLEL SAFE COST 100;
COMMENT ON FUNCTION hll_union_combine(internal, internal) IS 'aggregate combine function';

CREATE AGGREGATE hll_union_agg(sketch hll) (
	SFUNC = hll_union_step, STYPE = internal, SSPACE = 1024, FINALFUNC = hll_final,
	COMBINEFUNC = hll_union_combine, SERIALFUNC = sketch_serialize,
	DESERIALFUNC = sketch_deserialize, PARALLEL = SAFE);
COMMENT ON AGGREGATE hll_union_agg(hll) IS 'the merge of a column of sketches';

CREATE FUNCTION hll_count_final(state internal) RETURNS bigint
	AS 'MODULE_PATHNAME', 'sketch_sql_hll_count_final' LANGUAGE c IMMUTABLE PARALLEL SAFE COST 100;
COMMENT ON FUNCTION hll_count_final(internal) IS 'aggregate final function';

CREATE AGGREGATE approx_count_distinct(value anycompatible) (
	SFUNC = hll_add_step, STYPE = internal, SSPACE = 512, FINALFUNC = hll_count_final,
	COMBINEFUNC = hll_add_combine, SERIALFUNC = sketch_serialize,
	DESERIALFUNC = sketch_deserialize, PARALLEL = SAFE);
COMMENT ON AGGREGATE approx_count_distinct(anycompatible)
	IS 'the estimated number of distinct values';

CREATE AGGREGATE approx_count_distinct(value anycompatible, log2m int) (
	SFUNC = hll_add_step, STYPE = internal, SSPACE = 512, FINALFUNC = hll_count_final,
	COMBINEFUNC = hll_add_combine, SERIALFUNC = sketch_serialize,
	DESERIALFUNC = sketch_deserialize, PARALLEL = SAFE);
COMMENT ON AGGREGATE approx_count_distinct(anycompatible, int)
	IS 'the estimated number of distinct values';

-- Questions

CREATE FUNCTION hll_info(
	sketch hll, OUT log2m int, OUT kind text, OUT bytes int, OUT standard_error float8
)
	AS 'MODULE_PATHNAME', 'sketch_sql_hll_info' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 50;
COMMENT ON FUNCTION hll_info(hll) IS 'parameters, kind of keys, size and present error';

CREATE FUNCTION hll_cardinality(sketch hll) RETURNS float8
	AS 'MODULE_PATHNAME', 'sketch_sql_hll_cardinality' LANGUAGE c
	IMMUTABLE STRICT PARALLEL SAFE COST 50;
COMMENT ON FUNCTION hll_cardinality(hll) IS 'the estimated number of distinct keys';

CREATE OPERATOR # (RIGHTARG = hll, FUNCTION = hll_cardinality);
COMMENT ON OPERATOR # (NONE, hll) IS 'the estimated number of distinct keys';

CREATE FUNCTION hll_bounds(sketch hll, confidence float8 DEFAULT 0.95) RETURNS sketch_estimate
	AS 'MODULE_PATHNAME', 'sketch_sql_hll_bounds' LANGUAGE c
	IMMUTABLE STRICT PARALLEL SAFE COST 100;
COMMENT ON FUNCTION hll_bounds(hll, float8) IS 'the number of distinct keys, with bounds';

CREATE FUNCTION hll_overlap(a hll, b hll, confidence float8 DEFAULT 0.95) RETURNS sketch_estimate
	AS 'MODULE_PATHNAME', 'sketch_sql_hll_overlap' LANGUAGE c
	IMMUTABLE STRICT PARALLEL SAFE COST 1000;
COMMENT ON FUNCTION hll_overlap(hll, hll, float8) IS 'the keys in both, with bounds';

CREATE FUNCTION hll_difference(a hll, b hll, confidence float8 DEFAULT 0.95) RETURNS sketch_estimate
	AS 'MODULE_PATHNAME', 'sketch_sql_hll_difference' LANGUAGE c
	IMMUTABLE STRICT PARALLEL SAFE COST 1000;
COMMENT ON FUNCTION hll_difference(hll, hll, float8) IS 'the keys in a but not in b, with bounds';

CREATE FUNCTION hll_registers(sketch hll) RETURNS smallint[]
	AS 'MODULE_PATHNAME', 'sketch_sql_hll_registers' LANGUAGE c
	IMMUTABLE STRICT PARALLEL SAFE COST 1000;
COMMENT ON FUNCTION hll_registers(hll) IS 'the classic HyperLogLog registers';


--
-- cms: frequencies
--

-- The type

CREATE TYPE cms;

CREATE FUNCTION cms_in(input cstring, type oid, typmod int) RETURNS cms
	AS 'MODULE_PATHNAME', 'sketch_sql_cms_in' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 100;
COMMENT ON FUNCTION cms_in(cstring, oid, int) IS 'text input';

CREATE FUNCTION cms_out(sketch cms) RETURNS cstring
	AS 'MODULE_PATHNAME', 'sketch_sql_out' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 100;
COMMENT ON FUNCTION cms_out(cms) IS 'text output';

CREATE FUNCTION cms_recv(input internal, type oid, typmod int) RETURNS cms
	AS 'MODULE_PATHNAME', 'sketch_sql_cms_recv' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 100;
COMMENT ON FUNCTION cms_recv(internal, oid, int) IS 'binary input';

CREATE FUNCTION cms_send(sketch cms) RETURNS bytea
	AS 'byteasend' LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE COST 1;
COMMENT ON FUNCTION cms_send(cms) IS 'binary output';

CREATE FUNCTION cms_typmod_in(parameters cstring[]) RETURNS int
	AS 'MODULE_PATHNAME', 'sketch_sql_cms_typmod_in' LANGUAGE c
	IMMUTABLE STRICT PARALLEL SAFE COST 1;
COMMENT ON FUNCTION cms_typmod_in(cstring[]) IS 'type modifier input';

CREATE FUNCTION cms_typmod_out(typmod int) RETURNS cstring
	AS 'MODULE_PATHNAME', 'sketch_sql_cms_typmod_out' LANGUAGE c
	IMMUTABLE STRICT PARALLEL SAFE COST 1;
COMMENT ON FUNCTION cms_typmod_out(int) IS 'type modifier output';

-- Never compressed, so that a count can read slices.
CREATE TYPE cms (
	INPUT = cms_in, OUTPUT = cms_out, RECEIVE = cms_recv, SEND = cms_send,
	TYPMOD_IN = cms_typmod_in, TYPMOD_OUT = cms_typmod_out, STORAGE = external);
COMMENT ON TYPE cms IS 'frequencies: a count-min sketch';

CREATE FUNCTION cms_fit(sketch cms, typmod int) RETURNS cms
	AS 'MODULE_PATHNAME', 'sketch_sql_cms_fit' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 10;
COMMENT ON FUNCTION cms_fit(cms, int) IS 'apply a type modifier';

CREATE CAST (cms AS cms) WITH FUNCTION cms_fit(cms, int) AS IMPLICIT;

CREATE FUNCTION cms_from_bytea(bytes bytea) RETURNS cms
	AS 'MODULE_PATHNAME', 'sketch_sql_cms_from_bytea' LANGUAGE c
	IMMUTABLE STRICT PARALLEL SAFE COST 100;
COMMENT ON FUNCTION cms_from_bytea(bytea) IS 'cast from bytea, validating';

CREATE CAST (bytea AS cms) WITH FUNCTION cms_from_bytea(bytea);
CREATE CAST (cms AS bytea) WITHOUT FUNCTION;

-- Comparison, by bytes

CREATE FUNCTION cms_eq(a cms, b cms) RETURNS bool
	AS 'byteaeq' LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE COST 1;
COMMENT ON FUNCTION cms_eq(cms, cms) IS 'implementation of = operator';

CREATE OPERATOR = (LEFTARG = cms, RIGHTARG = cms, FUNCTION = cms_eq,
	COMMUTATOR = =, NEGATOR = <>, RESTRICT = eqsel, JOIN = eqjoinsel, HASHES, MERGES);
COMMENT ON OPERATOR = (cms, cms) IS 'equal, by bytes';

CREATE FUNCTION cms_ne(a cms, b cms) RETURNS bool
	AS 'byteane' LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE COST 1;
COMMENT ON FUNCTION cms_ne(cms, cms) IS 'implementation of <> operator';

CREATE OPERATOR <> (LEFTARG = cms, RIGHTARG = cms, FUNCTION = cms_ne,
	COMMUTATOR = <>, NEGATOR = =, RESTRICT = neqsel, JOIN = neqjoinsel);
COMMENT ON OPERATOR <> (cms, cms) IS 'not equal, by bytes';

CREATE FUNCTION cms_lt(a cms, b cms) RETURNS bool
	AS 'bytealt' LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE COST 1;
COMMENT ON FUNCTION cms_lt(cms, cms) IS 'implementation of < operator';

CREATE OPERATOR < (LEFTARG = cms, RIGHTARG = cms, FUNCTION = cms_lt,
	COMMUTATOR = >, NEGATOR = >=, RESTRICT = scalarltsel, JOIN = scalarltjoinsel);
COMMENT ON OPERATOR < (cms, cms) IS 'less than, by bytes';

CREATE FUNCTION cms_le(a cms, b cms) RETURNS bool
	AS 'byteale' LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE COST 1;
COMMENT ON FUNCTION cms_le(cms, cms) IS 'implementation of <= operator';

CREATE OPERATOR <= (LEFTARG = cms, RIGHTARG = cms, FUNCTION = cms_le,
	COMMUTATOR = >=, NEGATOR = >, RESTRICT = scalarlesel, JOIN = scalarlejoinsel);
COMMENT ON OPERATOR <= (cms, cms) IS 'less than or equal, by bytes';

CREATE FUNCTION cms_gt(a cms, b cms) RETURNS bool
	AS 'byteagt' LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE COST 1;
COMMENT ON FUNCTION cms_gt(cms, cms) IS 'implementation of > operator';

CREATE OPERATOR > (LEFTARG = cms, RIGHTARG = cms, FUNCTION = cms_gt,
	COMMUTATOR = <, NEGATOR = <=, RESTRICT = scalargtsel, JOIN = scalargtjoinsel);
COMMENT ON OPERATOR > (cms, cms) IS 'greater than, by bytes';

CREATE FUNCTION cms_ge(a cms, b cms) RETURNS bool
	AS 'byteage' LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE COST 1;
COMMENT ON FUNCTION cms_ge(cms, cms) IS 'implementation of >= operator';

CREATE OPERATOR >= (LEFTARG = cms, RIGHTARG = cms, FUNCTION = cms_ge,
	COMMUTATOR = <=, NEGATOR = <, RESTRICT = scalargesel, JOIN = scalargejoinsel);
COMMENT ON OPERATOR >= (cms, cms) IS 'greater than or equal, by bytes';

CREATE FUNCTION cms_cmp(a cms, b cms) RETURNS int
	AS 'byteacmp' LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE COST 1;
COMMENT ON FUNCTION cms_cmp(cms, cms) IS 'B-tree support';

CREATE OPERATOR CLASS cms_ops DEFAULT FOR TYPE cms USING btree AS
	OPERATOR 1 <, OPERATOR 2 <=, OPERATOR 3 =, OPERATOR 4 >=, OPERATOR 5 >,
	FUNCTION 1 cms_cmp(cms, cms);
COMMENT ON OPERATOR CLASS cms_ops USING btree IS 'order by bytes';

CREATE FUNCTION cms_hash(sketch cms) RETURNS int
	AS 'hashvarlena' LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE COST 1;
COMMENT ON FUNCTION cms_hash(cms) IS 'hash index support';

CREATE FUNCTION cms_hash_extended(sketch cms, seed bigint) RETURNS bigint
	AS 'hashvarlenaextended' LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE COST 1;
COMMENT ON FUNCTION cms_hash_extended(cms, bigint) IS 'hash index support';

CREATE OPERATOR CLASS cms_ops DEFAULT FOR TYPE cms USING hash AS
	OPERATOR 1 =, FUNCTION 1 cms_hash(cms), FUNCTION 2 cms_hash_extended(cms, bigint);
COMMENT ON OPERATOR CLASS cms_ops USING hash IS 'equality by bytes';

-- Building step by step

CREATE FUNCTION cms_empty() RETURNS cms
	AS 'MODULE_PATHNAME', 'sketch_sql_cms_empty' LANGUAGE c IMMUTABLE PARALLEL SAFE COST 1;
COMMENT ON FUNCTION cms_empty() IS 'an empty cms';

CREATE FUNCTION cms_empty(width int, depth int) RETURNS cms
	AS 'MODULE_PATHNAME', 'sketch_sql_cms_empty' LANGUAGE c IMMUTABLE PARALLEL SAFE COST 1;
COMMENT ON FUNCTION cms_empty(int, int) IS 'an empty cms';

CREATE FUNCTION cms_add(sketch cms, value anycompatible) RETURNS cms
	AS 'MODULE_PATHNAME', 'sketch_sql_cms_add' LANGUAGE c IMMUTABLE PARALLEL SAFE COST 1000;
COMMENT ON FUNCTION cms_add(cms, anycompatible) IS 'add one key';

CREATE FUNCTION cms_add(sketch cms, value anycompatible, weight bigint) RETURNS cms
	AS 'MODULE_PATHNAME', 'sketch_sql_cms_add' LANGUAGE c IMMUTABLE PARALLEL SAFE COST 1000;
COMMENT ON FUNCTION cms_add(cms, anycompatible, bigint) IS 'add one key, weighted';

CREATE FUNCTION cms_add_text(sketch cms, value text) RETURNS cms
	AS 'MODULE_PATHNAME', 'sketch_sql_cms_add' LANGUAGE c IMMUTABLE PARALLEL SAFE COST 1000;
COMMENT ON FUNCTION cms_add_text(cms, text) IS 'implementation of || operator';

CREATE FUNCTION cms_add_array(sketch cms, elements anycompatiblearray) RETURNS cms
	AS 'MODULE_PATHNAME', 'sketch_sql_cms_add_array' LANGUAGE c IMMUTABLE PARALLEL SAFE COST 1000;
COMMENT ON FUNCTION cms_add_array(cms, anycompatiblearray) IS 'add each element of an array';

CREATE FUNCTION cms_union(a cms, b cms) RETURNS cms
	AS 'MODULE_PATHNAME', 'sketch_sql_cms_union' LANGUAGE c IMMUTABLE PARALLEL SAFE COST 1000;
COMMENT ON FUNCTION cms_union(cms, cms) IS 'merge two sketches';

CREATE OPERATOR || (LEFTARG = cms, RIGHTARG = anycompatible, FUNCTION = cms_add);
COMMENT ON OPERATOR || (cms, anycompatible) IS 'add one key';

CREATE OPERATOR || (LEFTARG = cms, RIGHTARG = text, FUNCTION = cms_add_text);
COMMENT ON OPERATOR || (cms, text) IS 'add one key';

CREATE OPERATOR || (LEFTARG = cms, RIGHTARG = cms, FUNCTION = cms_union);
COMMENT ON OPERATOR || (cms, cms) IS 'merge two sketches';

-- Aggregates

CREATE FUNCTION cms_add_combine(state internal, part internal) RETURNS internal
	AS 'MODULE_PATHNAME', 'sketch_sql_cms_add_combine' LANGUAGE c IMMUTABLE PARALLEL SAFE COST 100;
COMMENT ON FUNCTION cms_add_combine(internal, internal) IS 'aggregate combine function';

CREATE FUNCTION cms_final(state internal) RETURNS cms
	AS 'MODULE_PATHNAME', 'sketch_sql_cms_final' LANGUAGE c IMMUTABLE PARALLEL SAFE COST 100;
COMMENT ON FUNCTION cms_final(internal) IS 'aggregate final function';

CREATE FUNCTION cms_add_step(state internal, value anycompatible) RETURNS internal
	AS 'MODULE_PATHNAME', 'sketch_sql_cms_add_step' LANGUAGE c IMMUTABLE PARALLEL SAFE COST 2;
COMMENT ON FUNCTION cms_add_step(internal, anycompatible) IS 'aggregate transition function';

CREATE AGGREGATE cms_add_agg(value anycompatible) (
	SFUNC = cms_add_step, STYPE = internal, SSPACE = 512, FINALFUNC = cms_final,
	COMBINEFUNC = cms_add_combine, SERIALFUNC = sketch_serialize,
	DESERIALFUNC = sketch_deserialize, PARALLEL = SAFE);
COMMENT ON AGGREGATE cms_add_agg(anycompatible) IS 'the cms of a column';

CREATE FUNCTION cms_add_step(
	state internal, value anycompatible, width int, depth int
) RETURNS internal
	AS 'MODULE_PATHNAME', 'sketch_sql_cms_add_step' LANGUAGE c IMMUTABLE PARALLEL SAFE COST 2;
COMMENT ON FUNCTION cms_add_step(internal, anycompatible, int, int)
	IS 'aggregate transition function';

CREATE AGGREGATE cms_add_agg(value anycompatible, width int, depth int) (
	SFUNC = cms_add_step, STYPE = internal, SSPACE = 512, FINALFUNC = cms_final,
	COMBINEFUNC = cms_add_combine, SERIALFUNC = sketch_serialize,
	DESERIALFUNC = sketch_deserialize, PARALLEL = SAFE);
COMMENT ON AGGREGATE cms_add_agg(anycompatible, int, int) IS 'the cms of a column';

CREATE FUNCTION cms_sum_step(state internal, value anycompatible, weight bigint) RETURNS internal
	AS 'MODULE_PATHNAME', 'sketch_sql_cms_sum_step' LANGUAGE c IMMUTABLE PARALLEL SAFE COST 4;
COMMENT ON FUNCTION cms_sum_step(internal, anycompatible, bigint)
	IS 'aggregate transition function';

CREATE AGGREGATE cms_sum_agg(value anycompatible, weight bigint) (
	SFUNC = cms_sum_step, STYPE = internal, SSPACE = 4096, FINALFUNC = cms_final,
	COMBINEFUNC = cms_add_combine, SERIALFUNC = sketch_serialize,
	DESERIALFUNC = sketch_deserialize, PARALLEL = SAFE);
COMMENT ON AGGREGATE cms_sum_agg(anycompatible, bigint) IS 'the cms of a column, each row weighted';

CREATE FUNCTION cms_sum_step(
	state internal, value anycompatible, weight bigint, width int, depth int
) RETURNS internal
	AS 'MODULE_PATHNAME', 'sketch_sql_cms_sum_step' LANGUAGE c IMMUTABLE PARALLEL SAFE COST 4;
COMMENT ON FUNCTION cms_sum_step(internal, anycompatible, bigint, int, int)
	IS 'aggregate transition function';

CREATE AGGREGATE cms_sum_agg(value anycompatible, weight bigint, width int, depth int) (
	SFUNC = cms_sum_step, STYPE = internal, SSPACE = 4096, FINALFUNC = cms_final,
	COMBINEFUNC = cms_add_combine, SERIALFUNC = sketch_serialize,
	DESERIALFUNC = sketch_deserialize, PARALLEL = SAFE);
COMMENT ON AGGREGATE cms_sum_agg(anycompatible, bigint, int, int)
	IS 'the cms of a column, each row weighted';

CREATE FUNCTION cms_union_step(state internal, sketch cms) RETURNS internal
	AS 'MODULE_PATHNAME', 'sketch_sql_cms_union_step' LANGUAGE c IMMUTABLE PARALLEL SAFE COST 1000;
COMMENT ON FUNCTION cms_union_step(internal, cms) IS 'aggregate transition function';

CREATE FUNCTION cms_union_combine(state internal, part internal) RETURNS internal
	AS 'MODULE_PATHNAME', 'sketch_sql_cms_union_step' LANGUAGE c IMMUTABLE PARALLEL SAFE COST 100;
COMMENT ON FUNCTION cms_union_combine(internal, internal) IS 'aggregate combine function';

CREATE AGGREGATE cms_union_agg(sketch cms) (
	SFUNC = cms_union_step, STYPE = internal, SSPACE = 4096, FINALFUNC = cms_final,
	COMBINEFUNC = cms_union_combine, SERIALFUNC = sketch_serialize,
	DESERIALFUNC = sketch_deserialize, PARALLEL = SAFE);
COMMENT ON AGGREGATE cms_union_agg(cms) IS 'the merge of a column of sketches';

-- Removal

CREATE FUNCTION cms_remove(sketch cms, value anycompatible) RETURNS cms
	AS 'MODULE_PATHNAME', 'sketch_sql_cms_remove' LANGUAGE c IMMUTABLE PARALLEL SAFE COST 1000;
COMMENT ON FUNCTION cms_remove(cms, anycompatible) IS 'take out one key that was added';

CREATE FUNCTION cms_remove(sketch cms, value anycompatible, weight bigint) RETURNS cms
	AS 'MODULE_PATHNAME', 'sketch_sql_cms_remove' LANGUAGE c IMMUTABLE PARALLEL SAFE COST 1000;
COMMENT ON FUNCTION cms_remove(cms, anycompatible, bigint)
	IS 'take out some of the weight of one key';

CREATE FUNCTION cms_subtract(a cms, b cms) RETURNS cms
	AS 'MODULE_PATHNAME', 'sketch_sql_cms_subtract' LANGUAGE c IMMUTABLE PARALLEL SAFE COST 1000;
COMMENT ON FUNCTION cms_subtract(cms, cms) IS 'take out of a the keys of b, which were added to it';

CREATE OPERATOR - (LEFTARG = cms, RIGHTARG = cms, FUNCTION = cms_subtract);
COMMENT ON OPERATOR - (cms, cms) IS 'take one sketch out of another';

-- Questions

CREATE FUNCTION cms_info(
	sketch cms, OUT width int, OUT depth int, OUT kind text, OUT bytes int,
	OUT max_overcount bigint
)
	AS 'MODULE_PATHNAME', 'sketch_sql_cms_info' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 10;
COMMENT ON FUNCTION cms_info(cms) IS 'parameters, kind of keys, size and present error';

CREATE FUNCTION cms_count(sketch cms, value anycompatible) RETURNS bigint
	AS 'MODULE_PATHNAME', 'sketch_sql_cms_count' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 5;
COMMENT ON FUNCTION cms_count(cms, anycompatible) IS 'the weight of a key, never below the truth';

CREATE FUNCTION cms_bounds(
	sketch cms, value anycompatible, confidence float8 DEFAULT 0.95
) RETURNS sketch_estimate
	AS 'MODULE_PATHNAME', 'sketch_sql_cms_bounds' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 50;
COMMENT ON FUNCTION cms_bounds(cms, anycompatible, float8)
	IS 'the weight of a key less the expected noise, with bounds';

CREATE FUNCTION cms_recurring(sketch cms, value anycompatible) RETURNS bool
	AS 'MODULE_PATHNAME', 'sketch_sql_cms_recurring' LANGUAGE c
	IMMUTABLE STRICT PARALLEL SAFE COST 5;
COMMENT ON FUNCTION cms_recurring(cms, anycompatible)
	IS 'whether more than one row holds the least counter of a key';

CREATE FUNCTION cms_total(sketch cms) RETURNS bigint
	AS 'MODULE_PATHNAME', 'sketch_sql_cms_total' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 10;
COMMENT ON FUNCTION cms_total(cms) IS 'the weight of all keys';

CREATE FUNCTION cms_join_size(a cms, b cms) RETURNS bigint
	AS 'MODULE_PATHNAME', 'sketch_sql_cms_join_size' LANGUAGE c
	IMMUTABLE STRICT PARALLEL SAFE COST 1000;
COMMENT ON FUNCTION cms_join_size(cms, cms) IS 'the estimated rows of an equi-join';

CREATE FUNCTION cms_width(epsilon float8) RETURNS int
	AS 'MODULE_PATHNAME', 'sketch_sql_cms_width' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 1;
COMMENT ON FUNCTION cms_width(float8) IS 'the width for an error of epsilon times the total';

CREATE FUNCTION cms_depth(delta float8) RETURNS int
	AS 'MODULE_PATHNAME', 'sketch_sql_cms_depth' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 1;
COMMENT ON FUNCTION cms_depth(float8)
	IS 'the depth at which that error is passed with probability delta';


--
-- topk: the most frequent items
--

-- The type

CREATE TYPE topk;

CREATE FUNCTION topk_in(input cstring, type oid, typmod int) RETURNS topk
	AS 'MODULE_PATHNAME', 'sketch_sql_topk_in' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 100;
COMMENT ON FUNCTION topk_in(cstring, oid, int) IS 'text input';

CREATE FUNCTION topk_out(sketch topk) RETURNS cstring
	AS 'MODULE_PATHNAME', 'sketch_sql_out' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 100;
COMMENT ON FUNCTION topk_out(topk) IS 'text output';

CREATE FUNCTION topk_recv(input internal, type oid, typmod int) RETURNS topk
	AS 'MODULE_PATHNAME', 'sketch_sql_topk_recv' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 100;
COMMENT ON FUNCTION topk_recv(internal, oid, int) IS 'binary input';

CREATE FUNCTION topk_send(sketch topk) RETURNS bytea
	AS 'byteasend' LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE COST 1;
COMMENT ON FUNCTION topk_send(topk) IS 'binary output';

CREATE FUNCTION topk_typmod_in(parameters cstring[]) RETURNS int
	AS 'MODULE_PATHNAME', 'sketch_sql_topk_typmod_in' LANGUAGE c
	IMMUTABLE STRICT PARALLEL SAFE COST 1;
COMMENT ON FUNCTION topk_typmod_in(cstring[]) IS 'type modifier input';

CREATE FUNCTION topk_typmod_out(typmod int) RETURNS cstring
	AS 'MODULE_PATHNAME', 'sketch_sql_topk_typmod_out' LANGUAGE c
	IMMUTABLE STRICT PARALLEL SAFE COST 1;
COMMENT ON FUNCTION topk_typmod_out(int) IS 'type modifier output';

-- Items are often alike, as URLs are, and compress well.
CREATE TYPE topk (
	INPUT = topk_in, OUTPUT = topk_out, RECEIVE = topk_recv, SEND = topk_send,
	TYPMOD_IN = topk_typmod_in, TYPMOD_OUT = topk_typmod_out, STORAGE = extended);
COMMENT ON TYPE topk IS 'the most frequent items';

CREATE FUNCTION topk_fit(sketch topk, typmod int) RETURNS topk
	AS 'MODULE_PATHNAME', 'sketch_sql_topk_fit' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 10;
COMMENT ON FUNCTION topk_fit(topk, int) IS 'apply a type modifier';

CREATE CAST (topk AS topk) WITH FUNCTION topk_fit(topk, int) AS IMPLICIT;

CREATE FUNCTION topk_from_bytea(bytes bytea) RETURNS topk
	AS 'MODULE_PATHNAME', 'sketch_sql_topk_from_bytea' LANGUAGE c
	IMMUTABLE STRICT PARALLEL SAFE COST 100;
COMMENT ON FUNCTION topk_from_bytea(bytea) IS 'cast from bytea, validating';

CREATE CAST (bytea AS topk) WITH FUNCTION topk_from_bytea(bytea);
CREATE CAST (topk AS bytea) WITHOUT FUNCTION;

-- Comparison, by bytes

CREATE FUNCTION topk_eq(a topk, b topk) RETURNS bool
	AS 'byteaeq' LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE COST 1;
COMMENT ON FUNCTION topk_eq(topk, topk) IS 'implementation of = operator';

CREATE OPERATOR = (LEFTARG = topk, RIGHTARG = topk, FUNCTION = topk_eq,
	COMMUTATOR = =, NEGATOR = <>, RESTRICT = eqsel, JOIN = eqjoinsel, HASHES, MERGES);
COMMENT ON OPERATOR = (topk, topk) IS 'equal, by bytes';

CREATE FUNCTION topk_ne(a topk, b topk) RETURNS bool
	AS 'byteane' LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE COST 1;
COMMENT ON FUNCTION topk_ne(topk, topk) IS 'implementation of <> operator';

CREATE OPERATOR <> (LEFTARG = topk, RIGHTARG = topk, FUNCTION = topk_ne,
	COMMUTATOR = <>, NEGATOR = =, RESTRICT = neqsel, JOIN = neqjoinsel);
COMMENT ON OPERATOR <> (topk, topk) IS 'not equal, by bytes';

CREATE FUNCTION topk_lt(a topk, b topk) RETURNS bool
	AS 'bytealt' LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE COST 1;
COMMENT ON FUNCTION topk_lt(topk, topk) IS 'implementation of < operator';

CREATE OPERATOR < (LEFTARG = topk, RIGHTARG = topk, FUNCTION = topk_lt,
	COMMUTATOR = >, NEGATOR = >=, RESTRICT = scalarltsel, JOIN = scalarltjoinsel);
COMMENT ON OPERATOR < (topk, topk) IS 'less than, by bytes';

CREATE FUNCTION topk_le(a topk, b topk) RETURNS bool
	AS 'byteale' LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE COST 1;
COMMENT ON FUNCTION topk_le(topk, topk) IS 'implementation of <= operator';

CREATE OPERATOR <= (LEFTARG = topk, RIGHTARG = topk, FUNCTION = topk_le,
	COMMUTATOR = >=, NEGATOR = >, RESTRICT = scalarlesel, JOIN = scalarlejoinsel);
COMMENT ON OPERATOR <= (topk, topk) IS 'less than or equal, by bytes';

CREATE FUNCTION topk_gt(a topk, b topk) RETURNS bool
	AS 'byteagt' LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE COST 1;
COMMENT ON FUNCTION topk_gt(topk, topk) IS 'implementation of > operator';

CREATE OPERATOR > (LEFTARG = topk, RIGHTARG = topk, FUNCTION = topk_gt,
	COMMUTATOR = <, NEGATOR = <=, RESTRICT = scalargtsel, JOIN = scalargtjoinsel);
COMMENT ON OPERATOR > (topk, topk) IS 'greater than, by bytes';

CREATE FUNCTION topk_ge(a topk, b topk) RETURNS bool
	AS 'byteage' LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE COST 1;
COMMENT ON FUNCTION topk_ge(topk, topk) IS 'implementation of >= operator';

CREATE OPERATOR >= (LEFTARG = topk, RIGHTARG = topk, FUNCTION = topk_ge,
	COMMUTATOR = <=, NEGATOR = <, RESTRICT = scalargesel, JOIN = scalargejoinsel);
COMMENT ON OPERATOR >= (topk, topk) IS 'greater than or equal, by bytes';

CREATE FUNCTION topk_cmp(a topk, b topk) RETURNS int
	AS 'byteacmp' LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE COST 1;
COMMENT ON FUNCTION topk_cmp(topk, topk) IS 'B-tree support';

CREATE OPERATOR CLASS topk_ops DEFAULT FOR TYPE topk USING btree AS
	OPERATOR 1 <, OPERATOR 2 <=, OPERATOR 3 =, OPERATOR 4 >=, OPERATOR 5 >,
	FUNCTION 1 topk_cmp(topk, topk);
COMMENT ON OPERATOR CLASS topk_ops USING btree IS 'order by bytes';

CREATE FUNCTION topk_hash(sketch topk) RETURNS int
	AS 'hashvarlena' LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE COST 1;
COMMENT ON FUNCTION topk_hash(topk) IS 'hash index support';

CREATE FUNCTION topk_hash_extended(sketch topk, seed bigint) RETURNS bigint
	AS 'hashvarlenaextended' LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE COST 1;
COMMENT ON FUNCTION topk_hash_extended(topk, bigint) IS 'hash index support';

CREATE OPERATOR CLASS topk_ops DEFAULT FOR TYPE topk USING hash AS
	OPERATOR 1 =, FUNCTION 1 topk_hash(topk), FUNCTION 2 topk_hash_extended(topk, bigint);
COMMENT ON OPERATOR CLASS topk_ops USING hash IS 'equality by bytes';

-- Building step by step

CREATE FUNCTION topk_empty(capacity int DEFAULT 1000) RETURNS topk
	AS 'MODULE_PATHNAME', 'sketch_sql_topk_empty' LANGUAGE c IMMUTABLE PARALLEL SAFE COST 1;
COMMENT ON FUNCTION topk_empty(int) IS 'an empty topk';

CREATE FUNCTION topk_add(sketch topk, value anycompatible) RETURNS topk
	AS 'MODULE_PATHNAME', 'sketch_sql_topk_add' LANGUAGE c IMMUTABLE PARALLEL SAFE COST 2000;
COMMENT ON FUNCTION topk_add(topk, anycompatible) IS 'add one key';

CREATE FUNCTION topk_add(sketch topk, value anycompatible, weight bigint) RETURNS topk
	AS 'MODULE_PATHNAME', 'sketch_sql_topk_add' LANGUAGE c IMMUTABLE PARALLEL SAFE COST 2000;
COMMENT ON FUNCTION topk_add(topk, anycompatible, bigint) IS 'add one key, weighted';

CREATE FUNCTION topk_add_text(sketch topk, value text) RETURNS topk
	AS 'MODULE_PATHNAME', 'sketch_sql_topk_add' LANGUAGE c IMMUTABLE PARALLEL SAFE COST 2000;
COMMENT ON FUNCTION topk_add_text(topk, text) IS 'implementation of || operator';

CREATE FUNCTION topk_add_array(sketch topk, elements anycompatiblearray) RETURNS topk
	AS 'MODULE_PATHNAME', 'sketch_sql_topk_add_array' LANGUAGE c IMMUTABLE PARALLEL SAFE COST 2000;
COMMENT ON FUNCTION topk_add_array(topk, anycompatiblearray) IS 'add each element of an array';

CREATE FUNCTION topk_union(a topk, b topk) RETURNS topk
	AS 'MODULE_PATHNAME', 'sketch_sql_topk_union' LANGUAGE c IMMUTABLE PARALLEL SAFE COST 2000;
COMMENT ON FUNCTION topk_union(topk, topk) IS 'merge two sketches';

CREATE OPERATOR || (LEFTARG = topk, RIGHTARG = anycompatible, FUNCTION = topk_add);
COMMENT ON OPERATOR || (topk, anycompatible) IS 'add one key';

CREATE OPERATOR || (LEFTARG = topk, RIGHTARG = text, FUNCTION = topk_add_text);
COMMENT ON OPERATOR || (topk, text) IS 'add one key';

CREATE OPERATOR || (LEFTARG = topk, RIGHTARG = topk, FUNCTION = topk_union);
COMMENT ON OPERATOR || (topk, topk) IS 'merge two sketches';

-- Aggregates

CREATE FUNCTION topk_add_combine(state internal, part internal) RETURNS internal
	AS 'MODULE_PATHNAME', 'sketch_sql_topk_add_combine' LANGUAGE c IMMUTABLE PARALLEL SAFE COST 100;
COMMENT ON FUNCTION topk_add_combine(internal, internal) IS 'aggregate combine function';

CREATE FUNCTION topk_final(state internal) RETURNS topk
	AS 'MODULE_PATHNAME', 'sketch_sql_topk_final' LANGUAGE c IMMUTABLE PARALLEL SAFE COST 100;
COMMENT ON FUNCTION topk_final(internal) IS 'aggregate final function';

CREATE FUNCTION topk_add_step(state internal, value anycompatible) RETURNS internal
	AS 'MODULE_PATHNAME', 'sketch_sql_topk_add_step' LANGUAGE c IMMUTABLE PARALLEL SAFE COST 4;
COMMENT ON FUNCTION topk_add_step(internal, anycompatible) IS 'aggregate transition function';

CREATE AGGREGATE topk_add_agg(value anycompatible) (
	SFUNC = topk_add_step, STYPE = internal, SSPACE = 4096, FINALFUNC = topk_final,
	COMBINEFUNC = topk_add_combine, SERIALFUNC = sketch_serialize,
	DESERIALFUNC = sketch_deserialize, PARALLEL = SAFE);
COMMENT ON AGGREGATE topk_add_agg(anycompatible) IS 'the topk of a column';

CREATE FUNCTION topk_add_step(state internal, value anycompatible, capacity int) RETURNS internal
	AS 'MODULE_PATHNAME', 'sketch_sql_topk_add_step' LANGUAGE c IMMUTABLE PARALLEL SAFE COST 4;
COMMENT ON FUNCTION topk_add_step(internal, anycompatible, int) IS 'aggregate transition function';

CREATE AGGREGATE topk_add_agg(value anycompatible, capacity int) (
	SFUNC = topk_add_step, STYPE = internal, SSPACE = 4096, FINALFUNC = topk_final,
	COMBINEFUNC = topk_add_combine, SERIALFUNC = sketch_serialize,
	DESERIALFUNC = sketch_deserialize, PARALLEL = SAFE);
COMMENT ON AGGREGATE topk_add_agg(anycompatible, int) IS 'the topk of a column';

CREATE FUNCTION topk_sum_step(state internal, value anycompatible, weight bigint) RETURNS internal
	AS 'MODULE_PATHNAME', 'sketch_sql_topk_sum_step' LANGUAGE c IMMUTABLE PARALLEL SAFE COST 4;
COMMENT ON FUNCTION topk_sum_step(internal, anycompatible, bigint)
	IS 'aggregate transition function';

CREATE AGGREGATE topk_sum_agg(value anycompatible, weight bigint) (
	SFUNC = topk_sum_step, STYPE = internal, SSPACE = 4096, FINALFUNC = topk_final,
	COMBINEFUNC = topk_add_combine, SERIALFUNC = sketch_serialize,
	DESERIALFUNC = sketch_deserialize, PARALLEL = SAFE);
COMMENT ON AGGREGATE topk_sum_agg(anycompatible, bigint)
	IS 'the topk of a column, each row weighted';

CREATE FUNCTION topk_sum_step(
	state internal, value anycompatible, weight bigint, capacity int
) RETURNS internal
	AS 'MODULE_PATHNAME', 'sketch_sql_topk_sum_step' LANGUAGE c IMMUTABLE PARALLEL SAFE COST 4;
COMMENT ON FUNCTION topk_sum_step(internal, anycompatible, bigint, int)
	IS 'aggregate transition function';

CREATE AGGREGATE topk_sum_agg(value anycompatible, weight bigint, capacity int) (
	SFUNC = topk_sum_step, STYPE = internal, SSPACE = 4096, FINALFUNC = topk_final,
	COMBINEFUNC = topk_add_combine, SERIALFUNC = sketch_serialize,
	DESERIALFUNC = sketch_deserialize, PARALLEL = SAFE);
COMMENT ON AGGREGATE topk_sum_agg(anycompatible, bigint, int)
	IS 'the topk of a column, each row weighted';

CREATE FUNCTION topk_union_step(state internal, sketch topk) RETURNS internal
	AS 'MODULE_PATHNAME', 'sketch_sql_topk_union_step' LANGUAGE c IMMUTABLE PARALLEL SAFE COST 2000;
COMMENT ON FUNCTION topk_union_step(internal, topk) IS 'aggregate transition function';

CREATE FUNCTION topk_union_combine(state internal, part internal) RETURNS internal
	AS 'MODULE_PATHNAME', 'sketch_sql_topk_union_step' LANGUAGE c IMMUTABLE PARALLEL SAFE COST 100;
COMMENT ON FUNCTION topk_union_combine(internal, internal) IS 'aggregate combine function';

CREATE AGGREGATE topk_union_agg(sketch topk) (
	SFUNC = topk_union_step, STYPE = internal, SSPACE = 4096, FINALFUNC = topk_final,
	COMBINEFUNC = topk_union_combine, SERIALFUNC = sketch_serialize,
	DESERIALFUNC = sketch_deserialize, PARALLEL = SAFE);
COMMENT ON AGGREGATE topk_union_agg(topk) IS 'the merge of a column of sketches';

-- Questions

CREATE FUNCTION topk_info(
	sketch topk, OUT capacity int, OUT kind text, OUT bytes int, OUT max_overcount bigint
)
	AS 'MODULE_PATHNAME', 'sketch_sql_topk_info' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 10;
COMMENT ON FUNCTION topk_info(topk) IS 'parameters, kind of keys, size and present error';

CREATE FUNCTION topk_items(
	sketch topk, n int DEFAULT 10, OUT item text, OUT estimate bigint, OUT low bigint,
	OUT high bigint
) RETURNS SETOF record
	AS 'MODULE_PATHNAME', 'sketch_sql_topk_items' LANGUAGE c
	IMMUTABLE PARALLEL SAFE COST 1000 ROWS 10;
COMMENT ON FUNCTION topk_items(topk, int) IS 'the n most frequent items, or all if n is NULL';

CREATE FUNCTION topk_bounds(sketch topk, value anycompatible) RETURNS sketch_estimate
	AS 'MODULE_PATHNAME', 'sketch_sql_topk_bounds' LANGUAGE c
	IMMUTABLE STRICT PARALLEL SAFE COST 20;
COMMENT ON FUNCTION topk_bounds(topk, anycompatible)
	IS 'the weight of any key, with bounds that always hold';

CREATE FUNCTION topk_total(sketch topk) RETURNS bigint
	AS 'MODULE_PATHNAME', 'sketch_sql_topk_total' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 10;
COMMENT ON FUNCTION topk_total(topk) IS 'the weight of all keys';


--
-- bloom: membership
--

-- The type

CREATE TYPE bloom;

CREATE FUNCTION bloom_in(input cstring, type oid, typmod int) RETURNS bloom
	AS 'MODULE_PATHNAME', 'sketch_sql_bloom_in' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 100;
COMMENT ON FUNCTION bloom_in(cstring, oid, int) IS 'text input';

CREATE FUNCTION bloom_out(sketch bloom) RETURNS cstring
	AS 'MODULE_PATHNAME', 'sketch_sql_out' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 100;
COMMENT ON FUNCTION bloom_out(bloom) IS 'text output';

CREATE FUNCTION bloom_recv(input internal, type oid, typmod int) RETURNS bloom
	AS 'MODULE_PATHNAME', 'sketch_sql_bloom_recv' LANGUAGE c
	IMMUTABLE STRICT PARALLEL SAFE COST 100;
COMMENT ON FUNCTION bloom_recv(internal, oid, int) IS 'binary input';

CREATE FUNCTION bloom_send(sketch bloom) RETURNS bytea
	AS 'byteasend' LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE COST 1;
COMMENT ON FUNCTION bloom_send(bloom) IS 'binary output';

CREATE FUNCTION bloom_typmod_in(parameters cstring[]) RETURNS int
	AS 'MODULE_PATHNAME', 'sketch_sql_bloom_typmod_in' LANGUAGE c
	IMMUTABLE STRICT PARALLEL SAFE COST 1;
COMMENT ON FUNCTION bloom_typmod_in(cstring[]) IS 'type modifier input';

CREATE FUNCTION bloom_typmod_out(typmod int) RETURNS cstring
	AS 'MODULE_PATHNAME', 'sketch_sql_bloom_typmod_out' LANGUAGE c
	IMMUTABLE STRICT PARALLEL SAFE COST 1;
COMMENT ON FUNCTION bloom_typmod_out(int) IS 'type modifier output';

-- Never compressed, so that a probe can read slices.
CREATE TYPE bloom (
	INPUT = bloom_in, OUTPUT = bloom_out, RECEIVE = bloom_recv, SEND = bloom_send,
	TYPMOD_IN = bloom_typmod_in, TYPMOD_OUT = bloom_typmod_out, STORAGE = external);
COMMENT ON TYPE bloom IS 'membership: a Bloom filter';

CREATE FUNCTION bloom_fit(sketch bloom, typmod int) RETURNS bloom
	AS 'MODULE_PATHNAME', 'sketch_sql_bloom_fit' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 10;
COMMENT ON FUNCTION bloom_fit(bloom, int) IS 'apply a type modifier';

CREATE CAST (bloom AS bloom) WITH FUNCTION bloom_fit(bloom, int) AS IMPLICIT;

CREATE FUNCTION bloom_from_bytea(bytes bytea) RETURNS bloom
	AS 'MODULE_PATHNAME', 'sketch_sql_bloom_from_bytea' LANGUAGE c
	IMMUTABLE STRICT PARALLEL SAFE COST 100;
COMMENT ON FUNCTION bloom_from_bytea(bytea) IS 'cast from bytea, validating';

CREATE CAST (bytea AS bloom) WITH FUNCTION bloom_from_bytea(bytea);
CREATE CAST (bloom AS bytea) WITHOUT FUNCTION;

-- Comparison, by bytes

CREATE FUNCTION bloom_eq(a bloom, b bloom) RETURNS bool
	AS 'byteaeq' LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE COST 1;
COMMENT ON FUNCTION bloom_eq(bloom, bloom) IS 'implementation of = operator';

CREATE OPERATOR = (LEFTARG = bloom, RIGHTARG = bloom, FUNCTION = bloom_eq,
	COMMUTATOR = =, NEGATOR = <>, RESTRICT = eqsel, JOIN = eqjoinsel, HASHES, MERGES);
COMMENT ON OPERATOR = (bloom, bloom) IS 'equal, by bytes';

CREATE FUNCTION bloom_ne(a bloom, b bloom) RETURNS bool
	AS 'byteane' LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE COST 1;
COMMENT ON FUNCTION bloom_ne(bloom, bloom) IS 'implementation of <> operator';

CREATE OPERATOR <> (LEFTARG = bloom, RIGHTARG = bloom, FUNCTION = bloom_ne,
	COMMUTATOR = <>, NEGATOR = =, RESTRICT = neqsel, JOIN = neqjoinsel);
COMMENT ON OPERATOR <> (bloom, bloom) IS 'not equal, by bytes';

CREATE FUNCTION bloom_lt(a bloom, b bloom) RETURNS bool
	AS 'bytealt' LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE COST 1;
COMMENT ON FUNCTION bloom_lt(bloom, bloom) IS 'implementation of < operator';

CREATE OPERATOR < (LEFTARG = bloom, RIGHTARG = bloom, FUNCTION = bloom_lt,
	COMMUTATOR = >, NEGATOR = >=, RESTRICT = scalarltsel, JOIN = scalarltjoinsel);
COMMENT ON OPERATOR < (bloom, bloom) IS 'less than, by bytes';

CREATE FUNCTION bloom_le(a bloom, b bloom) RETURNS bool
	AS 'byteale' LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE COST 1;
COMMENT ON FUNCTION bloom_le(bloom, bloom) IS 'implementation of <= operator';

CREATE OPERATOR <= (LEFTARG = bloom, RIGHTARG = bloom, FUNCTION = bloom_le,
	COMMUTATOR = >=, NEGATOR = >, RESTRICT = scalarlesel, JOIN = scalarlejoinsel);
COMMENT ON OPERATOR <= (bloom, bloom) IS 'less than or equal, by bytes';

CREATE FUNCTION bloom_gt(a bloom, b bloom) RETURNS bool
	AS 'byteagt' LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE COST 1;
COMMENT ON FUNCTION bloom_gt(bloom, bloom) IS 'implementation of > operator';

CREATE OPERATOR > (LEFTARG = bloom, RIGHTARG = bloom, FUNCTION = bloom_gt,
	COMMUTATOR = <, NEGATOR = <=, RESTRICT = scalargtsel, JOIN = scalargtjoinsel);
COMMENT ON OPERATOR > (bloom, bloom) IS 'greater than, by bytes';

CREATE FUNCTION bloom_ge(a bloom, b bloom) RETURNS bool
	AS 'byteage' LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE COST 1;
COMMENT ON FUNCTION bloom_ge(bloom, bloom) IS 'implementation of >= operator';

CREATE OPERATOR >= (LEFTARG = bloom, RIGHTARG = bloom, FUNCTION = bloom_ge,
	COMMUTATOR = <=, NEGATOR = <, RESTRICT = scalargesel, JOIN = scalargejoinsel);
COMMENT ON OPERATOR >= (bloom, bloom) IS 'greater than or equal, by bytes';

CREATE FUNCTION bloom_cmp(a bloom, b bloom) RETURNS int
	AS 'byteacmp' LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE COST 1;
COMMENT ON FUNCTION bloom_cmp(bloom, bloom) IS 'B-tree support';

CREATE OPERATOR CLASS bloom_ops DEFAULT FOR TYPE bloom USING btree AS
	OPERATOR 1 <, OPERATOR 2 <=, OPERATOR 3 =, OPERATOR 4 >=, OPERATOR 5 >,
	FUNCTION 1 bloom_cmp(bloom, bloom);
COMMENT ON OPERATOR CLASS bloom_ops USING btree IS 'order by bytes';

CREATE FUNCTION bloom_hash(sketch bloom) RETURNS int
	AS 'hashvarlena' LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE COST 1;
COMMENT ON FUNCTION bloom_hash(bloom) IS 'hash index support';

CREATE FUNCTION bloom_hash_extended(sketch bloom, seed bigint) RETURNS bigint
	AS 'hashvarlenaextended' LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE COST 1;
COMMENT ON FUNCTION bloom_hash_extended(bloom, bigint) IS 'hash index support';

CREATE OPERATOR CLASS bloom_ops DEFAULT FOR TYPE bloom USING hash AS
	OPERATOR 1 =, FUNCTION 1 bloom_hash(bloom), FUNCTION 2 bloom_hash_extended(bloom, bigint);
COMMENT ON OPERATOR CLASS bloom_ops USING hash IS 'equality by bytes';

-- Building step by step

CREATE FUNCTION bloom_empty(capacity float8 DEFAULT 1000000, fpp float8 DEFAULT 0.01) RETURNS bloom
	AS 'MODULE_PATHNAME', 'sketch_sql_bloom_empty' LANGUAGE c IMMUTABLE PARALLEL SAFE COST 1;
COMMENT ON FUNCTION bloom_empty(float8, float8) IS 'an empty bloom';

CREATE FUNCTION bloom_add(sketch bloom, value anycompatible) RETURNS bloom
	AS 'MODULE_PATHNAME', 'sketch_sql_bloom_add' LANGUAGE c IMMUTABLE PARALLEL SAFE COST 5000;
COMMENT ON FUNCTION bloom_add(bloom, anycompatible) IS 'add one key';

CREATE FUNCTION bloom_add_text(sketch bloom, value text) RETURNS bloom
	AS 'MODULE_PATHNAME', 'sketch_sql_bloom_add' LANGUAGE c IMMUTABLE PARALLEL SAFE COST 5000;
COMMENT ON FUNCTION bloom_add_text(bloom, text) IS 'implementation of || operator';

CREATE FUNCTION bloom_add_array(sketch bloom, elements anycompatiblearray) RETURNS bloom
	AS 'MODULE_PATHNAME', 'sketch_sql_bloom_add_array' LANGUAGE c IMMUTABLE PARALLEL SAFE COST 5000;
COMMENT ON FUNCTION bloom_add_array(bloom, anycompatiblearray) IS 'add each element of an array';

CREATE FUNCTION bloom_union(a bloom, b bloom) RETURNS bloom
	AS 'MODULE_PATHNAME', 'sketch_sql_bloom_union' LANGUAGE c IMMUTABLE PARALLEL SAFE COST 5000;
COMMENT ON FUNCTION bloom_union(bloom, bloom) IS 'merge two sketches';

CREATE OPERATOR || (LEFTARG = bloom, RIGHTARG = anycompatible, FUNCTION = bloom_add);
COMMENT ON OPERATOR || (bloom, anycompatible) IS 'add one key';

CREATE OPERATOR || (LEFTARG = bloom, RIGHTARG = text, FUNCTION = bloom_add_text);
COMMENT ON OPERATOR || (bloom, text) IS 'add one key';

CREATE OPERATOR || (LEFTARG = bloom, RIGHTARG = bloom, FUNCTION = bloom_union);
COMMENT ON OPERATOR || (bloom, bloom) IS 'merge two sketches';

-- Aggregates

CREATE FUNCTION bloom_add_combine(state internal, part internal) RETURNS internal
	AS 'MODULE_PATHNAME', 'sketch_sql_bloom_add_combine' LANGUAGE c
	IMMUTABLE PARALLEL SAFE COST 100;
COMMENT ON FUNCTION bloom_add_combine(internal, internal) IS 'aggregate combine function';

CREATE FUNCTION bloom_final(state internal) RETURNS bloom
	AS 'MODULE_PATHNAME', 'sketch_sql_bloom_final' LANGUAGE c IMMUTABLE PARALLEL SAFE COST 100;
COMMENT ON FUNCTION bloom_final(internal) IS 'aggregate final function';

CREATE FUNCTION bloom_add_step(state internal, value anycompatible) RETURNS internal
	AS 'MODULE_PATHNAME', 'sketch_sql_bloom_add_step' LANGUAGE c IMMUTABLE PARALLEL SAFE COST 2;
COMMENT ON FUNCTION bloom_add_step(internal, anycompatible) IS 'aggregate transition function';

CREATE AGGREGATE bloom_add_agg(value anycompatible) (
	SFUNC = bloom_add_step, STYPE = internal, SSPACE = 512, FINALFUNC = bloom_final,
	COMBINEFUNC = bloom_add_combine, SERIALFUNC = sketch_serialize,
	DESERIALFUNC = sketch_deserialize, PARALLEL = SAFE);
COMMENT ON AGGREGATE bloom_add_agg(anycompatible) IS 'the bloom of a column';

CREATE FUNCTION bloom_add_step(
	state internal, value anycompatible, capacity float8
) RETURNS internal
	AS 'MODULE_PATHNAME', 'sketch_sql_bloom_add_step' LANGUAGE c IMMUTABLE PARALLEL SAFE COST 2;
COMMENT ON FUNCTION bloom_add_step(internal, anycompatible, float8)
	IS 'aggregate transition function';

CREATE AGGREGATE bloom_add_agg(value anycompatible, capacity float8) (
	SFUNC = bloom_add_step, STYPE = internal, SSPACE = 512, FINALFUNC = bloom_final,
	COMBINEFUNC = bloom_add_combine, SERIALFUNC = sketch_serialize,
	DESERIALFUNC = sketch_deserialize, PARALLEL = SAFE);
COMMENT ON AGGREGATE bloom_add_agg(anycompatible, float8) IS 'the bloom of a column';

CREATE FUNCTION bloom_add_step(
	state internal, value anycompatible, capacity float8, fpp float8
) RETURNS internal
	AS 'MODULE_PATHNAME', 'sketch_sql_bloom_add_step' LANGUAGE c IMMUTABLE PARALLEL SAFE COST 2;
COMMENT ON FUNCTION bloom_add_step(internal, anycompatible, float8, float8)
	IS 'aggregate transition function';

CREATE AGGREGATE bloom_add_agg(value anycompatible, capacity float8, fpp float8) (
	SFUNC = bloom_add_step, STYPE = internal, SSPACE = 512, FINALFUNC = bloom_final,
	COMBINEFUNC = bloom_add_combine, SERIALFUNC = sketch_serialize,
	DESERIALFUNC = sketch_deserialize, PARALLEL = SAFE);
COMMENT ON AGGREGATE bloom_add_agg(anycompatible, float8, float8) IS 'the bloom of a column';

CREATE FUNCTION bloom_union_step(state internal, sketch bloom) RETURNS internal
	AS 'MODULE_PATHNAME', 'sketch_sql_bloom_union_step' LANGUAGE c
	IMMUTABLE PARALLEL SAFE COST 5000;
COMMENT ON FUNCTION bloom_union_step(internal, bloom) IS 'aggregate transition function';

CREATE FUNCTION bloom_union_combine(state internal, part internal) RETURNS internal
	AS 'MODULE_PATHNAME', 'sketch_sql_bloom_union_step' LANGUAGE c IMMUTABLE PARALLEL SAFE COST 100;
COMMENT ON FUNCTION bloom_union_combine(internal, internal) IS 'aggregate combine function';

CREATE AGGREGATE bloom_union_agg(sketch bloom) (
	SFUNC = bloom_union_step, STYPE = internal, SSPACE = 1024, FINALFUNC = bloom_final,
	COMBINEFUNC = bloom_union_combine, SERIALFUNC = sketch_serialize,
	DESERIALFUNC = sketch_deserialize, PARALLEL = SAFE);
COMMENT ON AGGREGATE bloom_union_agg(bloom) IS 'the merge of a column of sketches';

-- Questions

CREATE FUNCTION bloom_info(
	sketch bloom, OUT capacity float8, OUT fpp float8, OUT kind text, OUT bytes int,
	OUT current_fpp float8
)
	AS 'MODULE_PATHNAME', 'sketch_sql_bloom_info' LANGUAGE c
	IMMUTABLE STRICT PARALLEL SAFE COST 5000;
COMMENT ON FUNCTION bloom_info(bloom) IS 'parameters, kind of keys, size and present error';

CREATE FUNCTION bloom_contains(sketch bloom, value anycompatible) RETURNS bool
	AS 'MODULE_PATHNAME', 'sketch_sql_bloom_contains' LANGUAGE c
	IMMUTABLE STRICT PARALLEL SAFE COST 5;
COMMENT ON FUNCTION bloom_contains(bloom, anycompatible)
	IS 'whether a key may have been added; never false if it was';

CREATE OPERATOR @> (LEFTARG = bloom, RIGHTARG = anycompatible, FUNCTION = bloom_contains);
COMMENT ON OPERATOR @> (bloom, anycompatible) IS 'may contain';

CREATE FUNCTION bloom_cardinality(sketch bloom) RETURNS float8
	AS 'MODULE_PATHNAME', 'sketch_sql_bloom_cardinality' LANGUAGE c
	IMMUTABLE STRICT PARALLEL SAFE COST 5000;
COMMENT ON FUNCTION bloom_cardinality(bloom) IS 'the estimated number of distinct keys';

CREATE FUNCTION consistent_hash(value anycompatible, nodes text[]) RETURNS text
	AS 'MODULE_PATHNAME', 'sketch_sql_consistent_hash' LANGUAGE c
	IMMUTABLE STRICT PARALLEL SAFE COST 10;
COMMENT ON FUNCTION consistent_hash(anycompatible, text[]) IS 'the node that owns a key';


--
-- Shingles
--

CREATE FUNCTION shingles(document text, size int DEFAULT 5, unit text DEFAULT 'word') RETURNS text[]
	AS 'MODULE_PATHNAME', 'sketch_sql_shingles' LANGUAGE c IMMUTABLE PARALLEL SAFE COST 1000;
COMMENT ON FUNCTION shingles(text, int, text)
	IS 'the runs of words or characters in a normalised text';

CREATE FUNCTION shingle_fingerprints(
	document text, size int DEFAULT 5, unit text DEFAULT 'word'
) RETURNS bigint[]
	AS 'MODULE_PATHNAME', 'sketch_sql_shingle_fingerprints' LANGUAGE c
	IMMUTABLE PARALLEL SAFE COST 500;
COMMENT ON FUNCTION shingle_fingerprints(text, int, text)
	IS 'the Karp-Rabin fingerprints of the shingles of a text';


--
-- minhash: set similarity
--

-- The type

CREATE TYPE minhash;

CREATE FUNCTION minhash_in(input cstring, type oid, typmod int) RETURNS minhash
	AS 'MODULE_PATHNAME', 'sketch_sql_minhash_in' LANGUAGE c
	IMMUTABLE STRICT PARALLEL SAFE COST 100;
COMMENT ON FUNCTION minhash_in(cstring, oid, int) IS 'text input';

CREATE FUNCTION minhash_out(sketch minhash) RETURNS cstring
	AS 'MODULE_PATHNAME', 'sketch_sql_out' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 100;
COMMENT ON FUNCTION minhash_out(minhash) IS 'text output';

CREATE FUNCTION minhash_recv(input internal, type oid, typmod int) RETURNS minhash
	AS 'MODULE_PATHNAME', 'sketch_sql_minhash_recv' LANGUAGE c
	IMMUTABLE STRICT PARALLEL SAFE COST 100;
COMMENT ON FUNCTION minhash_recv(internal, oid, int) IS 'binary input';

CREATE FUNCTION minhash_send(sketch minhash) RETURNS bytea
	AS 'byteasend' LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE COST 1;
COMMENT ON FUNCTION minhash_send(minhash) IS 'binary output';

CREATE FUNCTION minhash_typmod_in(parameters cstring[]) RETURNS int
	AS 'MODULE_PATHNAME', 'sketch_sql_minhash_typmod_in' LANGUAGE c
	IMMUTABLE STRICT PARALLEL SAFE COST 1;
COMMENT ON FUNCTION minhash_typmod_in(cstring[]) IS 'type modifier input';

CREATE FUNCTION minhash_typmod_out(typmod int) RETURNS cstring
	AS 'MODULE_PATHNAME', 'sketch_sql_minhash_typmod_out' LANGUAGE c
	IMMUTABLE STRICT PARALLEL SAFE COST 1;
COMMENT ON FUNCTION minhash_typmod_out(int) IS 'type modifier output';

-- Kept in its row, so that a scan does not follow the long text beside it out of line.
CREATE TYPE minhash (
	INPUT = minhash_in, OUTPUT = minhash_out, RECEIVE = minhash_recv, SEND = minhash_send,
	TYPMOD_IN = minhash_typmod_in, TYPMOD_OUT = minhash_typmod_out, STORAGE = main);
COMMENT ON TYPE minhash IS 'set similarity: a MinHash signature';

CREATE FUNCTION minhash_fit(sketch minhash, typmod int) RETURNS minhash
	AS 'MODULE_PATHNAME', 'sketch_sql_minhash_fit' LANGUAGE c
	IMMUTABLE STRICT PARALLEL SAFE COST 10;
COMMENT ON FUNCTION minhash_fit(minhash, int) IS 'apply a type modifier';

CREATE CAST (minhash AS minhash) WITH FUNCTION minhash_fit(minhash, int) AS IMPLICIT;

CREATE FUNCTION minhash_from_bytea(bytes bytea) RETURNS minhash
	AS 'MODULE_PATHNAME', 'sketch_sql_minhash_from_bytea' LANGUAGE c
	IMMUTABLE STRICT PARALLEL SAFE COST 100;
COMMENT ON FUNCTION minhash_from_bytea(bytea) IS 'cast from bytea, validating';

CREATE CAST (bytea AS minhash) WITH FUNCTION minhash_from_bytea(bytea);
CREATE CAST (minhash AS bytea) WITHOUT FUNCTION;

-- Comparison, by bytes

CREATE FUNCTION minhash_eq(a minhash, b minhash) RETURNS bool
	AS 'byteaeq' LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE COST 1;
COMMENT ON FUNCTION minhash_eq(minhash, minhash) IS 'implementation of = operator';

CREATE OPERATOR = (LEFTARG = minhash, RIGHTARG = minhash, FUNCTION = minhash_eq,
	COMMUTATOR = =, NEGATOR = <>, RESTRICT = eqsel, JOIN = eqjoinsel, HASHES, MERGES);
COMMENT ON OPERATOR = (minhash, minhash) IS 'equal, by bytes';

CREATE FUNCTION minhash_ne(a minhash, b minhash) RETURNS bool
	AS 'byteane' LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE COST 1;
COMMENT ON FUNCTION minhash_ne(minhash, minhash) IS 'implementation of <> operator';

CREATE OPERATOR <> (LEFTARG = minhash, RIGHTARG = minhash, FUNCTION = minhash_ne,
	COMMUTATOR = <>, NEGATOR = =, RESTRICT = neqsel, JOIN = neqjoinsel);
COMMENT ON OPERATOR <> (minhash, minhash) IS 'not equal, by bytes';

CREATE FUNCTION minhash_lt(a minhash, b minhash) RETURNS bool
	AS 'bytealt' LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE COST 1;
COMMENT ON FUNCTION minhash_lt(minhash, minhash) IS 'implementation of < operator';

CREATE OPERATOR < (LEFTARG = minhash, RIGHTARG = minhash, FUNCTION = minhash_lt,
	COMMUTATOR = >, NEGATOR = >=, RESTRICT = scalarltsel, JOIN = scalarltjoinsel);
COMMENT ON OPERATOR < (minhash, minhash) IS 'less than, by bytes';

CREATE FUNCTION minhash_le(a minhash, b minhash) RETURNS bool
	AS 'byteale' LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE COST 1;
COMMENT ON FUNCTION minhash_le(minhash, minhash) IS 'implementation of <= operator';

CREATE OPERATOR <= (LEFTARG = minhash, RIGHTARG = minhash, FUNCTION = minhash_le,
	COMMUTATOR = >=, NEGATOR = >, RESTRICT = scalarlesel, JOIN = scalarlejoinsel);
COMMENT ON OPERATOR <= (minhash, minhash) IS 'less than or equal, by bytes';

CREATE FUNCTION minhash_gt(a minhash, b minhash) RETURNS bool
	AS 'byteagt' LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE COST 1;
COMMENT ON FUNCTION minhash_gt(minhash, minhash) IS 'implementation of > operator';

CREATE OPERATOR > (LEFTARG = minhash, RIGHTARG = minhash, FUNCTION = minhash_gt,
	COMMUTATOR = <, NEGATOR = <=, RESTRICT = scalargtsel, JOIN = scalargtjoinsel);
COMMENT ON OPERATOR > (minhash, minhash) IS 'greater than, by bytes';

CREATE FUNCTION minhash_ge(a minhash, b minhash) RETURNS bool
	AS 'byteage' LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE COST 1;
COMMENT ON FUNCTION minhash_ge(minhash, minhash) IS 'implementation of >= operator';

CREATE OPERATOR >= (LEFTARG = minhash, RIGHTARG = minhash, FUNCTION = minhash_ge,
	COMMUTATOR = <=, NEGATOR = <, RESTRICT = scalargesel, JOIN = scalargejoinsel);
COMMENT ON OPERATOR >= (minhash, minhash) IS 'greater than or equal, by bytes';

CREATE FUNCTION minhash_cmp(a minhash, b minhash) RETURNS int
	AS 'byteacmp' LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE COST 1;
COMMENT ON FUNCTION minhash_cmp(minhash, minhash) IS 'B-tree support';

CREATE OPERATOR CLASS minhash_ops DEFAULT FOR TYPE minhash USING btree AS
	OPERATOR 1 <, OPERATOR 2 <=, OPERATOR 3 =, OPERATOR 4 >=, OPERATOR 5 >,
	FUNCTION 1 minhash_cmp(minhash, minhash);
COMMENT ON OPERATOR CLASS minhash_ops USING btree IS 'order by bytes';

CREATE FUNCTION minhash_hash(sketch minhash) RETURNS int
	AS 'hashvarlena' LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE COST 1;
COMMENT ON FUNCTION minhash_hash(minhash) IS 'hash index support';

CREATE FUNCTION minhash_hash_extended(sketch minhash, seed bigint) RETURNS bigint
	AS 'hashvarlenaextended' LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE COST 1;
COMMENT ON FUNCTION minhash_hash_extended(minhash, bigint) IS 'hash index support';

CREATE OPERATOR CLASS minhash_ops DEFAULT FOR TYPE minhash USING hash AS
	OPERATOR 1 =, FUNCTION 1 minhash_hash(minhash), FUNCTION 2 minhash_hash_extended(minhash, bigint);
COMMENT ON OPERATOR CLASS minhash_ops USING hash IS 'equality by bytes';

-- Building step by step

CREATE FUNCTION minhash_empty(hashes int DEFAULT 128) RETURNS minhash
	AS 'MODULE_PATHNAME', 'sketch_sql_minhash_empty' LANGUAGE c IMMUTABLE PARALLEL SAFE COST 1;
COMMENT ON FUNCTION minhash_empty(int) IS 'an empty minhash';

CREATE FUNCTION minhash_add(sketch minhash, value anycompatible) RETURNS minhash
	AS 'MODULE_PATHNAME', 'sketch_sql_minhash_add' LANGUAGE c IMMUTABLE PARALLEL SAFE COST 20;
COMMENT ON FUNCTION minhash_add(minhash, anycompatible) IS 'add one key';

CREATE FUNCTION minhash_add_text(sketch minhash, value text) RETURNS minhash
	AS 'MODULE_PATHNAME', 'sketch_sql_minhash_add' LANGUAGE c IMMUTABLE PARALLEL SAFE COST 20;
COMMENT ON FUNCTION minhash_add_text(minhash, text) IS 'implementation of || operator';

CREATE FUNCTION minhash_add_array(sketch minhash, elements anycompatiblearray) RETURNS minhash
	AS 'MODULE_PATHNAME', 'sketch_sql_minhash_add_array' LANGUAGE c IMMUTABLE PARALLEL SAFE COST 20;
COMMENT ON FUNCTION minhash_add_array(minhash, anycompatiblearray)
	IS 'add each element of an array';

CREATE FUNCTION minhash_union(a minhash, b minhash) RETURNS minhash
	AS 'MODULE_PATHNAME', 'sketch_sql_minhash_union' LANGUAGE c IMMUTABLE PARALLEL SAFE COST 20;
COMMENT ON FUNCTION minhash_union(minhash, minhash) IS 'merge two sketches';

CREATE OPERATOR || (LEFTARG = minhash, RIGHTARG = anycompatible, FUNCTION = minhash_add);
COMMENT ON OPERATOR || (minhash, anycompatible) IS 'add one key';

CREATE OPERATOR || (LEFTARG = minhash, RIGHTARG = text, FUNCTION = minhash_add_text);
COMMENT ON OPERATOR || (minhash, text) IS 'add one key';

CREATE OPERATOR || (LEFTARG = minhash, RIGHTARG = minhash, FUNCTION = minhash_union);
COMMENT ON OPERATOR || (minhash, minhash) IS 'merge two sketches';

-- Aggregates

CREATE FUNCTION minhash_add_combine(state internal, part internal) RETURNS internal
	AS 'MODULE_PATHNAME', 'sketch_sql_minhash_add_combine' LANGUAGE c
	IMMUTABLE PARALLEL SAFE COST 100;
COMMENT ON FUNCTION minhash_add_combine(internal, internal) IS 'aggregate combine function';

CREATE FUNCTION minhash_final(state internal) RETURNS minhash
	AS 'MODULE_PATHNAME', 'sketch_sql_minhash_final' LANGUAGE c IMMUTABLE PARALLEL SAFE COST 100;
COMMENT ON FUNCTION minhash_final(internal) IS 'aggregate final function';

CREATE FUNCTION minhash_add_step(state internal, value anycompatible) RETURNS internal
	AS 'MODULE_PATHNAME', 'sketch_sql_minhash_add_step' LANGUAGE c IMMUTABLE PARALLEL SAFE COST 2;
COMMENT ON FUNCTION minhash_add_step(internal, anycompatible) IS 'aggregate transition function';

CREATE AGGREGATE minhash_add_agg(value anycompatible) (
	SFUNC = minhash_add_step, STYPE = internal, SSPACE = 512, FINALFUNC = minhash_final,
	COMBINEFUNC = minhash_add_combine, SERIALFUNC = sketch_serialize,
	DESERIALFUNC = sketch_deserialize, PARALLEL = SAFE);
COMMENT ON AGGREGATE minhash_add_agg(anycompatible) IS 'the minhash of a column';

CREATE FUNCTION minhash_add_step(state internal, value anycompatible, hashes int) RETURNS internal
	AS 'MODULE_PATHNAME', 'sketch_sql_minhash_add_step' LANGUAGE c IMMUTABLE PARALLEL SAFE COST 2;
COMMENT ON FUNCTION minhash_add_step(internal, anycompatible, int)
	IS 'aggregate transition function';

CREATE AGGREGATE minhash_add_agg(value anycompatible, hashes int) (
	SFUNC = minhash_add_step, STYPE = internal, SSPACE = 512, FINALFUNC = minhash_final,
	COMBINEFUNC = minhash_add_combine, SERIALFUNC = sketch_serialize,
	DESERIALFUNC = sketch_deserialize, PARALLEL = SAFE);
COMMENT ON AGGREGATE minhash_add_agg(anycompatible, int) IS 'the minhash of a column';

CREATE FUNCTION minhash_union_step(state internal, sketch minhash) RETURNS internal
	AS 'MODULE_PATHNAME', 'sketch_sql_minhash_union_step' LANGUAGE c
	IMMUTABLE PARALLEL SAFE COST 20;
COMMENT ON FUNCTION minhash_union_step(internal, minhash) IS 'aggregate transition function';

CREATE FUNCTION minhash_union_combine(state internal, part internal) RETURNS internal
	AS 'MODULE_PATHNAME', 'sketch_sql_minhash_union_step' LANGUAGE c
	IMMUTABLE PARALLEL SAFE COST 100;
COMMENT ON FUNCTION minhash_union_combine(internal, internal) IS 'aggregate combine function';

CREATE AGGREGATE minhash_union_agg(sketch minhash) (
	SFUNC = minhash_union_step, STYPE = internal, SSPACE = 1024, FINALFUNC = minhash_final,
	COMBINEFUNC = minhash_union_combine, SERIALFUNC = sketch_serialize,
	DESERIALFUNC = sketch_deserialize, PARALLEL = SAFE);
COMMENT ON AGGREGATE minhash_union_agg(minhash) IS 'the merge of a column of sketches';

CREATE FUNCTION minhash_text(
	document text, size int DEFAULT 5, unit text DEFAULT 'word', hashes int DEFAULT 128
) RETURNS minhash
	AS 'MODULE_PATHNAME', 'sketch_sql_minhash_text' LANGUAGE c IMMUTABLE PARALLEL SAFE COST 500;
COMMENT ON FUNCTION minhash_text(text, int, text, int) IS 'the signature of a document';

-- Questions

CREATE FUNCTION minhash_info(
	sketch minhash, OUT hashes int, OUT kind text, OUT bytes int, OUT standard_error float8
)
	AS 'MODULE_PATHNAME', 'sketch_sql_minhash_info' LANGUAGE c
	IMMUTABLE STRICT PARALLEL SAFE COST 10;
COMMENT ON FUNCTION minhash_info(minhash) IS 'parameters, kind of keys, size and present error';

CREATE FUNCTION minhash_jaccard(a minhash, b minhash) RETURNS float8
	AS 'MODULE_PATHNAME', 'sketch_sql_minhash_jaccard' LANGUAGE c
	IMMUTABLE STRICT PARALLEL SAFE COST 5;
COMMENT ON FUNCTION minhash_jaccard(minhash, minhash) IS 'the estimated Jaccard similarity';

CREATE FUNCTION minhash_distance(a minhash, b minhash) RETURNS float8
	AS 'MODULE_PATHNAME', 'sketch_sql_minhash_distance' LANGUAGE c
	IMMUTABLE STRICT PARALLEL SAFE COST 5;
COMMENT ON FUNCTION minhash_distance(minhash, minhash)
	IS '1 minus the estimated Jaccard similarity';

CREATE OPERATOR <-> (LEFTARG = minhash, RIGHTARG = minhash, FUNCTION = minhash_distance,
	COMMUTATOR = <->);
COMMENT ON OPERATOR <-> (minhash, minhash) IS 'Jaccard distance';

CREATE FUNCTION minhash_containment(a minhash, b minhash) RETURNS float8
	AS 'MODULE_PATHNAME', 'sketch_sql_minhash_containment' LANGUAGE c
	IMMUTABLE STRICT PARALLEL SAFE COST 10;
COMMENT ON FUNCTION minhash_containment(minhash, minhash)
	IS 'the estimated share of a that is in b';

CREATE FUNCTION minhash_cardinality(sketch minhash) RETURNS float8
	AS 'MODULE_PATHNAME', 'sketch_sql_minhash_cardinality' LANGUAGE c
	IMMUTABLE STRICT PARALLEL SAFE COST 100;
COMMENT ON FUNCTION minhash_cardinality(minhash) IS 'the estimated number of distinct keys';

CREATE FUNCTION minhash_bands(sketch minhash, band_rows int) RETURNS bigint[]
	AS 'MODULE_PATHNAME', 'sketch_sql_minhash_bands' LANGUAGE c IMMUTABLE PARALLEL SAFE COST 20;
COMMENT ON FUNCTION minhash_bands(minhash, int) IS 'a key for each band, to join on';

CREATE FUNCTION lsh_probability(similarity float8, bands int, band_rows int) RETURNS float8
	AS 'MODULE_PATHNAME', 'sketch_sql_lsh_probability' LANGUAGE c
	IMMUTABLE STRICT PARALLEL SAFE COST 1;
COMMENT ON FUNCTION lsh_probability(float8, int, int) IS 'the chance that a pair shares a band';

-- Search

CREATE FUNCTION minhash_similar_support(request internal) RETURNS internal
	AS 'MODULE_PATHNAME', 'sketch_sql_minhash_similar_support' LANGUAGE c
	IMMUTABLE STRICT PARALLEL SAFE COST 1;
COMMENT ON FUNCTION minhash_similar_support(internal) IS 'planner support';

CREATE FUNCTION minhash_similar(a minhash, b minhash, threshold float8) RETURNS bool
	AS 'MODULE_PATHNAME', 'sketch_sql_minhash_similar' LANGUAGE c
	IMMUTABLE STRICT PARALLEL SAFE COST 100 SUPPORT minhash_similar_support;
COMMENT ON FUNCTION minhash_similar(minhash, minhash, float8)
	IS 'whether minhash_jaccard reaches a threshold';

CREATE TYPE minhash_query AS (sketch minhash, threshold float8);
COMMENT ON TYPE minhash_query IS 'what minhash_similar asks of an index';

CREATE FUNCTION minhash_matches(sketch minhash, query minhash_query) RETURNS bool
	AS 'MODULE_PATHNAME', 'sketch_sql_minhash_matches' LANGUAGE c
	IMMUTABLE STRICT PARALLEL SAFE COST 100;
COMMENT ON FUNCTION minhash_matches(minhash, minhash_query) IS 'implementation of @@ operator';

CREATE OPERATOR @@ (LEFTARG = minhash, RIGHTARG = minhash_query, FUNCTION = minhash_matches,
	RESTRICT = sketch_matches_selectivity, JOIN = sketch_matches_join_selectivity);
COMMENT ON OPERATOR @@ (minhash, minhash_query)
	IS 'minhash_similar, in the form that an index serves';

CREATE FUNCTION minhash_gin_extract_value(
	sketch minhash, count internal, nulls internal
) RETURNS internal
	AS 'MODULE_PATHNAME', 'sketch_sql_minhash_gin_extract_value' LANGUAGE c
	IMMUTABLE STRICT PARALLEL SAFE COST 1;
COMMENT ON FUNCTION minhash_gin_extract_value(minhash, internal, internal) IS 'GIN support';

CREATE FUNCTION minhash_gin_extract_query(
	query minhash, count internal, strategy int2, partial internal, extra internal,
	nulls internal, mode internal
) RETURNS internal
	AS 'MODULE_PATHNAME', 'sketch_sql_minhash_gin_extract_query' LANGUAGE c
	IMMUTABLE STRICT PARALLEL SAFE COST 1;
COMMENT ON FUNCTION minhash_gin_extract_query(minhash, internal, int2, internal, internal, internal, internal)
	IS 'GIN support';

CREATE FUNCTION minhash_gin_triconsistent(
	present internal, strategy int2, query minhash, count int, extra internal, keys internal,
	nulls internal
) RETURNS "char"
	AS 'MODULE_PATHNAME', 'sketch_sql_gin_triconsistent' LANGUAGE c
	IMMUTABLE STRICT PARALLEL SAFE COST 1;
COMMENT ON FUNCTION minhash_gin_triconsistent(internal, int2, minhash, int, internal, internal, internal)
	IS 'GIN support';

CREATE FUNCTION minhash_gin_options(options internal) RETURNS void
	AS 'MODULE_PATHNAME', 'sketch_sql_minhash_gin_options' LANGUAGE c
	IMMUTABLE PARALLEL SAFE COST 1;
COMMENT ON FUNCTION minhash_gin_options(internal) IS 'GIN support';

CREATE OPERATOR CLASS gin_minhash_ops DEFAULT FOR TYPE minhash USING gin AS
	OPERATOR 1 @@ (minhash, minhash_query),
	FUNCTION 1 btint8cmp(bigint, bigint),
	FUNCTION 2 minhash_gin_extract_value,
	FUNCTION 3 minhash_gin_extract_query,
	FUNCTION 5 sketch_gin_compare_partial,
	FUNCTION 6 minhash_gin_triconsistent,
	FUNCTION 7 minhash_gin_options,
	STORAGE bigint;
COMMENT ON OPERATOR CLASS gin_minhash_ops USING gin
	IS 'serves minhash_similar; options band_rows and key_bits';

CREATE FUNCTION minhash_cluster(sketch minhash, threshold float8) RETURNS bigint
	AS 'MODULE_PATHNAME', 'sketch_sql_minhash_cluster' LANGUAGE c
	IMMUTABLE PARALLEL SAFE COST 1000 WINDOW;
COMMENT ON FUNCTION minhash_cluster(minhash, float8)
	IS 'the row_number() of the first row that minhash_similar connects this one to';

CREATE FUNCTION minhash_threshold() RETURNS float8
	AS 'MODULE_PATHNAME', 'sketch_sql_minhash_threshold' LANGUAGE c
	STABLE STRICT PARALLEL SAFE COST 1;
COMMENT ON FUNCTION minhash_threshold() IS 'the setting sketch.similarity_threshold';

-- The planner inlines this, and so reaches the index.  The body is bound when it is created.
CREATE FUNCTION minhash_similar_op(a minhash, b minhash) RETURNS bool
	LANGUAGE sql STABLE STRICT PARALLEL SAFE COST 100
	RETURN minhash_similar(a, b, minhash_threshold());
COMMENT ON FUNCTION minhash_similar_op(minhash, minhash) IS 'implementation of % operator';

CREATE OPERATOR % (LEFTARG = minhash, RIGHTARG = minhash, FUNCTION = minhash_similar_op,
	COMMUTATOR = %);
COMMENT ON OPERATOR % (minhash, minhash) IS 'similar, at sketch.similarity_threshold';


--
-- simhash: fingerprints compared by Hamming distance
--

-- The type

CREATE TYPE simhash;

CREATE FUNCTION simhash_in(input cstring, type oid, typmod int) RETURNS simhash
	AS 'MODULE_PATHNAME', 'sketch_sql_simhash_in' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 1;
COMMENT ON FUNCTION simhash_in(cstring, oid, int) IS 'text input';

CREATE FUNCTION simhash_out(sketch simhash) RETURNS cstring
	AS 'MODULE_PATHNAME', 'sketch_sql_simhash_out' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 1;
COMMENT ON FUNCTION simhash_out(simhash) IS 'text output';

CREATE FUNCTION simhash_recv(input internal, type oid, typmod int) RETURNS simhash
	AS 'MODULE_PATHNAME', 'sketch_sql_simhash_recv' LANGUAGE c
	IMMUTABLE STRICT PARALLEL SAFE COST 1;
COMMENT ON FUNCTION simhash_recv(internal, oid, int) IS 'binary input';

CREATE FUNCTION simhash_send(sketch simhash) RETURNS bytea
	AS 'byteasend' LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE COST 1;
COMMENT ON FUNCTION simhash_send(simhash) IS 'binary output';

CREATE FUNCTION simhash_typmod_in(parameters cstring[]) RETURNS int
	AS 'MODULE_PATHNAME', 'sketch_sql_simhash_typmod_in' LANGUAGE c
	IMMUTABLE STRICT PARALLEL SAFE COST 1;
COMMENT ON FUNCTION simhash_typmod_in(cstring[]) IS 'type modifier input';

CREATE FUNCTION simhash_typmod_out(typmod int) RETURNS cstring
	AS 'MODULE_PATHNAME', 'sketch_sql_simhash_typmod_out' LANGUAGE c
	IMMUTABLE STRICT PARALLEL SAFE COST 1;
COMMENT ON FUNCTION simhash_typmod_out(int) IS 'type modifier output';

-- Kept in its row.
CREATE TYPE simhash (
	INPUT = simhash_in, OUTPUT = simhash_out, RECEIVE = simhash_recv, SEND = simhash_send,
	TYPMOD_IN = simhash_typmod_in, TYPMOD_OUT = simhash_typmod_out, STORAGE = main);
COMMENT ON TYPE simhash IS 'a fingerprint, compared by Hamming distance';

CREATE FUNCTION simhash_fit(sketch simhash, typmod int) RETURNS simhash
	AS 'MODULE_PATHNAME', 'sketch_sql_simhash_fit' LANGUAGE c
	IMMUTABLE STRICT PARALLEL SAFE COST 10;
COMMENT ON FUNCTION simhash_fit(simhash, int) IS 'apply a type modifier';

CREATE CAST (simhash AS simhash) WITH FUNCTION simhash_fit(simhash, int) AS IMPLICIT;

CREATE FUNCTION simhash_from_int(value int) RETURNS simhash
	AS 'MODULE_PATHNAME', 'sketch_sql_simhash_from_int' LANGUAGE c
	IMMUTABLE STRICT PARALLEL SAFE COST 1;
COMMENT ON FUNCTION simhash_from_int(int) IS 'cast from int';

CREATE FUNCTION simhash_to_int(sketch simhash) RETURNS int
	AS 'MODULE_PATHNAME', 'sketch_sql_simhash_to_int' LANGUAGE c
	IMMUTABLE STRICT PARALLEL SAFE COST 1;
COMMENT ON FUNCTION simhash_to_int(simhash) IS 'cast to int';

CREATE CAST (int AS simhash) WITH FUNCTION simhash_from_int(int) AS ASSIGNMENT;
CREATE CAST (simhash AS int) WITH FUNCTION simhash_to_int(simhash);

CREATE FUNCTION simhash_from_bigint(value bigint) RETURNS simhash
	AS 'MODULE_PATHNAME', 'sketch_sql_simhash_from_bigint' LANGUAGE c
	IMMUTABLE STRICT PARALLEL SAFE COST 1;
COMMENT ON FUNCTION simhash_from_bigint(bigint) IS 'cast from bigint';

CREATE FUNCTION simhash_to_bigint(sketch simhash) RETURNS bigint
	AS 'MODULE_PATHNAME', 'sketch_sql_simhash_to_bigint' LANGUAGE c
	IMMUTABLE STRICT PARALLEL SAFE COST 1;
COMMENT ON FUNCTION simhash_to_bigint(simhash) IS 'cast to bigint';

CREATE CAST (bigint AS simhash) WITH FUNCTION simhash_from_bigint(bigint) AS ASSIGNMENT;
CREATE CAST (simhash AS bigint) WITH FUNCTION simhash_to_bigint(simhash);

CREATE FUNCTION simhash_from_bit(value bit) RETURNS simhash
	AS 'MODULE_PATHNAME', 'sketch_sql_simhash_from_bits' LANGUAGE c
	IMMUTABLE STRICT PARALLEL SAFE COST 1;
COMMENT ON FUNCTION simhash_from_bit(bit) IS 'cast from bit';

CREATE FUNCTION simhash_to_bit(sketch simhash) RETURNS bit
	AS 'MODULE_PATHNAME', 'sketch_sql_simhash_to_bits' LANGUAGE c
	IMMUTABLE STRICT PARALLEL SAFE COST 1;
COMMENT ON FUNCTION simhash_to_bit(simhash) IS 'cast to bit';

CREATE CAST (bit AS simhash) WITH FUNCTION simhash_from_bit(bit) AS ASSIGNMENT;
CREATE CAST (simhash AS bit) WITH FUNCTION simhash_to_bit(simhash);

CREATE FUNCTION simhash_from_varbit(value varbit) RETURNS simhash
	AS 'MODULE_PATHNAME', 'sketch_sql_simhash_from_bits' LANGUAGE c
	IMMUTABLE STRICT PARALLEL SAFE COST 1;
COMMENT ON FUNCTION simhash_from_varbit(varbit) IS 'cast from varbit';

CREATE FUNCTION simhash_to_varbit(sketch simhash) RETURNS varbit
	AS 'MODULE_PATHNAME', 'sketch_sql_simhash_to_bits' LANGUAGE c
	IMMUTABLE STRICT PARALLEL SAFE COST 1;
COMMENT ON FUNCTION simhash_to_varbit(simhash) IS 'cast to varbit';

CREATE CAST (varbit AS simhash) WITH FUNCTION simhash_from_varbit(varbit) AS ASSIGNMENT;
CREATE CAST (simhash AS varbit) WITH FUNCTION simhash_to_varbit(simhash);

-- Comparison, by bytes

CREATE FUNCTION simhash_eq(a simhash, b simhash) RETURNS bool
	AS 'byteaeq' LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE COST 1;
COMMENT ON FUNCTION simhash_eq(simhash, simhash) IS 'implementation of = operator';

CREATE OPERATOR = (LEFTARG = simhash, RIGHTARG = simhash, FUNCTION = simhash_eq,
	COMMUTATOR = =, NEGATOR = <>, RESTRICT = eqsel, JOIN = eqjoinsel, HASHES, MERGES);
COMMENT ON OPERATOR = (simhash, simhash) IS 'equal, by bytes';

CREATE FUNCTION simhash_ne(a simhash, b simhash) RETURNS bool
	AS 'byteane' LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE COST 1;
COMMENT ON FUNCTION simhash_ne(simhash, simhash) IS 'implementation of <> operator';

CREATE OPERATOR <> (LEFTARG = simhash, RIGHTARG = simhash, FUNCTION = simhash_ne,
	COMMUTATOR = <>, NEGATOR = =, RESTRICT = neqsel, JOIN = neqjoinsel);
COMMENT ON OPERATOR <> (simhash, simhash) IS 'not equal, by bytes';

CREATE FUNCTION simhash_lt(a simhash, b simhash) RETURNS bool
	AS 'bytealt' LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE COST 1;
COMMENT ON FUNCTION simhash_lt(simhash, simhash) IS 'implementation of < operator';

CREATE OPERATOR < (LEFTARG = simhash, RIGHTARG = simhash, FUNCTION = simhash_lt,
	COMMUTATOR = >, NEGATOR = >=, RESTRICT = scalarltsel, JOIN = scalarltjoinsel);
COMMENT ON OPERATOR < (simhash, simhash) IS 'less than, by bytes';

CREATE FUNCTION simhash_le(a simhash, b simhash) RETURNS bool
	AS 'byteale' LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE COST 1;
COMMENT ON FUNCTION simhash_le(simhash, simhash) IS 'implementation of <= operator';

CREATE OPERATOR <= (LEFTARG = simhash, RIGHTARG = simhash, FUNCTION = simhash_le,
	COMMUTATOR = >=, NEGATOR = >, RESTRICT = scalarlesel, JOIN = scalarlejoinsel);
COMMENT ON OPERATOR <= (simhash, simhash) IS 'less than or equal, by bytes';

CREATE FUNCTION simhash_gt(a simhash, b simhash) RETURNS bool
	AS 'byteagt' LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE COST 1;
COMMENT ON FUNCTION simhash_gt(simhash, simhash) IS 'implementation of > operator';

CREATE OPERATOR > (LEFTARG = simhash, RIGHTARG = simhash, FUNCTION = simhash_gt,
	COMMUTATOR = <, NEGATOR = <=, RESTRICT = scalargtsel, JOIN = scalargtjoinsel);
COMMENT ON OPERATOR > (simhash, simhash) IS 'greater than, by bytes';

CREATE FUNCTION simhash_ge(a simhash, b simhash) RETURNS bool
	AS 'byteage' LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE COST 1;
COMMENT ON FUNCTION simhash_ge(simhash, simhash) IS 'implementation of >= operator';

CREATE OPERATOR >= (LEFTARG = simhash, RIGHTARG = simhash, FUNCTION = simhash_ge,
	COMMUTATOR = <=, NEGATOR = <, RESTRICT = scalargesel, JOIN = scalargejoinsel);
COMMENT ON OPERATOR >= (simhash, simhash) IS 'greater than or equal, by bytes';

CREATE FUNCTION simhash_cmp(a simhash, b simhash) RETURNS int
	AS 'byteacmp' LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE COST 1;
COMMENT ON FUNCTION simhash_cmp(simhash, simhash) IS 'B-tree support';

CREATE OPERATOR CLASS simhash_ops DEFAULT FOR TYPE simhash USING btree AS
	OPERATOR 1 <, OPERATOR 2 <=, OPERATOR 3 =, OPERATOR 4 >=, OPERATOR 5 >,
	FUNCTION 1 simhash_cmp(simhash, simhash);
COMMENT ON OPERATOR CLASS simhash_ops USING btree IS 'order by bytes';

CREATE FUNCTION simhash_hash(sketch simhash) RETURNS int
	AS 'hashvarlena' LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE COST 1;
COMMENT ON FUNCTION simhash_hash(simhash) IS 'hash index support';

CREATE FUNCTION simhash_hash_extended(sketch simhash, seed bigint) RETURNS bigint
	AS 'hashvarlenaextended' LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE COST 1;
COMMENT ON FUNCTION simhash_hash_extended(simhash, bigint) IS 'hash index support';

CREATE OPERATOR CLASS simhash_ops DEFAULT FOR TYPE simhash USING hash AS
	OPERATOR 1 =, FUNCTION 1 simhash_hash(simhash), FUNCTION 2 simhash_hash_extended(simhash, bigint);
COMMENT ON OPERATOR CLASS simhash_ops USING hash IS 'equality by bytes';

-- Building

CREATE FUNCTION simhash_add_combine(state internal, part internal) RETURNS internal
	AS 'MODULE_PATHNAME', 'sketch_sql_simhash_add_combine' LANGUAGE c
	IMMUTABLE PARALLEL SAFE COST 100;
COMMENT ON FUNCTION simhash_add_combine(internal, internal) IS 'aggregate combine function';

CREATE FUNCTION simhash_final(state internal) RETURNS simhash
	AS 'MODULE_PATHNAME', 'sketch_sql_simhash_final' LANGUAGE c IMMUTABLE PARALLEL SAFE COST 100;
COMMENT ON FUNCTION simhash_final(internal) IS 'aggregate final function';

CREATE FUNCTION simhash_add_step(state internal, value anycompatible) RETURNS internal
	AS 'MODULE_PATHNAME', 'sketch_sql_simhash_add_step' LANGUAGE c IMMUTABLE PARALLEL SAFE COST 2;
COMMENT ON FUNCTION simhash_add_step(internal, anycompatible) IS 'aggregate transition function';

CREATE AGGREGATE simhash_add_agg(value anycompatible) (
	SFUNC = simhash_add_step, STYPE = internal, SSPACE = 512, FINALFUNC = simhash_final,
	COMBINEFUNC = simhash_add_combine, SERIALFUNC = sketch_serialize,
	DESERIALFUNC = sketch_deserialize, PARALLEL = SAFE);
COMMENT ON AGGREGATE simhash_add_agg(anycompatible) IS 'the simhash of a column';

CREATE FUNCTION simhash_add_step(state internal, value anycompatible, bits int) RETURNS internal
	AS 'MODULE_PATHNAME', 'sketch_sql_simhash_add_step' LANGUAGE c IMMUTABLE PARALLEL SAFE COST 2;
COMMENT ON FUNCTION simhash_add_step(internal, anycompatible, int)
	IS 'aggregate transition function';

CREATE AGGREGATE simhash_add_agg(value anycompatible, bits int) (
	SFUNC = simhash_add_step, STYPE = internal, SSPACE = 512, FINALFUNC = simhash_final,
	COMBINEFUNC = simhash_add_combine, SERIALFUNC = sketch_serialize,
	DESERIALFUNC = sketch_deserialize, PARALLEL = SAFE);
COMMENT ON AGGREGATE simhash_add_agg(anycompatible, int) IS 'the simhash of a column';

CREATE FUNCTION simhash_sum_step(
	state internal, value anycompatible, weight float8
) RETURNS internal
	AS 'MODULE_PATHNAME', 'sketch_sql_simhash_sum_step' LANGUAGE c IMMUTABLE PARALLEL SAFE COST 10;
COMMENT ON FUNCTION simhash_sum_step(internal, anycompatible, float8)
	IS 'aggregate transition function';

CREATE AGGREGATE simhash_sum_agg(value anycompatible, weight float8) (
	SFUNC = simhash_sum_step, STYPE = internal, SSPACE = 1024, FINALFUNC = simhash_final,
	COMBINEFUNC = simhash_add_combine, SERIALFUNC = sketch_serialize,
	DESERIALFUNC = sketch_deserialize, PARALLEL = SAFE);
COMMENT ON AGGREGATE simhash_sum_agg(anycompatible, float8)
	IS 'the simhash of a column, each row weighted';

CREATE FUNCTION simhash_sum_step(
	state internal, value anycompatible, weight float8, bits int
) RETURNS internal
	AS 'MODULE_PATHNAME', 'sketch_sql_simhash_sum_step' LANGUAGE c IMMUTABLE PARALLEL SAFE COST 10;
COMMENT ON FUNCTION simhash_sum_step(internal, anycompatible, float8, int)
	IS 'aggregate transition function';

CREATE AGGREGATE simhash_sum_agg(value anycompatible, weight float8, bits int) (
	SFUNC = simhash_sum_step, STYPE = internal, SSPACE = 1024, FINALFUNC = simhash_final,
	COMBINEFUNC = simhash_add_combine, SERIALFUNC = sketch_serialize,
	DESERIALFUNC = sketch_deserialize, PARALLEL = SAFE);
COMMENT ON AGGREGATE simhash_sum_agg(anycompatible, float8, int)
	IS 'the simhash of a column, each row weighted';

CREATE FUNCTION simhash_text(
	document text, size int DEFAULT 5, unit text DEFAULT 'word', bits int DEFAULT 64
) RETURNS simhash
	AS 'MODULE_PATHNAME', 'sketch_sql_simhash_text' LANGUAGE c IMMUTABLE PARALLEL SAFE COST 500;
COMMENT ON FUNCTION simhash_text(text, int, text, int) IS 'the fingerprint of a document';

CREATE FUNCTION simhash_vector(vector float8[], bits int DEFAULT 64) RETURNS simhash
	AS 'MODULE_PATHNAME', 'sketch_sql_simhash_vector' LANGUAGE c IMMUTABLE PARALLEL SAFE COST 1000;
COMMENT ON FUNCTION simhash_vector(float8[], int) IS 'the fingerprint of the direction of a vector';

-- Questions

CREATE FUNCTION simhash_distance(a simhash, b simhash) RETURNS int
	AS 'MODULE_PATHNAME', 'sketch_sql_simhash_distance' LANGUAGE c
	IMMUTABLE STRICT PARALLEL SAFE COST 2;
COMMENT ON FUNCTION simhash_distance(simhash, simhash) IS 'the number of bits that differ';

CREATE OPERATOR <-> (LEFTARG = simhash, RIGHTARG = simhash, FUNCTION = simhash_distance,
	COMMUTATOR = <->);
COMMENT ON OPERATOR <-> (simhash, simhash) IS 'Hamming distance';

CREATE FUNCTION simhash_cosine(a simhash, b simhash) RETURNS float8
	AS 'MODULE_PATHNAME', 'sketch_sql_simhash_cosine' LANGUAGE c
	IMMUTABLE STRICT PARALLEL SAFE COST 5;
COMMENT ON FUNCTION simhash_cosine(simhash, simhash)
	IS 'the cosine that the Hamming distance implies';

-- Search

CREATE FUNCTION simhash_within_support(request internal) RETURNS internal
	AS 'MODULE_PATHNAME', 'sketch_sql_simhash_within_support' LANGUAGE c
	IMMUTABLE STRICT PARALLEL SAFE COST 1;
COMMENT ON FUNCTION simhash_within_support(internal) IS 'planner support';

CREATE FUNCTION simhash_within(a simhash, b simhash, distance int) RETURNS bool
	AS 'MODULE_PATHNAME', 'sketch_sql_simhash_within' LANGUAGE c
	IMMUTABLE STRICT PARALLEL SAFE COST 100 SUPPORT simhash_within_support;
COMMENT ON FUNCTION simhash_within(simhash, simhash, int)
	IS 'whether the Hamming distance is at most this';

CREATE TYPE simhash_query AS (sketch simhash, distance int);
COMMENT ON TYPE simhash_query IS 'what simhash_within asks of an index';

CREATE FUNCTION simhash_matches(sketch simhash, query simhash_query) RETURNS bool
	AS 'MODULE_PATHNAME', 'sketch_sql_simhash_matches' LANGUAGE c
	IMMUTABLE STRICT PARALLEL SAFE COST 100;
COMMENT ON FUNCTION simhash_matches(simhash, simhash_query) IS 'implementation of @@ operator';

CREATE OPERATOR @@ (LEFTARG = simhash, RIGHTARG = simhash_query, FUNCTION = simhash_matches,
	RESTRICT = sketch_matches_selectivity, JOIN = sketch_matches_join_selectivity);
COMMENT ON OPERATOR @@ (simhash, simhash_query)
	IS 'simhash_within, in the form that an index serves';

CREATE FUNCTION simhash_gin_extract_value(
	sketch simhash, count internal, nulls internal
) RETURNS internal
	AS 'MODULE_PATHNAME', 'sketch_sql_simhash_gin_extract_value' LANGUAGE c
	IMMUTABLE STRICT PARALLEL SAFE COST 1;
COMMENT ON FUNCTION simhash_gin_extract_value(simhash, internal, internal) IS 'GIN support';

CREATE FUNCTION simhash_gin_extract_query(
	query simhash, count internal, strategy int2, partial internal, extra internal,
	nulls internal, mode internal
) RETURNS internal
	AS 'MODULE_PATHNAME', 'sketch_sql_simhash_gin_extract_query' LANGUAGE c
	IMMUTABLE STRICT PARALLEL SAFE COST 1;
COMMENT ON FUNCTION simhash_gin_extract_query(simhash, internal, int2, internal, internal, internal, internal)
	IS 'GIN support';

CREATE FUNCTION simhash_gin_triconsistent(
	present internal, strategy int2, query simhash, count int, extra internal, keys internal,
	nulls internal
) RETURNS "char"
	AS 'MODULE_PATHNAME', 'sketch_sql_gin_triconsistent' LANGUAGE c
	IMMUTABLE STRICT PARALLEL SAFE COST 1;
COMMENT ON FUNCTION simhash_gin_triconsistent(internal, int2, simhash, int, internal, internal, internal)
	IS 'GIN support';

CREATE FUNCTION simhash_gin_options(options internal) RETURNS void
	AS 'MODULE_PATHNAME', 'sketch_sql_simhash_gin_options' LANGUAGE c
	IMMUTABLE PARALLEL SAFE COST 1;
COMMENT ON FUNCTION simhash_gin_options(internal) IS 'GIN support';

CREATE OPERATOR CLASS gin_simhash_ops DEFAULT FOR TYPE simhash USING gin AS
	OPERATOR 1 @@ (simhash, simhash_query),
	FUNCTION 1 btint8cmp(bigint, bigint),
	FUNCTION 2 simhash_gin_extract_value,
	FUNCTION 3 simhash_gin_extract_query,
	FUNCTION 5 sketch_gin_compare_partial,
	FUNCTION 6 simhash_gin_triconsistent,
	FUNCTION 7 simhash_gin_options,
	STORAGE bigint;
COMMENT ON OPERATOR CLASS gin_simhash_ops USING gin IS 'serves simhash_within; option block_bits';

CREATE FUNCTION simhash_cluster(sketch simhash, distance int) RETURNS bigint
	AS 'MODULE_PATHNAME', 'sketch_sql_simhash_cluster' LANGUAGE c
	IMMUTABLE PARALLEL SAFE COST 1000 WINDOW;
COMMENT ON FUNCTION simhash_cluster(simhash, int)
	IS 'the row_number() of the first row that simhash_within connects this one to';
