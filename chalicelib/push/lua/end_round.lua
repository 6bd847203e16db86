-- Gives a lane's turn back, unless a later round has taken it.
--
-- KEYS: the source's turns; what the lane was last sent
-- ARGV: the time; the lane; the round's version; what the lane has now been sent, or '' to forget it
-- Returns 1 if the caller must queue another round

local lane = ARGV[2]
if get(lane, 'version') ~= tonumber(ARGV[3]) then return 0 end

if ARGV[4] == '' then
  redis.call('DEL', KEYS[2])
else
  redis.call('SET', KEYS[2], ARGV[4], 'PX', KEPT_FOR)
end
set(lane, 'running', 0)
if get(lane, 'again') == 0 then return 0 end
set(lane, 'queued', now + QUEUED_FOR)
return 1
