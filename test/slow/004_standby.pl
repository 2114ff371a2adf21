# A streaming standby answers as its primary does, and can take over.

use strict;
use warnings;

use Sample qw(load_sample answers test_indexes test_rollup $add_events);
use SketchTest qw(start_node start_standby);
use Test::More;

my $primary = start_node('primary', allows_streaming => 1);
my $standby = start_standby($primary);

sub test_standby
{
	my ($when) = @_;

	$primary->wait_for_catchup($standby);
	is(answers($standby), answers($primary), "$when, the standby has the same bytes and answers");
	test_rollup($standby, $when);
	test_indexes($standby, $when);
	return;
}

load_sample($primary);
test_standby('after the load');

$primary->safe_psql(
	'postgres', $add_events x 10 . q{
	DELETE FROM documents WHERE id % 7 = 3;
	VACUUM documents;
	UPDATE documents SET body = document(id + 100) WHERE id < 50});
test_standby('after changes and a vacuum');

$standby->promote;
$standby->safe_psql('postgres',
	$add_events . 'INSERT INTO documents SELECT id + 1000, body FROM documents WHERE id < 50');
test_rollup($standby, 'after promotion');
test_indexes($standby, 'after promotion');

done_testing();
