-- Looks ids up in the id filter.
--
-- KEYS: as in bookkeeping.lua
-- ARGV from 3: for each id, its idempotency key and then its time in 6 bytes
-- Returns {status, for each 1 if the player may have used the id, else 0}

local status = shard_status(false)
if status ~= OK then return {status} end

local found = {}
for i = 3, #ARGV do
  local digest, hash, _, time = struct.unpack('>c12c4c4I6', ARGV[i])
  found[i - 2] = find_id(digest, hash, time) == NEW_ID and 0 or 1
end
return {OK, found}
