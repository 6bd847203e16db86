-- Ends a claim: takes the new histogram and, in the same step, lets go of the players whom it now counts.
-- A player who has changed since the claim, or is pinned, stays resident for a later one.
--
-- ARGV from 5: the holder; the version that it last saw; the histogram;
--   triples of player, standing as claimed and standing now in DynamoDB
-- Returns {status, the new version, or 0 if the lease was lost}

local status = shard_status(true)
if status ~= OK then return {status} end
if not holds_lease(ARGV[5]) or version() ~= tonumber(ARGV[6]) then return {OK, 0} end

local pinned = pinned_players()
for i = 8, #ARGV, 3 do
  local player, claimed, stored = ARGV[i], ARGV[i + 1], ARGV[i + 2]
  redis.call('ZREM', SHADOWS, sort_key(player, redis.call('HGET', STORED, player)))
  if pinned[player] or (redis.call('HGET', STANDINGS, player) or '') ~= claimed then
    note_stored(player, stored)
  else
    redis.call('HDEL', STORED, player)
    if stored ~= '' then
      redis.call('ZREM', SORTED, sort_key(player, stored))
      redis.call('HDEL', STANDINGS, player)
    end
  end
end
redis.call('DEL', CLAIMED)
redis.call('SET', HISTOGRAM, ARGV[7])
local last_bucket = #ARGV[7] - string.byte(ARGV[7]) + 1
redis.call('HSET', TAIL, 'items', (struct.unpack('>I6', ARGV[7], last_bucket)))
return {OK, redis.call('HINCRBY', TAIL, 'version', 1)}
