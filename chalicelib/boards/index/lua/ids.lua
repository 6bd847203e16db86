-- The id filter, which says whether a player may have used an id before, however long ago.
--
-- IDS maps a player's digest to the four-byte hashes of their ids, joined. Once that field is full, further hashes
-- go to one of 256 more fields, by their first byte, so that a write never copies a long string.
--
-- Ids that carry their time (see model/id_times.py) have a field of their own, which does not keep growing:
--   the time up to which hashes were dropped, 6 bytes | the newest time, 6 | the hashes of the later ids

local FULL_IDS = 1024
local TIMED, NO_TIMED_IDS = ':t', string.rep('\0', 12)
-- Hashes are dropped after a pause if possible, because earlier ids are then unlikely to be still on their way.
local BYTES_BEFORE_A_DROP, PAUSE_MILLISECONDS = 128, 600000

local NEW_ID, USED_ID, OLD_ID = 0, 1, 2

local function find_hash(digest, hash)
  local field, hashes = digest, redis.call('HGET', IDS, digest) or ''
  if string.find(hashes, hash, 1, true) then return USED_ID end
  if #hashes >= FULL_IDS then
    field = digest .. string.sub(hash, 1, 1)
    hashes = redis.call('HGET', IDS, field) or ''
    if string.find(hashes, hash, 1, true) then return USED_ID end
  end
  return NEW_ID, field, hashes
end

-- `time` is 0 if the id has none. OLD_ID means that only the ledger can tell.
-- For a new id, it also returns the field that takes its hash, and what goes before the hash.
local function find_id(digest, hash, time, time_is_trusted)
  local answer, field, hashes = find_hash(digest, hash)
  if answer == USED_ID or time == 0 then return answer, field, hashes end
  local timed = redis.call('HGET', IDS, digest .. TIMED) or NO_TIMED_IDS
  local dropped, newest = struct.unpack('>I6I6', timed)
  if string.find(timed, hash, 13, true) then return USED_ID end
  if time <= dropped then return OLD_ID end
  if not time_is_trusted then return NEW_ID, field, hashes end
  if #timed >= FULL_IDS or (#timed >= BYTES_BEFORE_A_DROP and time > newest + PAUSE_MILLISECONDS) then
    dropped, timed = newest, NO_TIMED_IDS
  end
  return NEW_ID, digest .. TIMED, struct.pack('>I6I6', dropped, math.max(newest, time)) .. string.sub(timed, 13)
end

local function replace_ids(digest, hashes, timed)
  if timed == '' then redis.call('HDEL', IDS, digest .. TIMED) else redis.call('HSET', IDS, digest .. TIMED, timed) end
  if redis.call('HSTRLEN', IDS, digest) >= FULL_IDS then
    for first_byte = 0, 255 do redis.call('HDEL', IDS, digest .. string.char(first_byte)) end
  end
  if hashes == '' then return redis.call('HDEL', IDS, digest) end
  redis.call('HSET', IDS, digest, string.sub(hashes, 1, FULL_IDS))
  local by_field = {}
  for at = FULL_IDS + 1, #hashes, 4 do
    local field = digest .. string.sub(hashes, at, at)
    by_field[field] = by_field[field] or {}
    table.insert(by_field[field], string.sub(hashes, at, at + 3))
  end
  for field, own in pairs(by_field) do redis.call('HSET', IDS, field, table.concat(own)) end
end
