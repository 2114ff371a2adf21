# The steps of docs/from-postgresql-hll.md, beside the real postgresql-hll.

use strict;
use warnings;

use PostgreSQL::Test::Utils;
use SketchTest qw(start_node error_of skip_all_without_extension);
use Test::More;

skip_all_without_extension('hll');

my $node = start_node('main');
my ($before, $add_column, $backfill, $compare, $switch) =
  slurp_file('docs/from-postgresql-hll.md') =~ /^```sql.*?\n(.*?)^```/msg;
my $true_users = 5003;

sub value_of
{
	my ($sql) = @_;
	return $node->safe_psql('postgres', $sql);
}

value_of("DROP EXTENSION sketch; $before");
my $old_count = 'SELECT hll_cardinality(hll_union_agg(users)) FROM daily';
my $old = value_of($old_count);

value_of($add_column);
is(value_of($compare), "$old|0|10", 'the old count is unchanged, and ten days are missing');

value_of($backfill);
my $compared = value_of($compare);
my (undef, $new, $missing) = split /\|/, $compared;
is($missing, 0, 'the backfill leaves no day missing');
cmp_ok(abs($new / $true_users - 1), '<', 0.03, 'the new count is within three standard errors');

value_of($backfill);
is(value_of($compare), $compared, 'a second backfill changes nothing');

# A library's own symbols resolve to those of one that was loaded before it.
for my $order ([ 'hll', 'sketch' ], [ 'sketch', 'hll' ])
{
	is( value_of(
			"LOAD '$order->[0]'; LOAD '$order->[1]';
			 SELECT hll_cardinality(hll_union(theirs::text::hll, hll_empty())),
			        sketch.hll_cardinality(sketch.hll_union(ours::text::sketch.hll, sketch.hll_empty()))
			 FROM (SELECT hll_add_agg(hll_hash_bigint(user_id)) AS theirs,
			              sketch.hll_add_agg(user_id) AS ours
			       FROM events) AS built"),
		"$old|$new",
		"both work in a backend that loads $order->[0] first");
}

like(error_of($node, 'SELECT users::text::sketch.hll FROM daily'),
	qr/postgresql-hll/, "postgresql-hll's bytes are refused, by name");
isnt(error_of($node, 'SELECT sketch.hll_add(new_users, users) FROM daily'),
	'', "postgresql-hll's sketch is not taken for a key");
like(error_of($node, 'SELECT sketch.hll_add_agg(hll_hash_bigint(user_id)) FROM events'),
	qr/hll_hashval/, 'nor is its hash');

is(value_of($switch), $new, 'after the switch, the old query gives the new count');
is( value_of('SELECT hll_union_agg(users) = (SELECT hll_add_agg(user_id) FROM events) FROM daily'),
	't', 'the rebuilt rollup equals the direct build');

done_testing();
