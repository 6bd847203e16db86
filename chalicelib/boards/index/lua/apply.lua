-- Applies submissions to a shard's rankings, each at most once. Ranking 1 is global all-time.
--
-- It runs twice for a submission: in the request for ranking 1 alone, and in the fan-out for all its
-- rankings. Either run may be repeated, late or missing.
--
-- KEYS: as in standings.lua
-- ARGV after the rankings: 'request' or 'fan-out'; 1 if the shard keeps an id filter; the caller's previous write to
--   the shard, or 0; the number of groups; each group, as a list of two-byte ranking numbers; then for each
--   submission a header, the player and the standing
-- A header's bytes:
--   1-2    the group of rankings
--   3      1 if the ledger may have had the id already
--   4-23   the idempotency key; 4-15 are the player's digest, and 16-19 the id's hash
--   24-31  the sequence number
-- Unless the id is a generated one, these follow:
--   32-38  the id's time, and 1 if that is trusted
--   39-    the idempotency record
-- Returns {status, the write's number, submissions whose player needs recomputing, submissions to try again,
--   1 if the caller's previous write is lost}

local fanning_out = ARGV[AFTER_RANKINGS] == 'fan-out'
local status = status_for_write(fanning_out)
if status ~= OK then return {status} end
rotate_records()

local groups, group_count = {}, tonumber(ARGV[AFTER_RANKINGS + 3])
for g = 1, group_count do
  local packed, rankings = ARGV[AFTER_RANKINGS + 3 + g], {}
  for at = 1, #packed, 2 do rankings[#rankings + 1] = struct.unpack('>I2', packed, at) end
  groups[g] = rankings
end

local keeps_ids, previous = ARGV[AFTER_RANKINGS + 1] == '1', ARGV[AFTER_RANKINGS + 2]
local behind = previous ~= '0' and has_lost(previous)
local write = fanning_out and log_write() or 0
local has_tombstones = redis.call('EXISTS', TOMBSTONES) == 1
local has_locks = fanning_out and redis.call('EXISTS', LOCKS) == 1
local watched = fanning_out and tonumber(redis.call('HGET', STATE, 'watched_until') or 0) >= write
local no_obstacles, summing = not (has_tombstones or has_locks), operator == 'sum'
local APPLY, SKIP, RECOMPUTE, LOCKED = 1, 2, 3, 4

local function is_tombstoned(header)
  local found = redis.call('HMGET', TOMBSTONES, sub(header, 4, 15), sub(header, 4, 23))
  return found[2] or (found[1] and not sorts_before(found[1], sub(header, 24, 31), 1))
end

local function decide(header)
  if has_locks and tonumber(redis.call('ZSCORE', LOCKS, sub(header, 4, 15)) or 0) > write then return LOCKED end
  local key, record = sub(header, 4, 23), sub(header, 39)
  local found = record ~= '' and get_record(key)
  if found == APPLIED .. record then return SKIP end
  -- Only the ledger can say whether an id with an expired key was applied, or whether a tombstone still holds.
  local conflicting = found and found ~= RESERVED .. record
  local hash, id, field, hashes = sub(header, 16, 19), byte(header, 3) == 1 and USED_ID or NEW_ID
  if keeps_ids and record ~= '' and id == NEW_ID then
    local time, trusted = struct.unpack('>I6B', header, 32)
    id, field, hashes = find_id(sub(header, 4, 15), hash, time, trusted == 1)
  end
  -- An old id is most likely a late one, so the request ranks it. If it is a repeat, the recompute corrects that.
  local seen = id == USED_ID or (id == OLD_ID and fanning_out)
  if conflicting or seen or (has_tombstones and is_tombstoned(header)) then
    return fanning_out and RECOMPUTE or SKIP
  end
  if fanning_out and record ~= '' then
    redis.call('HSET', RECORDS, key, APPLIED .. record)
    if field then redis.call('HSET', IDS, field, hashes .. hash) end
  end
  return APPLY
end

-- A sum must not add a score twice, so the request lists in PENDING the scores that it has added to ranking 1.
local function already_in_alltime(header)
  if fanning_out then return redis.call('ZREM', PENDING, sub(header, 4, 31)) == 1 end
  return redis.call('ZADD', PENDING, 0, sub(header, 4, 31)) == 0
end

local players_in, incoming_in, touched, to_recompute, locked = {}, {}, {}, {}, {}
for r = 1, ranking_count do players_in[r], incoming_in[r] = {}, {} end

local index = 0
for at = AFTER_RANKINGS + 4 + group_count, #ARGV, 3 do
  local header, player, standing = ARGV[at], ARGV[at + 1], ARGV[at + 2]
  local outcome = (no_obstacles and #header == 31) and APPLY or decide(header)
  if outcome == APPLY then
    local high, low = byte(header, 1, 2)
    local rankings = groups[high * 256 + low]
    -- Skip ranking 1 if the sum there already includes this score.
    local skipped = summing and already_in_alltime(header) and 1
    for i = 1, #rankings do
      local ranking = rankings[i]
      if ranking ~= skipped then
        local incoming = incoming_in[ranking]
        local earlier = incoming[player]
        if earlier then
          incoming[player] = merge(earlier, standing)
        else
          local players = players_in[ranking]
          players[#players + 1], incoming[player] = player, standing
        end
      end
    end
  elseif outcome == RECOMPUTE then
    to_recompute[#to_recompute + 1] = index
  elseif outcome == LOCKED then
    locked[#locked + 1] = index
  end
  if watched and outcome ~= LOCKED then touched[#touched + 1] = sub(header, 4, 15) end
  index = index + 1
end

for r = 1, ranking_count do store(r, players_in[r], incoming_in[r], merge) end
if watched then record_touched(touched, write) end
set_records_expiry()
return {OK, write, to_recompute, locked, behind and 1 or 0}
