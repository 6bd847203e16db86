-- Adds a subscription to a partition or removes it, and updates the partition's size.
--
-- KEYS: the sizes of the source's partitions; the partition's subscriptions
-- ARGV: the partition; the subscription's uid; the subscription, or '' to remove it; the keys' TTL in milliseconds
-- Returns 1 if the subscription was added

local added = 0
if ARGV[3] == '' then
  redis.call('HDEL', KEYS[2], ARGV[2])
else
  added = redis.call('HSETNX', KEYS[2], ARGV[2], ARGV[3])
end

local size = redis.call('HLEN', KEYS[2])
if size == 0 then
  redis.call('HDEL', KEYS[1], ARGV[1])
else
  redis.call('HSET', KEYS[1], ARGV[1], size)
end
redis.call('PEXPIRE', KEYS[1], ARGV[4])
redis.call('PEXPIRE', KEYS[2], ARGV[4])
return added
