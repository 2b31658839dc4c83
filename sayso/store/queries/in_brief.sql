-- A lateral subquery: the versions in the brief `b`, and how many notes were saved at its step.
SELECT number, version, topic, place, until, count(*) OVER () AS saved
FROM (SELECT DISTINCT ON (number) number, version, state, seq, topic, place, until
      FROM versions
      WHERE engagement_id = b.engagement_id AND kind = 'note' AND (seq, step) < (b.seq, b.step)
      ORDER BY number DESC, version DESC) then_
WHERE state = 'committed'
ORDER BY seq DESC, number DESC
LIMIT b.notes
