-- Takes a lane's turn. The version is the time, so it goes on rising after Redis has been emptied.
--
-- KEYS: the source's turns; what the lane was last sent; its seats
-- ARGV: the time; the lane
-- Returns nil if another round is running, else the version, what was last sent, and the subscriptions

local lane = ARGV[2]
local running = get(lane, 'running')
if running > now then
  set(lane, 'again', 1)
  return false
end
-- The last round never ended, so nobody knows what it sent.
if running > 0 then redis.call('DEL', KEYS[2]) end

local version = math.max(now, get(lane, 'version') + 1)
set(lane, 'version', version)
set(lane, 'running', now + RUNNING_FOR)
set(lane, 'queued', 0)
set(lane, 'again', 0)
return { version, redis.call('GET', KEYS[2]), redis.call('HVALS', KEYS[3]) }
