-- Spreads the coordinator's tables over the workers. Variable: shards (how many in all).

SELECT create_distributed_table('events', 'site', shard_count => :shards);
SELECT create_distributed_table('documents', 'id', shard_count => :shards);
