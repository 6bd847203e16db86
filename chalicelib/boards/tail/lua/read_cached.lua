-- Reads some players' cached standings, and the cached entries on one side of a sort key.
--
-- KEYS and ARGV 1-4: see tail_shard.lua
-- ARGV from 5: '>' to read from the key on, or '<' to read back from before it; the key; how many; the players
-- Returns {status, version, cutoff, the keys, for each player the standing, '' if removed, or nil if not cached}

local status = shard_status(false)
if status ~= OK then return {status} end

local keys = ARGV[5] == '>' and redis.call('ZRANGEBYLEX', SORTED, '[' .. ARGV[6], '+', 'LIMIT', 0, ARGV[7])
  or redis.call('ZREVRANGEBYLEX', SORTED, '(' .. ARGV[6], '-', 'LIMIT', 0, ARGV[7])
local standings, stored = get_fields(STANDINGS, ARGV, 8), get_fields(STORED, ARGV, 8)
for i = 1, #standings do standings[i] = standings[i] or (stored[i] and '') end
return {OK, version(), redis.call('HGET', TAIL, 'floor'), keys, standings}
