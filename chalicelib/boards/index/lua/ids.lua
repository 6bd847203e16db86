-- The id filter, which says whether a player may have used an id before, however long ago.
--
-- IDS maps a player's digest to the four-byte hashes of their ids, joined. Once that field is full, further hashes
-- go to one of 256 more fields, by their first byte, so that a write never copies a long string.

local FULL_IDS = 1024

-- Returns whether the hash is there, and the field that has it or would take it, with that field's content.
local function find_id(digest, hash)
  local field, hashes = digest, redis.call('HGET', IDS, digest) or ''
  if string.find(hashes, hash, 1, true) then return true end
  if #hashes >= FULL_IDS then
    field = digest .. string.sub(hash, 1, 1)
    hashes = redis.call('HGET', IDS, field) or ''
  end
  return string.find(hashes, hash, 1, true) ~= nil, field, hashes
end

local function replace_ids(digest, hashes)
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
