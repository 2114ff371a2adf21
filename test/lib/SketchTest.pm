# What the TAP tests share: servers that have the extension, and ways to ask them things.

package SketchTest;

use strict;
use warnings;

use Exporter 'import';
use PostgreSQL::Test::Cluster;
use PostgreSQL::Test::Utils;
use Test::More;

our @EXPORT_OK = qw(start_node start_standby error_of wait_for_blocked_backend
  extension_file has_extension skip_all_without_extension @mergeable_types);

# The one list of types for these tests.
our @mergeable_types = qw(hll cms bloom minhash topk theta quantile);

# Returns a running server with the extension in its database "postgres". `conf` holds lines for
# postgresql.conf; other options go to PostgreSQL::Test::Cluster's init.
sub start_node
{
	my ($name, %options) = @_;
	my $conf = delete $options{conf} // '';
	my $node = PostgreSQL::Test::Cluster->new($name);

	$node->init(extra => [ '--encoding=UTF8', '--no-locale' ], %options);
	$node->append_conf('postgresql.conf', $conf);
	$node->start;
	$node->safe_psql('postgres', 'CREATE EXTENSION sketch');
	return $node;
}

# Returns a running standby of a server that was started with `allows_streaming`.
sub start_standby
{
	my ($primary) = @_;
	my $standby = PostgreSQL::Test::Cluster->new('standby');

	$primary->backup('base');
	$standby->init_from_backup($primary, 'base', has_streaming => 1);
	$standby->start;
	return $standby;
}

# Returns the message of the error that $sql raises, or '' if it succeeds.
sub error_of
{
	my ($node, $sql) = @_;
	my ($status, undef, $stderr) = $node->psql('postgres', $sql);

	return $status == 0 ? '' : $stderr;
}

# Returns true once one backend waits for a lock, or false if that takes too long.
sub wait_for_blocked_backend
{
	my ($node) = @_;
	return $node->poll_query_until('postgres', 'SELECT count(*) = 1 FROM pg_locks WHERE NOT granted');
}

# Returns the path of an installed script or control file.
sub extension_file
{
	my ($name) = @_;
	my ($sharedir) = run_command([ 'pg_config', '--sharedir' ]);

	return "$sharedir/extension/$name";
}

sub has_extension
{
	my ($name) = @_;
	return -f extension_file("$name.control");
}

sub skip_all_without_extension
{
	my ($name) = @_;

	plan skip_all => "the extension $name is not installed" unless has_extension($name);
	return;
}

1;
