-- Makes each stream's group if it is missing, and shows that this worker is alive.
local workers, consumer = ARGV[1], ARGV[2]
for _, key in ipairs(KEYS) do
    -- No entry is this late, so the read only counts as a sign of life.
    local function show() return redis.pcall('XREADGROUP', 'GROUP', workers, consumer, 'STREAMS', key, '99999999999999-0') end
    if show().err then
        -- From the stream's start: a group made at `$` would skip what is already waiting.
        redis.call('XGROUP', 'CREATE', key, workers, '0', 'MKSTREAM')
        show()
    end
end
