-- Gives up the keeper's lease. The ranking stays on the schedule's list unless nothing is left to do.
--
-- ARGV from 5: the holder; fewest and most hot entries
-- Returns {status}

if not holds_lease(ARGV[5]) then return {OK} end
redis.call('HDEL', TAIL, 'holder', 'held_until')

local waiting, low = backlog(tonumber(ARGV[6]), tonumber(ARGV[7]))
if waiting > 0 or low or redis.call('EXISTS', PINS) == 1 then
  redis.call('HSET', UNTENDED, ranking, 0)
else
  redis.call('HDEL', UNTENDED, ranking)
end
return {OK}
