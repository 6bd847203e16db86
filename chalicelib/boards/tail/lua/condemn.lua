-- Marks the shard damaged, for a keeper that has found the tail at odds with its histogram.
--
-- ARGV from 5: the holder
-- Returns {status}

local status = shard_status(true)
if status == OK and holds_lease(ARGV[5]) then redis.call('HSET', KEYS[1], 'status', 'damaged') end
return {status}
