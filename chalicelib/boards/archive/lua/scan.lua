-- Reads the next entries of one shard of a ranking, in order.
--
-- KEYS: the shard's state; the ranking's sort keys; its standings
-- ARGV: the board's revision; the first key, which need not be present; how many; head width, or 0 for no metadata
-- Returns {status, the keys, their standings (none if no metadata is wanted or the shard has none)}

local status = shard_status(false)
if status ~= OK then return {status} end

local head_width, players = tonumber(ARGV[4]), {}
local keys = redis.call('ZRANGEBYLEX', KEYS[2], '[' .. ARGV[2], '+', 'LIMIT', 0, ARGV[3])
if head_width > 0 and redis.call('HEXISTS', KEYS[1], 'metadata') == 1 then
  for i, key in ipairs(keys) do players[i] = string.sub(key, head_width + 1) end
end
return {OK, keys, get_fields(KEYS[3], players, 1)}
