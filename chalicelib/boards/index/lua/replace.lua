-- Ends a recompute: sets players' standings, marks and tombstones to what the ledger said, unless something
-- has touched the player since watch.lua.
--
-- ARGV after the rankings: watch.lua's number, then for each player
--   id; digest; the receipt up to which submissions are buried, or '';
--   a count, and that many pairs of ranking and standing ('' removes);
--   a count, and that many pairs of mark and decision ('' forgets);
--   a count, and that many pairs of mark and whether it is retracted
-- Returns {status, the write's number, players to recompute again}

local status = shard_status(true)
if status ~= OK then return {status} end
rotate_marks()

local began, write = tonumber(ARGV[AFTER_RANKINGS]), log_write()
local watch_holds = write - began < WATCH_MICROSECONDS and redis.call('ZSCORE', LOG, ARGV[AFTER_RANKINGS])
local players_in, incoming_in, replaced, again = {}, {}, {}, {}
for r = 1, ranking_count do players_in[r], incoming_in[r] = {}, {} end

local at = AFTER_RANKINGS + 1
local function each_pair(wanted, use)
  local count = tonumber(ARGV[at])
  if wanted then
    for i = at + 1, at + 2 * count, 2 do use(ARGV[i], ARGV[i + 1]) end
  end
  at = at + 1 + 2 * count
end

local function set_or_delete(hash, field, value)
  if value == '' then redis.call('HDEL', hash, field) else redis.call('HSET', hash, field, value) end
end

while at <= #ARGV do
  local player, digest, buried_until = ARGV[at], ARGV[at + 1], ARGV[at + 2]
  at = at + 3
  local untouched = watch_holds and tonumber(redis.call('ZSCORE', TOUCHED, digest) or 0) < began
  each_pair(untouched, function(number, standing)
    local ranking = tonumber(number)
    table.insert(players_in[ranking], player)
    incoming_in[ranking][player] = standing
  end)
  each_pair(untouched, function(mark, decision)
    redis.call('HDEL', OLD_MARKS, mark)
    set_or_delete(MARKS, mark, decision == '' and '' or APPLIED .. decision)
  end)
  each_pair(untouched, function(mark, retracted) set_or_delete(TOMBSTONES, mark, retracted) end)
  if untouched then
    set_or_delete(TOMBSTONES, digest, buried_until)
    -- What only a handler had added is gone from all-time now, so its fan-out must add it.
    redis.call('ZREMRANGEBYLEX', PENDING, '[' .. digest, '[' .. digest .. string.rep('\255', 16))
    redis.call('ZREM', LOCKS, digest)
    replaced[#replaced + 1] = digest
  else
    again[#again + 1] = player
  end
end

for r = 1, ranking_count do store(r, players_in[r], incoming_in[r], function(_, new) return new end) end
note_touched(replaced, write)
keep_marks()
return {OK, write, again}
