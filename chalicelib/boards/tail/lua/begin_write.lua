-- Pins a write's players, so that no evictor takes them until they are unpinned.
--
-- KEYS and ARGV 1-4: see tail_shard.lua
-- ARGV from 5: the writer's token; the pin's length in seconds; the players
-- Returns {status, the players who may be in the tail, the write's number}

local status = shard_status(true)
if status ~= OK then return {status} end

local pin = string.format('-%d\n', now + tonumber(ARGV[6])) .. table.concat(ARGV, '\n', 7)
redis.call('HSET', PINS, ARGV[5], pin)
redis.call('EXPIRE', PINS, ARGV[6])
redis.call('HSETNX', BACKLOG, ranking, 0)

local absent = {}
if redis.call('HEXISTS', TAIL, 'floor') == 1 then
  for i = 7, #ARGV do
    if not is_cached(ARGV[i]) then absent[#absent + 1] = ARGV[i] end
  end
end
return {OK, absent, log_write()}
