-- For each stream: release abandoned entries, forget long-gone consumers, and trim what every
-- group has acknowledged. KEYS has `turns` first, then the other streams that workers read (the
-- first `worked` keys), then the broadcast ones. Returns the turns that came back too often.
local lease, retention, max_returns = tonumber(ARGV[1]), tonumber(ARGV[2]), tonumber(ARGV[3])
local worked, workers, field = tonumber(ARGV[4]), ARGV[5], ARGV[6]
local hopeless = {}

local function fields(list)
    local map = {}
    for at = 1, #list, 2 do map[list[at]] = list[at + 1] end
    return map
end

-- PostgreSQL knows of the work on every stream but `turns`, and the sweep resends it from there.
local function release_abandoned(key)
    for _, entry in ipairs(redis.call('XAUTOCLAIM', key, workers, 'sweeper', lease, '0', 'COUNT', 500)[2]) do
        local values = fields(entry[2])
        local body, returns = values[field] or '', (tonumber(values['returns']) or 0) + 1
        if key == KEYS[1] and returns > max_returns then
            table.insert(hopeless, {entry[1], body})
        else
            if key == KEYS[1] then redis.call('XADD', key, '*', field, body, 'returns', returns) end
            redis.call('XACK', key, workers, entry[1])
        end
    end
end

local function forget_consumers(key)
    for _, about in ipairs(redis.call('XINFO', 'CONSUMERS', key, workers)) do
        local consumer = fields(about)
        if consumer['pending'] == 0 and consumer['idle'] > 600000 then
            redis.call('XGROUP', 'DELCONSUMER', key, workers, consumer['name'])
        end
    end
end

-- The time and the counter of the first id that the group has not acknowledged.
local function first_needed(key, group)
    local pending = redis.call('XPENDING', key, group['name'])[2]
    local time, counter = string.match(pending or group['last-delivered-id'], '(%d+)-(%d+)')
    return tonumber(time), counter + (pending and 0 or 1)
end

-- When memory runs short, what is done is kept only long enough for the bridges to read it.
local memory = redis.call('INFO', 'memory')
local limit = tonumber(string.match(memory, '\nmaxmemory:(%d+)')) or 0
if limit > 0 and tonumber(string.match(memory, 'used_memory:(%d+)')) > limit / 2 then
    retention = math.min(retention, 500)
end

local clock = redis.call('TIME')
local now = clock[1] * 1000 + math.floor(clock[2] / 1000)
for position, key in ipairs(KEYS) do
    -- A stream that an erasure has emptied can still have entries pending.
    if redis.call('EXISTS', key) == 1 then
        local groups = redis.call('XINFO', 'GROUPS', key)
        local keep_time, keep_counter = now - retention, 0
        -- After the clock steps back, ids keep their time and only count up. Keep the last 1,000.
        local last = redis.call('XREVRANGE', key, '+', '-', 'COUNT', 1)[1]
        local last_time, last_counter = string.match(last and last[1] or '0-0', '(%d+)-(%d+)')
        if tonumber(last_time) > now + 1000 then
            keep_time, keep_counter = tonumber(last_time), math.max(last_counter - 1000, 0)
        end
        if position <= worked and #groups == 0 then keep_time = 0 end
        for _, info in ipairs(groups) do
            local group = fields(info)
            if group['name'] == workers and group['pending'] > 0 then release_abandoned(key) end
            if group['name'] == workers and group['consumers'] > 32 then forget_consumers(key) end
            local time, counter = first_needed(key, group)
            if time < keep_time or (time == keep_time and counter < keep_counter) then
                keep_time, keep_counter = time, counter
            end
        end
        if keep_time > 0 then
            redis.call('XTRIM', key, 'MINID', string.format('%.0f-%.0f', keep_time, keep_counter))
        end
    end
end
return hopeless
