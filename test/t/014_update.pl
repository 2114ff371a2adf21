# A database made by release 1.0 works under this library before ALTER EXTENSION UPDATE, after it,
# and when its dump is restored.

use strict;
use warnings;

use Digest::SHA qw(sha256_hex);
use PostgreSQL::Test::Utils;
use Sample qw(answers test_gin_indexes test_indexes test_rollup $add_events);
use SketchTest qw(start_node extension_file);
use Test::More;

is( sha256_hex(slurp_file(extension_file('sketch--1.0.sql'))),
	'32ba7c556d53560a31f32cfb393194aa82cc6cf48768df973d38160a4b17dcf7',
	'sketch--1.0.sql is as it was released');

my $node = start_node('main');
my $dump = PostgreSQL::Test::Utils::tempdir . '/dump';

# The owner is no superuser, and keeps the extension in a schema of its own.
$node->safe_psql(
	'postgres', q{
	CREATE ROLE analyst;
	CREATE DATABASE old OWNER analyst;
	CREATE DATABASE restored;
	ALTER ROLE ALL SET search_path = public, "Odd name"});
$node->safe_psql(
	'old', q{
	SET ROLE analyst;
	CREATE SCHEMA "Odd name";
	CREATE EXTENSION sketch VERSION '1.0' SCHEMA "Odd name";
	CREATE SEQUENCE visitors;
	\i test/lib/sample.sql});

# Returns a line for each object of the extension: what callers rely on, and then what may be tuned.
sub objects
{
	my ($database) = @_;

	return split /\n/, $node->safe_psql(
		$database, q{
		SELECT concat_ws(' ', pg_describe_object(classid, objid, 0),
		                 pg_get_function_arguments(p.oid), pg_get_function_result(p.oid), provolatile,
		                 (SELECT array_agg((attname, atttypid::regtype) ORDER BY attnum)
		                  FROM pg_attribute WHERE attrelid = t.typrelid)),
		       concat_ws(' ', prosrc, procost, prorows, prosupport, proisstrict, proparallel, a)
		FROM pg_depend
		LEFT JOIN pg_proc p ON (p.tableoid, p.oid) = (classid, objid)
		LEFT JOIN pg_type t ON (t.tableoid, t.oid) = (classid, objid)
		LEFT JOIN LATERAL (SELECT aggtransfn, aggfinalfn, aggcombinefn, aggmtransfn, aggminvtransfn,
		                          aggmfinalfn, aggtransspace
		                   FROM pg_aggregate WHERE aggfnoid = p.oid) AS a ON true
		WHERE deptype = 'e' AND refobjid = (SELECT oid FROM pg_extension WHERE extname = 'sketch')
		ORDER BY 1});
}

sub interfaces { my (@objects) = @_; return map { s/\|[^|]*$//r } @objects }

my $answers = answers($node, 'old');
my @released = interfaces(objects('old'));

sub test_database
{
	my ($when, $database) = @_;

	# The library of release 1.0 gave this digest.
	is( $node->safe_psql(
			$database,
			q{SELECT md5((SELECT string_agg(rollup::text, '' ORDER BY day) FROM rollup)
			             || (SELECT string_agg(documents::text, '' ORDER BY id) FROM documents))}),
		'b7494742e13db93a5c7c5c61ee2e239f',
		"$when, the stored values and generated columns are those of release 1.0");
	is(answers($node, $database), $answers, "$when, they give the same answers");
	test_rollup($node, $when, $database);
	test_gin_indexes($node, $when, $database);

	is( $node->safe_psql(
			$database, qq{
			BEGIN;
			$add_events
			TABLE days_unlike_their_events;
			INSERT INTO documents VALUES (1000, document(10));
			REFRESH MATERIALIZED VIEW clusters;
			SELECT count(*) FROM clusters WHERE cluster = (SELECT cluster FROM clusters WHERE id = 10);
			ROLLBACK}),
		3,
		"$when, new events merge into the rollup and a new copy joins its cluster");
	is( $node->safe_psql(
			$database, q{
			SELECT bool_and(moving = direct)
			FROM (SELECT hll_union_agg(visitors) OVER (ORDER BY day RANGE 1 PRECEDING) AS moving,
			             (SELECT hll_union_agg(visitors) FROM rollup
			              WHERE day IN (r.day - 1, r.day)) AS direct
			      FROM rollup r WHERE day >= 0) AS windows}),
		't',
		"$when, a moving union equals a plain one");
	return;
}

test_database('before the update', 'old');
is( $node->safe_psql(
		'old', q{
		LOAD 'sketch';
		SET sketch.approximate = on;
		SELECT count(DISTINCT visitor) BETWEEN 29000 AND 31000,
		       percentile_disc(0.5) WITHIN GROUP (ORDER BY visitor)
		FROM events}),
	't|15000',
	'the approximate mode does without the aggregates that 1.0 lacks');

$node->command_ok([ 'pg_dump', '--format=custom', "--file=$dump", 'old' ], 'a dump of 1.0');
$node->command_ok([ 'pg_restore', '--exit-on-error', '--dbname=restored', $dump ], 'is restored');
test_database('from the dump', 'restored');

$node->safe_psql('old', q{SET ROLE analyst; SET search_path = ''; ALTER EXTENSION sketch UPDATE});
is($node->safe_psql($_, q{SELECT extversion FROM pg_extension WHERE extname = 'sketch'}),
	'1.1', "the $_ database is at 1.1")
  for qw(old restored);
test_database('after the update', 'old');

$node->safe_psql('old', "SET ROLE analyst;\n\\i test/lib/sample_1_1.sql\n$add_events");
test_rollup($node, 'with the new types in use', 'old');
test_indexes($node, 'with the new indexes', 'old');

my @updated = objects('old');
my %is_kept = map { $_ => 1 } interfaces(@updated);

is_deeply([ grep { !$is_kept{$_} } @released ],
	[], 'every released object keeps its arguments, defaults, result and volatility');
is_deeply(\@updated, [ objects('restored') ], 'the update leaves the objects that CREATE EXTENSION makes');

done_testing();
