-- Counts one player's submissions over a sliding hour. A retry is not counted again.
--
-- KEYS: the player's submissions on a board, by time
-- ARGV: the limit, then for each submission its id and content as a hash, and its time in microseconds
-- Returns for each submission 0, or the seconds until there is room

local HOUR = 3600e6
local limit, waits = tonumber(ARGV[1]), {}

for i = 2, #ARGV, 2 do
  local submission, time, wait = ARGV[i], tonumber(ARGV[i + 1]), 0
  redis.call('ZREMRANGEBYSCORE', KEYS[1], '-inf', string.format('%.0f', time - HOUR))
  if not redis.call('ZSCORE', KEYS[1], submission) then
    local excess = redis.call('ZCARD', KEYS[1]) - limit
    if excess < 0 then
      redis.call('ZADD', KEYS[1], ARGV[i + 1], submission)
    else
      local oldest = redis.call('ZRANGE', KEYS[1], excess, excess, 'WITHSCORES')[2]
      wait = math.max(1, math.ceil((oldest + HOUR - time) / 1e6))
    end
  end
  waits[#waits + 1] = wait
end
redis.call('EXPIRE', KEYS[1], HOUR / 1e6)
return waits
