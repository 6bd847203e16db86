-- Saves what a round sent and releases its lease, unless a later round has taken the lease.
--
-- KEYS: the source's leases; the partition's sent state
-- ARGV: the time; the partition; the round's version; the new sent state, or '' to delete it
-- Returns 1 if the caller must queue another round

local partition = ARGV[2]
if get(partition, 'version') ~= tonumber(ARGV[3]) then return 0 end

if ARGV[4] == '' then
  redis.call('DEL', KEYS[2])
else
  redis.call('SET', KEYS[2], ARGV[4], 'PX', KEY_TTL_MS)
end
set(partition, 'running', 0)
if get(partition, 'again') == 0 then return 0 end
set(partition, 'queued', now + QUEUED_TIMEOUT_MS)
return 1
