-- Loads pinned players from the tail into Redis.
-- A pinned player can't be evicted. So if one is not in Redis yet, the item that the caller read is still current.
--
-- KEYS and ARGV 1-4: see tail_shard.lua
-- ARGV from 5: the writer's token; pairs of player and standing
-- Returns {status, the write's number, or 0 if the pin is gone}

local status = shard_status(true)
if status ~= OK then return {status} end

local pin = redis.call('HGET', PINS, ARGV[5])
if not pin then return {OK, 0} end
load_players(6)
redis.call('HSET', PINS, ARGV[5], '+' .. string.sub(pin, 2))
return {OK, log_write()}
