-- Ends a recompute: sets players' standings, idempotency records and tombstones to what the ledger says.
-- A player who has been written to since watch.lua ran is skipped.
--
-- KEYS: as in standings.lua
-- ARGV after the rankings: watch.lua's number, then for each player
--   id; digest; the sequence number up to which submissions are tombstoned, or '';
--   a count, and that many pairs of ranking and standing ('' removes);
--   a count, and that many pairs of idempotency key and record ('' removes);
--   a count, and that many pairs of idempotency key and whether it is retracted
-- Returns {status, the write's number, players to recompute again}

local status = shard_status(true)
if status ~= OK then return {status} end
rotate_records()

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
  local player, digest, tombstoned_until = ARGV[at], ARGV[at + 1], ARGV[at + 2]
  at = at + 3
  local untouched = watch_holds and tonumber(redis.call('ZSCORE', TOUCHED, digest) or 0) < began
  each_pair(untouched, function(number, standing)
    local ranking = tonumber(number)
    table.insert(players_in[ranking], player)
    incoming_in[ranking][player] = standing
  end)
  each_pair(untouched, function(key, record)
    redis.call('HDEL', OLD_RECORDS, key)
    set_or_delete(RECORDS, key, record == '' and '' or APPLIED .. record)
  end)
  each_pair(untouched, function(key, retracted) set_or_delete(TOMBSTONES, key, retracted) end)
  if untouched then
    set_or_delete(TOMBSTONES, digest, tombstoned_until)
    -- The new standing lacks scores that only a request had applied, so the fan-out must add those.
    redis.call('ZREMRANGEBYLEX', PENDING, '[' .. digest, '[' .. digest .. string.rep('\255', 16))
    redis.call('ZREM', LOCKS, digest)
    replaced[#replaced + 1] = digest
  else
    again[#again + 1] = player
  end
end

for r = 1, ranking_count do store(r, players_in[r], incoming_in[r], function(_, new) return new end) end
record_touched(replaced, write)
set_records_expiry()
return {OK, write, again}
