-- Raises a node's heartbeat counter, if it matches the copy in DynamoDB.
--
-- KEYS: the counter
-- ARGV: the copy, or 0 if there is none
-- Returns {the counter's next value, whether it matched and was raised}

local counter, copy = tonumber(redis.call('GET', KEYS[1]) or 0), tonumber(ARGV[1])

-- A counter that is one ahead is not a loss: two schedules overlapped, or one died before it wrote the copy.
if copy > 0 and (counter == copy or counter == copy + 1) then return {redis.call('INCR', KEYS[1]), 1} end
return {math.max(counter, copy) + 1, 0}
