-- Starts a recompute: from now on, writes note whom they touch.
--
-- ARGV from 3: digests of players whose fan-out must wait a moment, because it keeps getting in between
-- Returns {status, a number to hand to replace.lua}

local LOCK_MICROSECONDS = 3e6

local status = shard_status(true)
if status ~= OK then return {status} end

local write = log_write()
redis.call('HSET', STATE, 'watched_until', whole(write + WATCH_MICROSECONDS))
redis.call('ZREMRANGEBYSCORE', TOUCHED, '-inf', whole(write - WATCH_MICROSECONDS))
redis.call('ZREMRANGEBYSCORE', LOCKS, '-inf', whole(write))
for i = 3, #ARGV do redis.call('ZADD', LOCKS, whole(write + LOCK_MICROSECONDS), ARGV[i]) end
return {OK, write}
