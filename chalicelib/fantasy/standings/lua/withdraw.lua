-- Deletes a contest's snapshots if the newest is older than a version that is known to have existed.
--
-- KEYS[1]  the contest's snapshots, scored by version
-- KEYS[2]  the highest version offered so far
-- ARGV[1]  the known version
-- ARGV[2]  the TTL of KEYS[2] in seconds
-- Returns  1 if the snapshots were deleted, otherwise 0

local version = tonumber(ARGV[1])
local newest = redis.call('ZREVRANGE', KEYS[1], 0, 0, 'WITHSCORES')
if tonumber(newest[2] or 0) >= version then return 0 end

redis.call('DEL', KEYS[1])
if tonumber(redis.call('GET', KEYS[2]) or -1) < version then
  redis.call('SET', KEYS[2], ARGV[1], 'EX', ARGV[2])
end
return 1
