-- Checks that a shard still has certain writes, and marks it damaged if it has lost one.
--
-- KEYS: the shard's state; its log
-- ARGV: the numbers of those writes
-- Returns the shard's status afterwards, or 'none' if the shard is missing

-- Longer than any function runs, so that a number stays in the log until its receipt has been stored.
local KEEP_MICROSECONDS = 20 * 60e6

local state = redis.call('HMGET', KEYS[1], 'status', 'forgotten')
if not state[1] or state[1] == 'retired' then return state[1] or 'none' end

local forgotten, newest = tonumber(state[2] or 0), 0
for _, write in ipairs(ARGV) do
  if tonumber(write) > forgotten and not redis.call('ZSCORE', KEYS[2], write) then
    redis.call('HSET', KEYS[1], 'status', 'damaged')
    return 'damaged'
  end
  newest = math.max(newest, tonumber(write))
end

if newest - KEEP_MICROSECONDS > forgotten then
  local limit = string.format('%.0f', newest - KEEP_MICROSECONDS)
  redis.call('ZREMRANGEBYSCORE', KEYS[2], '-inf', limit)
  redis.call('HSET', KEYS[1], 'forgotten', limit)
end
return state[1]
