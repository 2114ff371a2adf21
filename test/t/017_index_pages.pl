# An index outlives the release that built it, so its pages must stay as docs/formats.md says.
# This reads them from that description alone.

use strict;
use warnings;

use PostgreSQL::Test::Utils;
use SketchTest qw(start_node);
use Test::More;

my $page_bytes = 8192;
my $header_bytes = 24;

my $node = start_node('main');

# Returns the planes of a row, each as a list of words.
sub planes_of
{
	my ($pages, $row, $size, $depth) = @_;
	my $width = int(($size + 63) / 64);
	my $capacity = int(8152 / (48 + 64 * $width * $depth)) * 8;
	my $start = int((40 + 6 * $capacity + 63) / 64) * 64;
	my @planes;

	for my $plane (0 .. @$pages * $depth - 1)
	{
		for my $word (0 .. $width - 1)
		{
			my $place = ((int($row / 8) * $width + $word) * $depth + $plane % $depth) * 8 + $row % 8;
			$planes[$plane][$word] = unpack 'Q', substr $pages->[ $plane / $depth ], $start + 8 * $place;
		}
	}
	return @planes;
}

sub simhash_body
{
	my (undef, $plane) = @_;
	return pack 'Q<*', @$plane;
}

sub minhash_body
{
	my ($size, @planes) = @_;
	my @codes = (0) x $size;

	for my $slot (0 .. $size - 1)
	{
		my $bit = 16 * ($slot % 4) + int($slot % 64 / 4);
		$codes[$slot] |= ($planes[$_][ $slot / 64 ] >> $bit & 1) << $_ for 0 .. $#planes;
	}
	return pack 'v*', @codes;
}

# Returns a line for each row of these pages: its TID, and the body of its signature in hex.
sub rows_of
{
	my ($type, @pages) = @_;
	my @lines;

	while (my @segment = splice @pages, 0, $type->{tiers})
	{
		my (undef, $size, $rows, undef, @tids) = unpack "x$header_bytes L L S (a6)*", $segment[0];

		for my $row (0 .. $rows - 1)
		{
			my ($high, $low, $offset) = unpack 'S3', $tids[$row];
			my $body = $type->{body}->($size, planes_of(\@segment, $row, $size, $type->{depth}));
			push @lines, sprintf '(%d,%d) %s', $high << 16 | $low, $offset, unpack 'H*', $body;
		}
	}
	return @lines;
}

my @types = (
	{
		name => 'minhash',
		signature => 'minhash_add(minhash_empty(100 + 28 * (i % 2)), i)',
		digits => 'substr(s::text, 23)',
		tiers => 4,
		depth => 4,
		body => \&minhash_body
	},
	{
		name => 'simhash',
		signature => 'simhash_text(i::text, bits => 64 + 64 * (i % 2))',
		digits => 's::text',
		tiers => 1,
		depth => 1,
		body => \&simhash_body
	});

for my $type (@types)
{
	my $table = "$type->{name}es";
	my $path = $node->safe_psql(
		'postgres', qq{
		CREATE TABLE $table AS SELECT $type->{signature} AS s FROM generate_series(1, 1200) i;
		CREATE INDEX ${table}_index ON $table USING sketch (s);
		CHECKPOINT;
		SELECT pg_relation_filepath('${table}_index')});
	my ($metapage, @pages) = unpack "(a$page_bytes)*", slurp_file($node->data_dir . "/$path");
	my @rows = split /\n/, $node->safe_psql('postgres', "SELECT ctid || ' ' || $type->{digits} FROM $table");

	is_deeply([ unpack "x$header_bytes L L", $metapage ],
		[ 0x534B4958, 1 ], "$type->{name}: the magic number and the version");
	is_deeply([ sort(rows_of($type, @pages)) ], [ sort @rows ], "$type->{name}: the pages hold every row");
}

done_testing();
