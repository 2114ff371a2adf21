-- The same rows on every run. Variables: events and documents (how many of each).

-- Twelve sites, about ten events for each user, and URLs that are ever rarer.
INSERT INTO events
SELECT i % 12,
       (hashint8(i) & 2147483647) % (:events / 10),
       '/page/' || 10000 / (1 + (hashint8(i + :events) & 2147483647) % 10000)
FROM generate_series(1, :events) AS i;

-- Twelve versions of each text, which differ in their last word.
INSERT INTO documents
SELECT id, body, minhash_text(body)
FROM generate_series(0, :documents - 1) AS id,
     LATERAL (SELECT string_agg(left(md5(id / 12 || ' ' || word), 6), ' ' ORDER BY word)
                     || ' v' || id % 12 AS body
              FROM generate_series(1, 60) AS word) AS text;

ANALYZE events, documents;
