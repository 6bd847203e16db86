-- Checks that a write's players stayed cached throughout, and says whether to start an eviction.
--
-- KEYS and ARGV 1-4: see tail_shard.lua
-- ARGV from 5: the writer's token; the pin's flag, '+' if players were loaded; fewest and most hot entries;
--   lower and upper limits for the backlog that starts an eviction
-- Returns {status, the backlog, whether to start an eviction}

local SECONDS_BETWEEN_REQUESTS = 60

local status = shard_status(true)
if status ~= OK then return {status} end

-- A failover has undone the pin or the load, so the write may have missed a standing in the tail.
if string.sub(redis.call('HGET', PINS, ARGV[5]) or '', 1, 1) ~= ARGV[6] then
  redis.call('HSET', KEYS[1], 'status', 'damaged')
  return {INCOMPLETE}
end

local waiting, low = backlog(tonumber(ARGV[7]), tonumber(ARGV[8]))
local requested_at = tonumber(redis.call('HGET', BACKLOG, ranking) or 0)
-- A longer tail waits for a fuller batch. Otherwise a busy board would start an eviction for every write.
local items = tonumber(redis.call('HGET', TAIL, 'items') or 0)
local batch = math.min(tonumber(ARGV[9]) + math.floor(items / 20), tonumber(ARGV[10]))
local evict = (low or waiting >= batch) and now - requested_at > SECONDS_BETWEEN_REQUESTS
if evict then redis.call('HSET', BACKLOG, ranking, ARGV[2]) end
return {OK, waiting, evict and 1 or 0}
