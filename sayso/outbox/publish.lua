-- Appends messages and acknowledges entries. redis-py is slow for each command and each argument,
-- so a whole batch is one JSON pair of lists, in which a stream is named by its place in KEYS.
local messages, acknowledgements = unpack(cjson.decode(ARGV[1]))
for _, message in ipairs(messages) do
    redis.call('XADD', KEYS[message[1]], '*', 'json', message[2])
end
for _, done in ipairs(acknowledgements) do
    redis.pcall('XACK', KEYS[done[1]], 'workers', unpack(done[2]))
end
