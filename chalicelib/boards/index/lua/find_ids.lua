-- Looks ids up in the id filter.
--
-- KEYS: as in bookkeeping.lua
-- ARGV from 3: the idempotency keys
-- Returns {status, for each 1 if the player may have used the id, else 0}

local status = shard_status(false)
if status ~= OK then return {status} end

local found = {}
for i = 3, #ARGV do found[i - 2] = find_id(string.sub(ARGV[i], 1, 12), string.sub(ARGV[i], 13, 16)) and 1 or 0 end
return {OK, found}
