-- Empties the internal streams if they were written for another schema than ARGV[1], as KEYS[1]
-- records. The sweeper sends their work again from PostgreSQL, in this release's shape.
if redis.call('SET', KEYS[1], ARGV[1], 'GET') ~= ARGV[1] then
    for place = 2, #KEYS do redis.call('XTRIM', KEYS[place], 'MAXLEN', 0) end
end
