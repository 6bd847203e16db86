-- Moves a shard on: raises the revision that callers must have read, and changes its status.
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
-- A lost shard is never given a state by accident: that would pass it off as whole.
if status ~= 'none' and tonumber(redis.call('HGET', KEYS[1], 'revision') or 0) < tonumber(ARGV[1]) then
  redis.call('HSET', KEYS[1], 'revision', ARGV[1])
end
return status
