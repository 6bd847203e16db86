-- Takes or renews the evictor's lease, moves the cutoff up if too many entries are hot, and picks a batch to evict.
--
-- KEYS and ARGV 1-4: see tail_shard.lua
-- ARGV from 5: the lease's holder; its length in seconds; most hot entries; most players in the batch
-- Returns {status} if another evictor has the lease. Otherwise {status, version, the batch's number,
--   the write's number, cutoff, hot entries, histogram, whether the batch is resumed,
--   triples of player, standing and stored standing}

local status = shard_status(true)
if status ~= OK then return {status} end
if not holds_lease(ARGV[5]) and tonumber(redis.call('HGET', TAIL, 'held_until') or 0) >= now then return {OK} end
-- A full Redis refuses a script only if its first write could take memory, and eviction is what frees some.
redis.call('HDEL', TAIL, 'holder')
redis.call('HSET', TAIL, 'holder', ARGV[5], 'held_until', now + tonumber(ARGV[6]))

local max_hot, max_players = tonumber(ARGV[7]), tonumber(ARGV[8])
local cutoff, hot = cutoff_and_hot()
if hot > max_hot then
  -- Use the shortest prefix that separates the two. A whole key holds a player's id, which would outlive an erasure.
  local last_hot, first_in_tail = unpack(redis.call('ZRANGE', SORTED, max_hot - 1, max_hot))
  local length = 1
  while string.byte(last_hot, length) == string.byte(first_in_tail, length) do length = length + 1 end
  cutoff, hot = string.sub(first_in_tail, 1, length), max_hot
  redis.call('HSET', TAIL, 'floor', cutoff)
end

local players = redis.call('SMEMBERS', BATCH)
local resumed = #players > 0
if not resumed then
  local skipped, pinned_count = pinned_players()
  local function choose(player)
    if #players < max_players and not skipped[player] then
      players[#players + 1], skipped[player] = player, true
    end
  end
  local enough = max_players + pinned_count
  -- Players who have an item come first, so that a stream of new players can't delay deleting one.
  for _, player in ipairs(redis.call('HRANDFIELD', STORED, enough)) do choose(player) end
  if cutoff then
    for _, key in ipairs(redis.call('ZREVRANGEBYLEX', SORTED, '+', '[' .. cutoff, 'LIMIT', 0, enough)) do
      choose(string.sub(key, head_width + 1))
    end
  end
  call_in_chunks('SADD', BATCH, players)
end

local rows, standings, stored = {}, get_fields(STANDINGS, players, 1), get_fields(STORED, players, 1)
for i, player in ipairs(players) do
  if not stored[i] then set_stored(player, '') end
  rows[i] = {player, standings[i] or '', stored[i] or ''}
end
local histogram = redis.call('GET', HISTOGRAM) or ''
local number, write = 0, 0
if #players > 0 then number, write = redis.call('HINCRBY', TAIL, 'batches', 1), log_write() end
return {OK, version(), number, write, cutoff, hot, histogram, resumed and 1 or 0, rows}
