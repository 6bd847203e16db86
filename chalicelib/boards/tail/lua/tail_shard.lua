-- Shared by the scripts that work on one shard of a ranking that has a tail.
--
-- KEYS: the shard's own keys (see index/lua), and then these nine:
--   SORTED, STANDINGS  the ranking's entries in Redis, as on any board
--   TAIL        the cutoff (field 'floor'); the version, which every commit raises; the item count; the lease;
--               the number of batches begun
--   HISTOGRAM   counts the items in DynamoDB, as of the last commit
--   STORED      for each cached player who waits for the evictor, the standing that the histogram counts, or ''
--   SUPERSEDED  those standings as sort keys. They are counted, but Redis has the player's true entry
--   BATCH       the players whose items an evictor may be writing
--   PINS        for each writer: a flag, an expiry and the players who must stay cached
--   BACKLOG     for the whole shard: the rankings that may need eviction, and when it was last requested
-- ARGV 1-4: the board's revision; the caller's real time, in seconds; the ranking's name; head width

local SORTED, STANDINGS, TAIL, HISTOGRAM, STORED, SUPERSEDED, BATCH, PINS, BACKLOG = unpack(KEYS, #KEYS - 8)
local now, ranking, head_width = tonumber(ARGV[2]), ARGV[3], tonumber(ARGV[4])

local function sort_key(player, standing) return string.sub(standing, 1, head_width) .. player end

-- A removed player is cached too, until the evictor has deleted their item.
local function is_cached(player)
  return redis.call('HEXISTS', STANDINGS, player) == 1 or redis.call('HEXISTS', STORED, player) == 1
end

local function set_stored(player, standing)
  redis.call('HSET', STORED, player, standing)
  if standing ~= '' then redis.call('ZADD', SUPERSEDED, 0, sort_key(player, standing)) end
end

-- ARGV[from] onwards are pairs of player and standing, read from DynamoDB.
local function load_players(from)
  for i = from, #ARGV, 2 do
    local player, standing = ARGV[i], ARGV[i + 1]
    if not is_cached(player) then
      redis.call('ZADD', SORTED, 0, sort_key(player, standing))
      redis.call('HSET', STANDINGS, player, standing)
      set_stored(player, standing)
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

-- The cutoff, or false, and how many entries sort before it.
local function cutoff_and_hot()
  local cutoff = redis.call('HGET', TAIL, 'floor')
  return cutoff, cutoff and count_before(SORTED, cutoff) or redis.call('ZCARD', SORTED)
end

-- About how many players wait for the evictor, and whether too few entries are hot.
local function backlog(min_hot, max_hot)
  local cutoff, hot = cutoff_and_hot()
  local surplus = redis.call('ZCARD', SORTED) - math.min(hot, max_hot)
  return math.max(surplus, redis.call('HLEN', STORED)), cutoff and hot < min_hot
end

local function version() return tonumber(redis.call('HGET', TAIL, 'version') or 0) end

local function holds_lease(holder) return redis.call('HGET', TAIL, 'holder') == holder end
