-- Values that version 1.0 stored.  Every later version must read, rebuild and merge them,
-- so these literals never change.
\i sql/include/setup.sql

-- A filter of one key ends with that key's whole hash.
CREATE TABLE keys (key text, stored bloom);
COPY keys FROM STDIN (FORMAT csv, DELIMITER '|', QUOTE '`');
42|\x42010100000076362a000001000000c827df38c8f8a6d5
-1.50|\x42010100000076362a00000100000025cacb7ac4aa6035
1e20|\x42010100000076362a0000010000004b03ebbb2a6a1bf5
numeric 'NaN'|\x42010100000076362a0000010000002093e2f0eb659f13
float8 '0.5'|\x42010200000076362a00000100000031de727c7ac7a95d
text 'città'|\x42010300000076362a000001000000b49779879d0368c6
bytea '\x00ff'|\x42010400000076362a000001000000f38b6c343a049ba9
uuid 'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11'|\x42010500000076362a00000100000067376d2c4869df55
true|\x42010600000076362a000001000000ebce86ebd2f92ee1
date '1999-02-03'|\x42010700000076362a000001000000eea9d031e2872efa
time '04:05:06.7'|\x42010800000076362a0000010000006ea64c3df8dfb054
timestamp '2024-02-03 04:05:06'|\x42010900000076362a000001000000c15f353fa7843584
timestamptz '2024-02-03 04:05:06+02'|\x42010a00000076362a00000100000081387d462cc01063
interval '1 mon -1 hour'|\x42010b00000076362a000001000000c0a6e77ed98aae4c
inet '10.1.2.3/8'|\x42010c00000076362a0000010000004ab642de1d0aa54c
inet '2001:db8::1'|\x42010c00000076362a000001000000ef7aaec6368afc7e
macaddr '08:00:2b:01:02:03'|\x42010d00000076362a000001000000f82eff4ee180f9d6
jsonb '{"a": [1.0, "b", null, true, false], "cc": {}}'|\x42010e00000076362a0000010000008154a67c1195473b
ROW(1, text 'a', NULL::date)|\x42011031070076362a0000010000001efe60de1db01ae4
ROW(1, 2, 3, 4, 5, 6, 7)|\x420111c45e2876362a0000010000004b7e80c99db1019f
ROW('[0:1]={1,NULL}'::int[], ROW(true))|\x420111a5fcbb76362a0000010000001c0fdd60d7e9fc78
\.
SELECT (bloom_info(stored)).kind, outcome(format($$
	SELECT stored @> %2$s AS found, stored = rebuilt AS rebuilt,
		stored || rebuilt = stored AS merged
	FROM CAST(%1$L AS bloom) AS stored, bloom_add(bloom_empty(1000), %2$s) AS rebuilt
$$, stored, key))
FROM keys;

-- Each type, in each of its forms.
SELECT #stored AS count, stored = hll_add_array(hll_empty(log2m), series(1, n)) AS rebuilt,
	stored || hll_add(NULL, 0) = hll_add_array(hll_empty(log2m), series(0, n)) AS merged
FROM (VALUES (12, 3, hll '\x4801010000000c0000000000030001025df2b6a5489b00fb5ce803'),
	(4, 100, '\x480101000000040000000101060e0a040203010b9a002f02c1e9da76'))
		AS frozen(log2m, n, stored);

SELECT cms_count(stored, 1) AS ones, cms_total(stored),
	stored = cms_add_array(cms_empty(width, 2), ARRAY[1, 1, 2]) AS rebuilt,
	stored || cms_add(NULL, 0) = cms_add_array(cms_empty(width, 2), ARRAY[0, 1, 1, 2]) AS merged
FROM (VALUES (256, cms '\x43010100000002080000000103000000000000000c00021900013d0002720101'),
	(4, '\x43010100000002020000010103000000000000000203000001000000'))
		AS frozen(width, stored);

SELECT stored @> 20 AS found, stored @> 0 AS absent,
	stored = bloom_add_array(bloom_empty(20), series(1, 20)) AS rebuilt,
	stored || bloom_add(bloom_empty(20), 0)
		= bloom_add_array(bloom_empty(20), series(0, 20)) AS merged
FROM CAST('\x42010100000076a60f000100192460133046213819216a704250550005000110800100062502a0b22989c040079120013e084c03101035d0c010840003018413c122485000023000050420'
		AS bloom) AS stored;

SELECT minhash_bands(stored, 3),
	stored = minhash_add_array(minhash_empty(8), series(1, 3)) AS rebuilt,
	stored || minhash_add(NULL, 0) = minhash_add_array(minhash_empty(8), series(0, 3)) AS merged
FROM CAST('\x4d010100000008000000bcf5baf320f7c3eb0cf550dcf1e738f1' AS minhash) AS stored;

SELECT item, estimate, stored = topk_add_array(topk_empty(5), ARRAY['a', 'b', 'a']) AS rebuilt,
	(topk_bounds(stored || topk_add(NULL, 'b', 10), item)).estimate AS merged
FROM CAST('\x540103000000050000000300000000000000000000000000000002000000010100000002020200000001016162' AS topk) AS stored,
	topk_items(stored);

-- Results that users store, or place their data by.
SELECT shingle_fingerprints('Più città, 山', 2) AS of_words,
	shingle_fingerprints('AB', 2, 'char') AS of_characters;
SELECT minhash_text('Più città, 山', 2, 'word', 8), simhash_text('Più città, 山', 2);
SELECT simhash_vector('{1,-2,0.5}'), simhash_sum_agg(i, i / 2.0, 128)
FROM generate_series(1, 3) AS i;
SELECT string_agg(consistent_hash(i, '{a,b,c,d,e}'), '' ORDER BY i) AS owners
FROM generate_series(1, 30) AS i;
