-- Rolls the words up by directory, and answers from the rollup alone.

\echo
\echo '[2/4] Words: one row of sketches for each directory'
\echo

SELECT greatest(approx_count_distinct(word), 1000) AS capacity FROM words \gset

SELECT run_in_parallel(format($$
	CREATE TABLE by_directory AS
	SELECT directory,
	       hll_add_agg(word) AS hll,
	       cms_add_agg(word, 8192, 4) AS cms,
	       bloom_add_agg(word, %s, 0.01) AS bloom,
	       minhash_add_agg(word) AS minhash,
	       topk_add_agg(word) AS topk
	FROM words GROUP BY directory$$, :capacity)) AS "building the rollup";

\echo 'Are the merged rows the same bytes as one sketch of all the words?'
SELECT merged.hll = direct.hll AS hll, merged.cms = direct.cms AS cms,
       merged.bloom = direct.bloom AS bloom, merged.minhash = direct.minhash AS minhash
FROM (SELECT hll_union_agg(hll), cms_union_agg(cms), bloom_union_agg(bloom),
             minhash_union_agg(minhash)
      FROM by_directory) AS merged (hll, cms, bloom, minhash),
     (SELECT hll_add_agg(word), cms_add_agg(word, 8192, 4), bloom_add_agg(word, :capacity, 0.01),
             minhash_add_agg(word)
      FROM words) AS direct (hll, cms, bloom, minhash);

-- What to ask about. No word holds a hyphen, so half of the probes are absent.
CREATE TABLE vocabulary AS SELECT word, count(*) AS uses FROM words GROUP BY word;
CREATE TABLE probes AS
SELECT word || suffix AS word FROM vocabulary, unnest(ARRAY['', '-']) AS suffix;
SELECT directory AS largest FROM by_directory
ORDER BY directory = '.', cms_total(cms) DESC, directory LIMIT 1 \gset
SELECT (array_agg(word ORDER BY uses DESC, word))[1] AS common_word,
       (array_agg(word ORDER BY uses, word DESC))[1] AS rarer_word
FROM (SELECT * FROM vocabulary ORDER BY length(word) < 3, uses DESC, word LIMIT 100) AS top \gset

\echo 'From the merged rows, beside the exact answer from the words, which is the slow part:'
SELECT * FROM compare('distinct words',
	'SELECT hll_union_agg(hll) FROM by_directory', 'hll_cardinality(s)',
	'SELECT count(DISTINCT word) FROM words')
UNION ALL
SELECT * FROM compare(format('distinct words in %s/', :'largest'),
	format('SELECT hll FROM by_directory WHERE directory = %L', :'largest'), 'hll_cardinality(s)',
	format('SELECT count(DISTINCT word) FROM words WHERE directory = %L', :'largest'))
UNION ALL
SELECT answer.* FROM unnest(ARRAY[:'common_word', :'rarer_word']) AS word,
	compare(format('uses of "%s"', word),
	'SELECT cms_union_agg(cms) FROM by_directory', format('cms_count(s, %L)', word),
	format('SELECT count(*) FROM words WHERE word = %L', word)) AS answer
UNION ALL
SELECT * FROM compare(format('known words in %s probes', (SELECT count(*) FROM probes)),
	'SELECT bloom_union_agg(bloom) FROM by_directory',
	'(SELECT count(*) FROM probes WHERE s @> word)',
	'SELECT count(*) FROM probes WHERE word IN (SELECT word FROM words)')
UNION ALL
SELECT * FROM compare(format('Jaccard of %s/ and all', :'largest'),
	'SELECT minhash_union_agg(minhash) FROM by_directory',
	format('minhash_jaccard(s, (SELECT minhash FROM by_directory WHERE directory = %L))',
	       :'largest'),
	format('SELECT avg(inside::int) FROM (SELECT bool_or(directory = %L) AS inside
	        FROM words GROUP BY word) AS each_word', :'largest'));

\echo 'The most frequent words, from the merged topk. The truth is always within low and high:'
SELECT item AS word, estimate, low, high, uses AS exact
FROM topk_items((SELECT topk_union_agg(topk) FROM by_directory), 5)
JOIN vocabulary ON word = item
ORDER BY estimate DESC, item;
