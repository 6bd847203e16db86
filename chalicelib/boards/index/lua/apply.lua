-- Applies submissions to a shard's rankings, each at most once. Ranking 1 is global all-time.
--
-- It runs twice for a submission: in the handler, for ranking 1 alone, and in the fan-out, for all. Either may
-- run again, late, or not at all.
--
-- ARGV after the rankings: the stage; the number of groups; each group, as its rankings in two bytes apiece;
--   then for each submission a header, the player and the standing
-- A header: group (2 bytes), whether the ledger knew the id (1), mark (20), receipt (8), decision (the rest,
--   and empty for an id that can't come again)
-- Returns {status, the write's number, submissions whose player needs recomputing, submissions to try again}

local fanning_out = ARGV[AFTER_RANKINGS] == 'fan-out'
local status = shard_status(fanning_out)
if status ~= OK then return {status} end
rotate_marks()

local groups, group_count = {}, tonumber(ARGV[AFTER_RANKINGS + 1])
for g = 1, group_count do
  local packed, rankings = ARGV[AFTER_RANKINGS + 1 + g], {}
  for at = 1, #packed, 2 do rankings[#rankings + 1] = struct.unpack('>I2', packed, at) end
  groups[g] = rankings
end

local write = fanning_out and log_write() or 0
local has_tombstones = redis.call('EXISTS', TOMBSTONES) == 1
local has_locks = fanning_out and redis.call('EXISTS', LOCKS) == 1
local watched = fanning_out and tonumber(redis.call('HGET', STATE, 'watched_until') or 0) >= write
local unhindered, summing = not (has_tombstones or has_locks), operator == 'sum'
local APPLY, SKIP, RECOMPUTE, LOCKED = 1, 2, 3, 4

local function is_buried(header)
  local found = redis.call('HMGET', TOMBSTONES, sub(header, 4, 15), sub(header, 4, 23))
  return found[2] or (found[1] and not sorts_before(found[1], sub(header, 24, 31), 1))
end

local function admit(header)
  if has_locks and tonumber(redis.call('ZSCORE', LOCKS, sub(header, 4, 15)) or 0) > write then return LOCKED end
  local mark, decision = sub(header, 4, 23), sub(header, 32)
  local found = decision ~= '' and get_mark(mark)
  if found == APPLIED .. decision then return SKIP end
  -- Marks can't tell what an id that outlived its own has done, nor a tombstone whether it still holds.
  local contested = found and found ~= RESERVED .. decision
  if contested or byte(header, 3) == 1 or (has_tombstones and is_buried(header)) then
    return fanning_out and RECOMPUTE or SKIP
  end
  if fanning_out and decision ~= '' then redis.call('HSET', MARKS, mark, APPLIED .. decision) end
  return APPLY
end

-- Adding twice is the one harm a repeat can do, so the handler leaves a note for the fan-out.
local function already_in_alltime(header)
  if fanning_out then return redis.call('ZREM', PENDING, sub(header, 4, 31)) == 1 end
  return redis.call('ZADD', PENDING, 0, sub(header, 4, 31)) == 0
end

local players_in, incoming_in, touched, to_recompute, locked = {}, {}, {}, {}, {}
for r = 1, ranking_count do players_in[r], incoming_in[r] = {}, {} end

local index = 0
for at = AFTER_RANKINGS + 2 + group_count, #ARGV, 3 do
  local header, player, standing = ARGV[at], ARGV[at + 1], ARGV[at + 2]
  local outcome = (unhindered and #header == 31) and APPLY or admit(header)
  if outcome == APPLY then
    local high, low = byte(header, 1, 2)
    local rankings, skipped = groups[high * 256 + low], summing and already_in_alltime(header) and 1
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
if watched then note_touched(touched, write) end
keep_marks()
return {OK, write, to_recompute, locked}
