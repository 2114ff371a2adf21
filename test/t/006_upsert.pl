# Clients that merge into one row at once lose nothing.

use strict;
use warnings;

use Sample qw(load_sample test_rollup $add_events);
use SketchTest qw(start_node);
use Test::More;

my $node = start_node('main');

load_sample($node);
$node->pgbench(
	'--no-vacuum --client=16 --transactions=25 --protocol=prepared',
	0, [qr{processed: 400/400}], [qr/^$/],
	'16 clients upsert one row', { upsert => $add_events });

is( $node->safe_psql(
		'postgres', 'SELECT cms_total(views), topk_total(pages) FROM rollup WHERE day = 9'),
	'8000|8000',
	'each event is counted once');
test_rollup($node, 'afterwards');

done_testing();
