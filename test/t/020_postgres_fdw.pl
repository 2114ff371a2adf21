# A coordinator and three shard servers, joined by postgres_fdw.

use strict;
use warnings;

use PostgreSQL::Test::Utils;
use ScaleOut;
use Test::More;

my $servers = ScaleOut->new('postgres_fdw');

# Whether the three shards are asked at once, and each for exactly this.
sub shards_run
{
	my ($plan, $query) = @_;
	my $asynchronous = () = $plan =~ /Async Foreign Scan/g;
	my $asked = () = $plan =~ /Remote SQL: $query$/mg;

	note $plan;
	return $asynchronous == 3 && $asked == 3;
}

$servers->test_merges(
	sub {
		my ($plan, $aggregate) = @_;
		return shards_run($plan,
			qr/SELECT public\.$aggregate\(.*\), site FROM public\.events GROUP BY 2/);
	});
$servers->test_topk_over_capacity;
$servers->test_near_duplicates;
$servers->test_example_queries;

my $by_shard = 'SELECT hll_union_agg(part) FROM ('
  . join(' UNION ALL ', map { "SELECT hll_add_agg(user_id) AS part FROM shard$_.events" } 0 .. 2)
  . ') AS parts';
ok( shards_run(
		$servers->explain_sharded($by_shard),
		qr/SELECT public\.hll_add_agg\(user_id\) FROM public\.events/),
	'UNION ALL over the foreign tables moves one sketch a shard');
ok($servers->sharded($by_shard) eq $servers->single('SELECT hll_add_agg(user_id) FROM events'),
	'those merge to the bytes of a single server');

for my $change ('SET enable_partitionwise_aggregate = off',
	'BEGIN; ALTER SERVER shard0 OPTIONS (DROP extensions)')
{
	my $query = ScaleOut::merged_by_site('hll', 'hll_add_agg(user_id)');
	like($servers->sharded("$change; EXPLAIN (VERBOSE) $query"),
		qr/Remote SQL: SELECT site, user_id FROM/, "rows move after $change");
}

$servers->test_shard_down(qr/could not connect to server "shard2"/);

command_like([ 'env', 'EVENTS=1000', 'DOCUMENTS=120', 'examples/scale_out/run' ],
	qr/\{96,97,98,99,100,101,102,103,104,105,106,107\}/, 'the example runs to its end');

done_testing();
