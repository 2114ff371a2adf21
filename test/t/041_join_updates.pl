# A statement that waits for a row, and finds it changed, tests that row's pair again. It must end
# the same with a Similarity Join as with the server's own join.

use strict;
use warnings;

use SketchTest qw(start_node wait_for_blocked_backend);
use Test::More;

my $node = start_node('main');
my ($writer, $joiner) = map { $node->background_psql('postgres') } 1 .. 2;

# Page n matches the banned signature n. The writer makes page 1 match nothing, page 2 match
# another one, and page 4 match for the first time; it leaves the signature of page 3 as it is.
$node->safe_psql(
	'postgres', q{
	CREATE TABLE banned AS
	SELECT id, minhash_add(NULL, id) AS sig FROM generate_series(1, 200) AS id WHERE id <> 4;
	CREATE TABLE pages (id int, sig minhash, match int);
	ANALYZE banned});
my $load = q{
	TRUNCATE pages;
	INSERT INTO pages SELECT id, minhash_add(NULL, id) FROM generate_series(1, 200) AS id;
	ANALYZE pages};
my $change = 'UPDATE pages SET sig = minhash_add(NULL, (ARRAY[-1, 9, 3, 9])[id]) WHERE id <= 4';

# Each statement, and the pages up to 5 that it returns.
my @statements = (
	[ 'UPDATE pages p SET match = b.id FROM banned b WHERE p.sig % b.sig RETURNING p.id', '3,5' ],
	[ 'DELETE FROM pages p WHERE EXISTS (SELECT FROM banned b WHERE p.sig % b.sig) RETURNING id', '3,5' ],
	[ 'SELECT p.id FROM pages p JOIN banned b ON p.sig % b.sig FOR UPDATE OF p', '3,5' ],
	[ 'SELECT p.id FROM pages p LEFT JOIN banned b ON p.sig % b.sig FOR UPDATE OF p', '1,2,3,4,5' ]);

for my $case (@statements)
{
	my ($statement, $expected) = @$case;

	for my $enabled ('off', 'on')
	{
		$node->safe_psql('postgres', $load);
		$joiner->query_safe("SET sketch.enable_similarity_join = $enabled");
		like($joiner->query_safe("EXPLAIN $statement"), qr/Similarity Join/, "it is planned: $statement")
		  if $enabled eq 'on';

		$writer->query_safe("BEGIN; $change");
		$joiner->query_until(
			qr/started/, qq{\\echo started
			WITH result AS ($statement)
			SELECT string_agg(id::text, ',' ORDER BY id) AS ids FROM result WHERE id <= 5 \\gset\n});
		wait_for_blocked_backend($node) or die 'the statement does not wait';
		$writer->query_safe('COMMIT');
		is($joiner->query_safe("SELECT :'ids'"), $expected, "with the join $enabled: $statement");
	}
}
$_->quit for $writer, $joiner;

done_testing();
