-- The turns that are slow but not lost, as {engagement ids, seqs}: a worker holds their entry and
-- keeps renewing it, or the entry is queued for a worker that is alive.
local lease, alive, workers = tonumber(ARGV[1]), tonumber(ARGV[2]), ARGV[3]
local PAGE = 500
local ids, seqs = {}, {}
local function note(entry)
    -- Quotes within JSON strings are escaped, so people's words cannot match.
    local id = string.match(entry[2][2], '"engagement_id":(%d+)')
    local seq = string.match(entry[2][2], '"seq":(%d+)')
    if id and seq and #id < 19 and #seq < 19 then ids[#ids + 1], seqs[#seqs + 1] = id, seq end
end
local function has_worker(key)
    for _, consumer in ipairs(redis.call('XINFO', 'CONSUMERS', key, workers)) do
        if consumer[2] ~= 'sweeper' and consumer[6] < alive then return true end
    end
end
for _, key in ipairs(KEYS) do
    for _, group in ipairs(redis.call('XLEN', key) > 0 and redis.call('XINFO', 'GROUPS', key) or {}) do
        local name, pending, after = group[2], group[6], group[8]
        if name == workers and has_worker(key) then
            for _, held in ipairs(redis.call('XPENDING', key, workers, '-', '+', pending)) do
                -- An entry stays idle for 0 ms while the clock makes up for a step back.
                local entry = 0 < held[3] and held[3] < lease and redis.call('XRANGE', key, held[1], held[1])[1]
                if entry then note(entry) end
            end
            repeat
                local queued = redis.call('XRANGE', key, '(' .. after, '+', 'COUNT', PAGE)
                for _, entry in ipairs(queued) do
                    note(entry)
                    after = entry[1]
                end
            until #queued < PAGE
        end
    end
end
return {ids, seqs}
