-- Stores an idempotency record for each key that has none, and returns the records that were there already.
--
-- KEYS: as in bookkeeping.lua
-- ARGV from 3: for each submission, its idempotency key and the record to store ('' stores nothing)
-- Returns {status, the earlier record or '' for each}

local status = shard_status(false)
if status ~= OK then return {status} end
rotate_records()

local earlier = {}
for i = 3, #ARGV, 2 do
  local found = get_record(ARGV[i])
  if not found and ARGV[i + 1] ~= '' then redis.call('HSET', RECORDS, ARGV[i], RESERVED .. ARGV[i + 1]) end
  earlier[#earlier + 1] = found and string.sub(found, 2) or ''
end
set_records_expiry()
return {OK, earlier}
