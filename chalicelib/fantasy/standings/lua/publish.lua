-- Makes a snapshot a contest's current one, unless it is outdated or the standings are unchanged.
--
-- KEYS[1]  the contest's snapshots: a sorted set of "time fingerprint JSON", scored by version
-- KEYS[2]  the highest version offered so far, published or not
-- KEYS[3]  exists while a snapshot waits for room
-- ARGV[1]  version
-- ARGV[2]  fingerprint
-- ARGV[3]  the snapshot as JSON, or '' to ask only whether it is needed
-- ARGV[4]  the current time
-- ARGV[5]  snapshots that were replaced before this time are deleted
-- ARGV[6]  the keys' TTL in seconds
-- ARGV[7]  '1' to publish even if the standings are unchanged
-- Returns  {status, current version}. After PUBLISHED, up to two replaced snapshots follow, newest first.

local SKIPPED, NEEDED, PUBLISHED = 0, 1, 2
local version, fingerprint, forced = tonumber(ARGV[1]), ARGV[2], ARGV[7] == '1'

local offered = tonumber(redis.call('GET', KEYS[2]) or -1)
local newest = redis.call('ZREVRANGE', KEYS[1], 0, 1, 'WITHSCORES')
local current = tonumber(newest[2] or 0)
if version < offered then return {SKIPPED, current} end

local unchanged = newest[1] and (version == current or string.match(newest[1], ' (%S+)') == fingerprint)
if unchanged and not forced then
  redis.call('SET', KEYS[2], ARGV[1], 'EX', ARGV[6])
  redis.call('EXPIRE', KEYS[1], ARGV[6])
  redis.call('DEL', KEYS[3])
  return {SKIPPED, current}
end
if ARGV[3] == '' then return {NEEDED, current} end

if version == current then redis.call('ZREM', KEYS[1], newest[1]) end
redis.call('ZADD', KEYS[1], ARGV[1], ARGV[4] .. ' ' .. fingerprint .. ' ' .. ARGV[3])
redis.call('SET', KEYS[2], ARGV[1], 'EX', ARGV[6])
redis.call('EXPIRE', KEYS[1], ARGV[6])
redis.call('DEL', KEYS[3])

-- Delete snapshots that were replaced long enough ago. Always keep two, for previous ranks.
while redis.call('ZCARD', KEYS[1]) > 2 do
  local successor = redis.call('ZRANGE', KEYS[1], 1, 1)[1]
  if tonumber(string.match(successor, '^%d+')) >= tonumber(ARGV[5]) then break end
  redis.call('ZPOPMIN', KEYS[1])
end
if version == current then return {PUBLISHED, version, newest[1]} end
return {PUBLISHED, version, newest[1], newest[3]}
