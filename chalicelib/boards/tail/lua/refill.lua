-- Makes the best of the tail resident, and moves the floor past them.
--
-- ARGV from 5: the holder; the new floor, or '' if that was all of the tail; pairs of player and standing
-- Returns {status, whether the lease still held}

local status = shard_status(true)
if status ~= OK then return {status} end
if not holds_lease(ARGV[5]) then return {OK, 0} end

load_players(7)
if ARGV[6] == '' then redis.call('HDEL', TAIL, 'floor') else redis.call('HSET', TAIL, 'floor', ARGV[6]) end
return {OK, 1}
