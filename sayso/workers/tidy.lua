-- For each stream: release abandoned entries, forget long-gone consumers, and trim what every
-- group has acknowledged. KEYS has `turns` first, then the other streams that workers read (the
-- first `worked` keys), then the broadcast ones. Returns the turns that came back too often.
local idle, retention, max_returns = tonumber(ARGV[1]), tonumber(ARGV[2]), tonumber(ARGV[3])
local worked, workers, field = tonumber(ARGV[4]), ARGV[5], ARGV[6]
local function fields(list)
    local map = {}
    for at = 1, #list, 2 do map[list[at]] = list[at + 1] end
    return map
end
local function millis(id) return tonumber(string.match(id, '^%d+')) end
local time = redis.call('TIME')
local hopeless = {}
for position, key in ipairs(KEYS) do
    local keep_from = time[1] * 1000 + math.floor(time[2] / 1000) - retention
    local groups = redis.call('EXISTS', key) == 1 and redis.call('XINFO', 'GROUPS', key) or {}
    if position <= worked and #groups == 0 then keep_from = 0 end
    for _, info in ipairs(groups) do
        local group = fields(info)
        if group['name'] == workers and group['pending'] > 0 then
            local taken = redis.call('XAUTOCLAIM', key, workers, 'sweeper', idle, '0', 'COUNT', 500)
            for _, entry in ipairs(taken[2]) do
                -- PostgreSQL knows of the work on every other stream, and the sweep resends it.
                if position == 1 then
                    local values = fields(entry[2])
                    local body = values[field] or ''
                    local returns = (tonumber(values['returns']) or 0) + 1
                    if returns > max_returns then
                        table.insert(hopeless, {entry[1], body})
                    else
                        redis.call('XADD', key, '*', field, body, 'returns', returns)
                        redis.call('XACK', key, workers, entry[1])
                    end
                else
                    redis.call('XACK', key, workers, entry[1])
                end
            end
        end
        if group['name'] == workers and group['consumers'] > 32 then
            for _, about in ipairs(redis.call('XINFO', 'CONSUMERS', key, workers)) do
                local consumer = fields(about)
                if consumer['pending'] == 0 and consumer['idle'] > 600000 then
                    redis.call('XGROUP', 'DELCONSUMER', key, workers, consumer['name'])
                end
            end
        end
        local oldest = redis.call('XPENDING', key, group['name'])[2]
        keep_from = math.min(keep_from, millis(oldest or group['last-delivered-id']))
    end
    if keep_from > 0 then redis.call('XTRIM', key, 'MINID', string.format('%.0f', keep_from)) end
end
return hopeless
