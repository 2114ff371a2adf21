# Two connections that each look for a near-copy and then insert one both get in, unless they do
# as docs/indexes.md says.

use strict;
use warnings;

use SketchTest qw(start_node wait_for_blocked_backend);
use Test::More;

my $node = start_node('main', conf => 'enable_seqscan = off');
my ($alice, $bob) = map { $node->background_psql('postgres', on_error_stop => 0) } 1 .. 2;
my $lock = q{SELECT pg_advisory_xact_lock('pages'::regclass::oid::bigint);};

# The texts share 19 of their 20 words.
sub insert_if_new
{
	my ($ending) = @_;

	return qq{
		INSERT INTO pages SELECT sig FROM minhash_text('a b c d e f g h i j k l m n o p q r s $ending', 1) AS sig
		WHERE NOT EXISTS (SELECT FROM pages WHERE minhash_similar(pages.sig, sig.sig, 0.8));};
}

sub take_pages
{
	return $node->safe_psql('postgres',
		'WITH taken AS (DELETE FROM pages RETURNING 1) SELECT count(*) FROM taken');
}

# Both look before either commits. Returns the errors of the second.
sub race
{
	my ($isolation) = @_;

	$alice->query_safe("BEGIN ISOLATION LEVEL $isolation;" . insert_if_new('y'));
	$bob->query("BEGIN ISOLATION LEVEL $isolation;" . insert_if_new('z'));
	$alice->query_safe('COMMIT');
	$bob->query('COMMIT');

	my $errors = $bob->{stderr};
	$bob->{stderr} = '';
	return $errors;
}

for my $method ('sketch (sig)', 'gin (sig)', 'gin (sig) WITH (fastupdate = off)')
{
	$node->safe_psql(
		'postgres', qq{
		SET client_min_messages = warning;
		DROP TABLE IF EXISTS pages;
		CREATE TABLE pages (sig minhash(128));
		CREATE INDEX ON pages USING $method});
	$_->query_safe('SET sketch.enable_similarity_join = off') for $alice, $bob;
	like($alice->query_safe('EXPLAIN' . insert_if_new('y')), qr/pages_sig_idx/, "$method serves the check");

	race('REPEATABLE READ');
	is(take_pages(), 2, "$method: below SERIALIZABLE, both copies get in");

	like(race('SERIALIZABLE'), qr/could not serialize access/, "$method: SERIALIZABLE stops the second");
	$bob->query_safe(insert_if_new('z'));
	is(take_pages(), 1, "$method: and its retry finds the first");

	$alice->query_safe("BEGIN; $lock" . insert_if_new('y'));
	$bob->query_until(qr/started/, "\\echo started\nBEGIN; $lock" . insert_if_new('z') . "COMMIT;\n");
	wait_for_blocked_backend($node) or die 'the second connection does not wait';
	$alice->query_safe('COMMIT');
	$bob->query_safe('SELECT 1');
	is(take_pages(), 1, "$method: with a lock, the second waits and finds the first");
}
$_->quit for $alice, $bob;

done_testing();
