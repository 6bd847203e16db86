-- Ends a recompute: sets players' standings, ids, idempotency records and tombstones to what the ledger says.
-- A player who has been written to since watch.lua ran is skipped.
--
-- KEYS: as in standings.lua
-- ARGV after the rankings: watch.lua's number; 1 if the players are a page of a scan; then for each player
--   id; digest; the sequence number up to which submissions are tombstoned, or ''; the hashes of their ids;
--   their field of ids with a time (see ids.lua), or '';
--   a count, and that many pairs of ranking and standing ('' removes);
--   a count, and that many pairs of idempotency key and record ('' removes);
--   a count, and that many pairs of idempotency key and whether it is retracted
-- Returns {status, the write's number, players to recompute again}

local status = status_for_write(true)
if status ~= OK then return {status} end
rotate_records()

local began, write = tonumber(ARGV[AFTER_RANKINGS]), log_write()
local watch_holds = write - began < WATCH_MICROSECONDS and redis.call('ZSCORE', LOG, ARGV[AFTER_RANKINGS])
local players_in, incoming_in, replaced, again = {}, {}, {}, {}
for r = 1, ranking_count do players_in[r], incoming_in[r] = {}, {} end

-- A scan touches so many players that it records only the first two bytes of their digests.
local touched_width = ARGV[AFTER_RANKINGS + 1] == '1' and 2 or 12
local function exists(key) return redis.call('EXISTS', key) == 1 end
local has_tombstones, has_pending, has_locks = exists(TOMBSTONES), exists(PENDING), exists(LOCKS)
local has_old_records = exists(OLD_RECORDS)

local function is_untouched(digest)
  local writes = redis.call('ZMSCORE', TOUCHED, digest, sub(digest, 1, 2))
  return tonumber(writes[1] or 0) < began and tonumber(writes[2] or 0) < began
end

local at = AFTER_RANKINGS + 2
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
  local player, digest, tombstoned_until, hashes, timed_ids = unpack(ARGV, at, at + 4)
  at = at + 5
  local untouched = watch_holds and is_untouched(digest)
  each_pair(untouched, function(number, standing)
    local ranking = tonumber(number)
    table.insert(players_in[ranking], player)
    incoming_in[ranking][player] = standing
  end)
  each_pair(untouched, function(key, record)
    if has_old_records then redis.call('HDEL', OLD_RECORDS, key) end
    set_or_delete(RECORDS, key, record == '' and '' or APPLIED .. record)
  end)
  each_pair(untouched, function(key, retracted) set_or_delete(TOMBSTONES, key, retracted) end)
  if untouched then
    replace_ids(digest, hashes, timed_ids)
    if has_tombstones or tombstoned_until ~= '' then set_or_delete(TOMBSTONES, digest, tombstoned_until) end
    -- The new standing lacks scores that only a request had applied, so the fan-out must add those.
    if has_pending then redis.call('ZREMRANGEBYLEX', PENDING, '[' .. digest, '[' .. digest .. string.rep('\255', 16)) end
    if has_locks then redis.call('ZREM', LOCKS, digest) end
    replaced[#replaced + 1] = sub(digest, 1, touched_width)
  else
    again[#again + 1] = player
  end
end

for r = 1, ranking_count do store(r, players_in[r], incoming_in[r], function(_, new) return new end) end
record_touched(replaced, write)
set_records_expiry()
return {OK, write, again}
