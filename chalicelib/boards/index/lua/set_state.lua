-- Changes a shard's status, and raises the revision of the board that callers must have read.
--
-- KEYS: the shard's state
-- ARGV: the board's revision; the new status, or ''; the statuses that it may replace ('none': no state yet)
-- Returns the status that the shard now has

local status = redis.call('HGET', KEYS[1], 'status') or 'none'
for i = 3, #ARGV do
  if ARGV[i] == status then
    status = ARGV[2]
    redis.call('HSET', KEYS[1], 'status', status)
    break
  end
end
-- Writing to a lost shard would create its state, and it would then look complete.
if status ~= 'none' and tonumber(redis.call('HGET', KEYS[1], 'revision') or 0) < tonumber(ARGV[1]) then
  redis.call('HSET', KEYS[1], 'revision', ARGV[1])
end
return status
