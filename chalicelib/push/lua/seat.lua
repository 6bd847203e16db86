-- Puts a subscription in a lane, or takes it out, and notes the lane's size.
--
-- KEYS: the source's lanes with their sizes; the lane's seats
-- ARGV: the lane; the seat; the subscription, or '' to take it out; milliseconds to keep the keys
-- Returns 1 if the seat is new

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
