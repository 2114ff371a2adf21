# The refresh of docs/dashboard.md counts each event once, whoever else is writing, and pg_cron
# runs it with the page's own settings and SQL. That waits for the clock's next minute.

use strict;
use warnings;

use IPC::Run qw(start);
use PostgreSQL::Test::Utils;
use SketchTest qw(start_node wait_for_blocked_backend has_extension);
use Test::More;

my $page = slurp_file('docs/dashboard.md');
my $has_cron = has_extension('pg_cron');

sub blocks
{
	my ($fence) = @_;

	return $page =~ /^```\Q$fence\E\n(.*?)^```$/gms;
}

my $node = start_node('dashboard',
	conf => join('', "jit = off\nmax_prepared_transactions = 1\n", $has_cron ? blocks('ini') : ()));

sub sql { return $node->safe_psql('app', shift) }

sub insert_events
{
	my ($count) = @_;

	return "INSERT INTO events SELECT '2025-05-01', -i, '/', 'view', 1 FROM generate_series(1, $count) i;";
}

my $missing = 'SELECT (SELECT count(*) FROM events) - sum(events) FROM hourly';

$node->safe_psql('postgres', 'CREATE DATABASE app');
sql(join '', 'CREATE EXTENSION sketch;', blocks('sql'));

# A prepared transaction stands for a writer that is slow to commit.
sql('BEGIN;' . insert_events(3) . "PREPARE TRANSACTION 'writer'");
sql(insert_events(20) . 'CALL refresh_hourly()');
sql("COMMIT PREPARED 'writer'");
is(sql($missing), 3, 'a refresh leaves the events of a writer that commits after it');
sql('CALL refresh_hourly()');
is(sql($missing), 0, 'and the next one takes them');

sql(insert_events(5) . 'BEGIN; CALL refresh_hourly(); ROLLBACK');
is(sql($missing), 5, 'a refresh that fails changes nothing');

sql("BEGIN; CALL refresh_hourly(); PREPARE TRANSACTION 'refresh'");
my $rival = start([ 'psql', '-Xq', '-c', 'CALL refresh_hourly()', $node->connstr('app') ]);
ok(wait_for_blocked_backend($node), 'a second refresh waits for the first');
sql("COMMIT PREPARED 'refresh'");
ok($rival->finish, 'then succeeds');
is(sql($missing), 0, 'and counts nothing twice');

SKIP:
{
	skip 'pg_cron is not installed', 3 unless $has_cron;

	my ($schedule, $status) = blocks('sql title="with pg_cron"');

	# pg_cron's launcher found no database when the server started.
	$node->restart;
	sql(insert_events(7) . $schedule);
	ok( $node->poll_query_until(
			'app', q{
			SELECT count(*) > 0 FROM cron.job_run_details
			WHERE command LIKE 'CALL%' AND status IN ('succeeded', 'failed')}),
		'pg_cron runs the job');
	like(sql($status), qr/^succeeded\|.*\|0$/m, 'which succeeds, and leaves no event waiting');
	is(sql(sql("SELECT command FROM cron.job WHERE jobname = 'trim the log'") . "; $missing"),
		0, 'the rollup has every event, and the nightly job is valid');
}

done_testing();
