-- Ends a write: checks that its players were resident all along, and says whether to ask for a keeper.
--
-- ARGV from 5: the writer's token; the pin's flag, '+' if players were loaded; fewest and most hot entries;
--   the least and the most backlog that calls for a keeper
-- Returns {status, the backlog, whether to ask}

local ASK_AGAIN_SECONDS = 60

local status = shard_status(true)
if status ~= OK then return {status} end

-- A failover has undone the pin or the load, so the write may have missed a standing in the tail.
if string.sub(redis.call('HGET', PINS, ARGV[5]) or '', 1, 1) ~= ARGV[6] then
  redis.call('HSET', KEYS[1], 'status', 'damaged')
  return {INCOMPLETE}
end

local waiting, low = backlog(tonumber(ARGV[7]), tonumber(ARGV[8]))
local asked_at = tonumber(redis.call('HGET', UNTENDED, ranking) or 0)
-- The longer the tail, the fuller the batches: a busy board would otherwise call a keeper for every write.
local items = tonumber(redis.call('HGET', TAIL, 'items') or 0)
local batch = math.min(tonumber(ARGV[9]) + math.floor(items / 20), tonumber(ARGV[10]))
local ask = (low or waiting >= batch) and now - asked_at > ASK_AGAIN_SECONDS
if ask then redis.call('HSET', UNTENDED, ranking, ARGV[2]) end
return {OK, waiting, ask and 1 or 0}
