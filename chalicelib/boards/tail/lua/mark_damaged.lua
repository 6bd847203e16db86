-- Marks the shard damaged, after an evictor has found that the tail disagrees with Redis.
--
-- KEYS and ARGV 1-4: see tail_shard.lua
-- ARGV from 5: the lease's holder
-- Returns {status}

local status = shard_status(true)
if status == OK and holds_lease(ARGV[5]) then redis.call('HSET', KEYS[1], 'status', 'damaged') end
return {status}
