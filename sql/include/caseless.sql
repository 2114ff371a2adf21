\set ECHO none
-- A type like citext: it passes for text, but is a type of its own.
CREATE TYPE caseless;
CREATE FUNCTION caseless_in(cstring) RETURNS caseless
	AS 'textin' LANGUAGE internal IMMUTABLE STRICT;
CREATE FUNCTION caseless_out(caseless) RETURNS cstring
	AS 'textout' LANGUAGE internal IMMUTABLE STRICT;
CREATE TYPE caseless (INPUT = caseless_in, OUTPUT = caseless_out, LIKE = text, CATEGORY = 'S',
	COLLATABLE = true);
CREATE CAST (caseless AS text) WITHOUT FUNCTION AS IMPLICIT;
\set ECHO all
