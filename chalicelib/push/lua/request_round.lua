-- Requests a round for partitions, unless one is already queued.
--
-- KEYS: the source's leases; the sizes of its partitions
-- ARGV: the time; a partition, or none for all that have subscribers
-- Returns the partitions for which the caller must queue a round

local to_queue = {}
for _, partition in ipairs(ARGV[2] and { ARGV[2] } or redis.call('HKEYS', KEYS[2])) do
  if get(partition, 'running') > now then
    set(partition, 'again', 1)
  elseif get(partition, 'queued') <= now then
    set(partition, 'queued', now + QUEUED_TIMEOUT_MS)
    to_queue[#to_queue + 1] = partition
  end
end
return to_queue
