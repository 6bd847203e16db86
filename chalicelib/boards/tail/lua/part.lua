-- Shared by the scripts on one shard of a ranking that has a tail. See boards/tail/.
--
-- The last nine KEYS:
--   SORTED, STANDINGS  the ranking's entries in Redis, as on any board
--   TAIL       floor; version, which every commit raises; the number of items; the keeper's lease
--   HISTOGRAM  counts the items in DynamoDB, as of the last commit
--   STORED     for residents that the keeper has yet to settle, the standing that is counted there, or ''
--   SHADOWS    those standings as sort keys: counted, but no longer entries
--   CLAIMED    players whose items a keeper may be writing
--   PINS       by writer: a flag, an expiry and the players who must stay resident
--   UNTENDED   for the whole shard: rankings that may need a keeper, and when one was asked for
-- ARGV 2-4: the caller's real time, in seconds; the ranking's name; head width

local SORTED, STANDINGS, TAIL, HISTOGRAM, STORED, SHADOWS, CLAIMED, PINS, UNTENDED = unpack(KEYS, #KEYS - 8)
local now, ranking, head_width = tonumber(ARGV[2]), ARGV[3], tonumber(ARGV[4])

local function sort_key(player, standing) return string.sub(standing, 1, head_width) .. player end

-- Redis has the last word on a resident, also on one whom it has removed.
local function is_resident(player)
  return redis.call('HEXISTS', STANDINGS, player) == 1 or redis.call('HEXISTS', STORED, player) == 1
end

local function note_stored(player, standing)
  redis.call('HSET', STORED, player, standing)
  if standing ~= '' then redis.call('ZADD', SHADOWS, 0, sort_key(player, standing)) end
end

-- Takes pairs of player and standing, read from DynamoDB, from ARGV[from] on.
local function load_players(from)
  for i = from, #ARGV, 2 do
    local player, standing = ARGV[i], ARGV[i + 1]
    if not is_resident(player) then
      redis.call('ZADD', SORTED, 0, sort_key(player, standing))
      redis.call('HSET', STANDINGS, player, standing)
      note_stored(player, standing)
    end
  end
end

local function pinned_players()
  local pinned, count, pins = {}, 0, redis.call('HGETALL', PINS)
  for i = 1, #pins, 2 do
    local expiry, players = string.match(pins[i + 1], '^.(%d+)\n(.*)$')
    if tonumber(expiry) < now then
      redis.call('HDEL', PINS, pins[i])
    else
      for player in string.gmatch(players, '[^\n]+') do pinned[player], count = true, count + 1 end
    end
  end
  return pinned, count
end

-- The floor, or false, and how many entries sort before it.
local function floor_and_hot()
  local floor = redis.call('HGET', TAIL, 'floor')
  return floor, floor and count_before(SORTED, floor) or redis.call('ZCARD', SORTED)
end

-- About how many players wait for the keeper, and whether the top has run low.
local function backlog(fewest_hot, most_hot)
  local floor, hot = floor_and_hot()
  local surplus = redis.call('ZCARD', SORTED) - math.min(hot, most_hot)
  return math.max(surplus, redis.call('HLEN', STORED)), floor and hot < fewest_hot
end

local function version() return tonumber(redis.call('HGET', TAIL, 'version') or 0) end

local function holds_lease(holder) return redis.call('HGET', TAIL, 'holder') == holder end
