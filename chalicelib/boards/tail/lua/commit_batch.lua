-- Stores the new histogram and, in the same step, removes the batch's evicted players from Redis.
-- A player who is pinned, or has changed since the batch began, stays cached until a later batch.
--
-- KEYS and ARGV 1-4: see tail_shard.lua
-- ARGV from 5: the lease's holder; the version that it last saw; the histogram;
--   triples of player, standing when the batch began and standing now in DynamoDB
-- Returns {status, the new version, or 0 if the lease was lost}

local status = shard_status(true)
if status ~= OK then return {status} end
if not holds_lease(ARGV[5]) or version() ~= tonumber(ARGV[6]) then return {OK, 0} end

local pinned = pinned_players()
for i = 8, #ARGV, 3 do
  local player, batch_standing, stored = ARGV[i], ARGV[i + 1], ARGV[i + 2]
  redis.call('ZREM', SUPERSEDED, sort_key(player, redis.call('HGET', STORED, player)))
  if pinned[player] or (redis.call('HGET', STANDINGS, player) or '') ~= batch_standing then
    set_stored(player, stored)
  else
    redis.call('HDEL', STORED, player)
    if stored ~= '' then
      redis.call('ZREM', SORTED, sort_key(player, stored))
      redis.call('HDEL', STANDINGS, player)
    end
  end
end
redis.call('DEL', BATCH)
redis.call('SET', HISTOGRAM, ARGV[7])
local last_bucket = #ARGV[7] - string.byte(ARGV[7]) + 1
redis.call('HSET', TAIL, 'items', (struct.unpack('>I6', ARGV[7], last_bucket)))
return {OK, redis.call('HINCRBY', TAIL, 'version', 1)}
