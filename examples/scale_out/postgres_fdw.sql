-- Makes the tables on one shard server partitions of tables on the coordinator.
-- Variables: host, port, number (from 0) and shards (how many in all).

\set shard shard :number

-- Without "extensions", the coordinator would fetch every row and sketch it itself.
-- It reads through cursors, whose plans would favour a fast first row over an index.
CREATE SERVER :shard FOREIGN DATA WRAPPER postgres_fdw OPTIONS (
    host :'host', port :'port', dbname :'DBNAME',
    extensions 'sketch', async_capable 'true', batch_size '1000',
    options '-c cursor_tuple_fraction=1');
CREATE USER MAPPING FOR CURRENT_USER SERVER :shard;

CREATE SCHEMA :shard;
IMPORT FOREIGN SCHEMA public LIMIT TO (events, documents) FROM SERVER :shard INTO :shard;

CREATE TABLE IF NOT EXISTS events (LIKE :shard.events) PARTITION BY HASH (site);
CREATE TABLE IF NOT EXISTS documents (LIKE :shard.documents) PARTITION BY HASH (id);

ALTER TABLE events ATTACH PARTITION :shard.events
    FOR VALUES WITH (MODULUS :shards, REMAINDER :number);
ALTER TABLE documents ATTACH PARTITION :shard.documents
    FOR VALUES WITH (MODULUS :shards, REMAINDER :number);

ALTER DATABASE :"DBNAME" SET enable_partitionwise_aggregate = on;
