-- Forgets the numbers of a shard's old writes. From then on, they count as present.
--
-- KEYS: the shard's state; its log
-- ARGV: the newest write that was confirmed, with all those before it

-- Longer than any function runs, so that a number stays in the log until its receipt has been stored.
local KEEP_MICROSECONDS = 20 * 60e6

-- The write is missing if a failover came after it was confirmed.
if not redis.call('ZSCORE', KEYS[2], ARGV[1]) then return end
local limit = tonumber(ARGV[1]) - KEEP_MICROSECONDS
if limit > tonumber(redis.call('HGET', KEYS[1], 'forgotten') or 0) then
  redis.call('ZREMRANGEBYSCORE', KEYS[2], '-inf', string.format('%.0f', limit))
  redis.call('HSET', KEYS[1], 'forgotten', string.format('%.0f', limit))
end
