-- One branch for each common need (handlers/needs.py). An item may come back more than once.
SELECT i.* FROM unnest($1::bigint[], $2::integer[]) AS head (id, size),
LATERAL ((SELECT * FROM items
          WHERE engagement_id = head.id AND state = 'held' AND kind = 'note'
          ORDER BY number LIMIT head.size)
         UNION ALL
         SELECT * FROM items
         WHERE engagement_id = head.id AND kind = 'grant' AND state IN ('held', 'committed')) i
UNION ALL
SELECT i.* FROM unnest($3::bigint[], $4::integer[], $5::integer[]) AS span (id, low, high),
LATERAL (SELECT * FROM items
         WHERE engagement_id = span.id AND number BETWEEN span.low AND span.high OFFSET 0) i
UNION ALL
SELECT i.* FROM unnest($6::bigint[], $7::bigint[]) AS text (id, mark),
LATERAL ((SELECT * FROM items
          WHERE fingerprint = text.mark AND engagement_id = text.id AND state <> 'erased'
          -- A line in a log may have been said every day for years.
          ORDER BY state IN ('held', 'committed') DESC, number DESC LIMIT 5)
         UNION ALL
         SELECT * FROM items WHERE imported_as = text.mark AND engagement_id = text.id) i
UNION ALL
SELECT i.* FROM unnest($8::bigint[], $9::integer[]) AS older (id, number),
LATERAL (SELECT * FROM items
         WHERE engagement_id = older.id AND outdates = older.number
           AND state = 'committed' AND NOT kept
         ORDER BY number DESC LIMIT 5) i
