-- Starts a recompute. From now on, writes record which players they change.
--
-- KEYS: as in bookkeeping.lua
-- ARGV from 3: the digests of players to lock, because the fan-out keeps interrupting their recompute
-- Returns {status, a number to pass to replace.lua}

local LOCK_MICROSECONDS = 3e6

local status = shard_status(true)
if status ~= OK then return {status} end

local write = log_write()
redis.call('HSET', STATE, 'watched_until', digits(write + WATCH_MICROSECONDS))
redis.call('ZREMRANGEBYSCORE', TOUCHED, '-inf', digits(write - WATCH_MICROSECONDS))
redis.call('ZREMRANGEBYSCORE', LOCKS, '-inf', digits(write))
for i = 3, #ARGV do redis.call('ZADD', LOCKS, digits(write + LOCK_MICROSECONDS), ARGV[i]) end
return {OK, write}
