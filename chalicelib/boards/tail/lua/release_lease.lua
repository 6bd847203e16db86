-- Gives up the evictor's lease, and takes the ranking off the backlog if nothing is left to do.
--
-- KEYS and ARGV 1-4: see tail_shard.lua
-- ARGV from 5: the lease's holder; fewest and most hot entries
-- Returns {status}

if not holds_lease(ARGV[5]) then return {OK} end
redis.call('HDEL', TAIL, 'holder', 'held_until')

local waiting, low = backlog(tonumber(ARGV[6]), tonumber(ARGV[7]))
if waiting > 0 or low or redis.call('EXISTS', PINS) == 1 then
  redis.call('HSET', BACKLOG, ranking, 0)
else
  redis.call('HDEL', BACKLOG, ranking)
end
return {OK}
