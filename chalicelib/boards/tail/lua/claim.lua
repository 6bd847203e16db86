-- Takes or renews the keeper's lease, lowers the floor if the top has grown, and claims players to settle.
--
-- ARGV from 5: the holder; seconds that the lease lasts; most hot entries; most players to claim
-- Returns {status} if another keeper has the lease, or else {status, version, the write's number, floor, hot
--   entries, histogram, whether the claim is inherited, triples of player, standing and stored standing}

local status = shard_status(true)
if status ~= OK then return {status} end
if not holds_lease(ARGV[5]) and tonumber(redis.call('HGET', TAIL, 'held_until') or 0) >= now then return {OK} end
redis.call('HSET', TAIL, 'holder', ARGV[5], 'held_until', now + tonumber(ARGV[6]))

local most_hot, most_players = tonumber(ARGV[7]), tonumber(ARGV[8])
local floor, hot = floor_and_hot()
if hot > most_hot then
  -- No more of the key than it takes: the rest is a player's id, which would outlive an erasure.
  local last_hot, first_cold = unpack(redis.call('ZRANGE', SORTED, most_hot - 1, most_hot))
  local length = 1
  while string.byte(last_hot, length) == string.byte(first_cold, length) do length = length + 1 end
  floor, hot = string.sub(first_cold, 1, length), most_hot
  redis.call('HSET', TAIL, 'floor', floor)
end

local players = redis.call('SMEMBERS', CLAIMED)
local inherited = #players > 0
if not inherited then
  local passed_over, pinned_count = pinned_players()
  local function choose(player)
    if #players < most_players and not passed_over[player] then
      players[#players + 1], passed_over[player] = player, true
    end
  end
  local enough = most_players + pinned_count
  -- These come first, so that a removed player's item never waits behind a stream of newcomers.
  for _, player in ipairs(redis.call('HRANDFIELD', STORED, enough)) do choose(player) end
  if floor then
    for _, key in ipairs(redis.call('ZREVRANGEBYLEX', SORTED, '+', '[' .. floor, 'LIMIT', 0, enough)) do
      choose(string.sub(key, head_width + 1))
    end
  end
  call_in_chunks('SADD', CLAIMED, players)
end

local residents, standings, stored = {}, get_fields(STANDINGS, players, 1), get_fields(STORED, players, 1)
for i, player in ipairs(players) do
  if not stored[i] then note_stored(player, '') end
  residents[i] = {player, standings[i] or '', stored[i] or ''}
end
local histogram = redis.call('GET', HISTOGRAM) or ''
return {OK, version(), #players > 0 and log_write() or 0, floor, hot, histogram, inherited and 1 or 0, residents}
