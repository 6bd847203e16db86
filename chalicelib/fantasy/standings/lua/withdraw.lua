-- Stops serving a contest's snapshots if the newest is older than a version known to have existed.
--
-- KEYS: the snapshots, scored by version; the highest version offered
-- ARGV: that version; seconds to live

local version = tonumber(ARGV[1])
local newest = redis.call('ZREVRANGE', KEYS[1], 0, 0, 'WITHSCORES')
if tonumber(newest[2] or 0) >= version then return 0 end

redis.call('DEL', KEYS[1])
if tonumber(redis.call('GET', KEYS[2]) or -1) < version then
  redis.call('SET', KEYS[2], ARGV[1], 'EX', ARGV[2])
end
return 1
