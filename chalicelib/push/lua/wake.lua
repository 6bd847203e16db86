-- Makes sure that a round will begin after now.
--
-- KEYS: the source's turns; its lanes
-- ARGV: the time; a lane, or none for all that have subscribers
-- Returns the lanes for which the caller must queue that round

local to_queue = {}
for _, lane in ipairs(ARGV[2] and { ARGV[2] } or redis.call('HKEYS', KEYS[2])) do
  if get(lane, 'running') > now then
    set(lane, 'again', 1)
  elseif get(lane, 'queued') <= now then
    set(lane, 'queued', now + QUEUED_FOR)
    to_queue[#to_queue + 1] = lane
  end
end
return to_queue
