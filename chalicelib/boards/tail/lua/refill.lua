-- Loads the best entries of the tail into Redis, and moves the cutoff down past them.
--
-- KEYS and ARGV 1-4: see tail_shard.lua
-- ARGV from 5: the lease's holder; the new cutoff, or '' if that was all of the tail; pairs of player and standing
-- Returns {status, whether the lease still held}

local status = shard_status(true)
if status ~= OK then return {status} end
if not holds_lease(ARGV[5]) then return {OK, 0} end

-- Deleting first lets this run in a full Redis, where a refusal would stop the eviction. See begin_batch.lua.
redis.call('HDEL', TAIL, 'floor')
load_players(7)
if ARGV[6] ~= '' then redis.call('HSET', TAIL, 'floor', ARGV[6]) end
return {OK, 1}
