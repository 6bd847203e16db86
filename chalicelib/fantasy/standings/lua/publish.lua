-- Makes a snapshot a contest's current one, unless a later one has been offered or nothing has changed.
--
-- KEYS: the snapshots, scored by version, each as "time fingerprint JSON"; the highest version offered
-- ARGV: version; fingerprint; JSON, or '' only to ask whether it is wanted; the time;
--       the time before which a replaced snapshot is forgotten; seconds to live; '1' to replace an equal one
-- Returns an Outcome of stores/fantasy/snapshots.py and the current version. After publishing a snapshot,
-- it adds the two before it.

local UNWANTED, WANTED, PUBLISHED = 0, 1, 2
local version, fingerprint, forced = tonumber(ARGV[1]), ARGV[2], ARGV[7] == '1'

local offered = tonumber(redis.call('GET', KEYS[2]) or -1)
local newest = redis.call('ZREVRANGE', KEYS[1], 0, 1, 'WITHSCORES')
local current = tonumber(newest[2] or 0)
if version < offered then return {UNWANTED, current} end

local unchanged = newest[1] and (version == current or string.match(newest[1], ' (%S+)') == fingerprint)
if unchanged and not forced then
  redis.call('SET', KEYS[2], ARGV[1], 'EX', ARGV[6])
  redis.call('EXPIRE', KEYS[1], ARGV[6])
  return {UNWANTED, current}
end
if ARGV[3] == '' then return {WANTED, current} end

if version == current then redis.call('ZREM', KEYS[1], newest[1]) end
redis.call('ZADD', KEYS[1], ARGV[1], ARGV[4] .. ' ' .. fingerprint .. ' ' .. ARGV[3])
redis.call('SET', KEYS[2], ARGV[1], 'EX', ARGV[6])
redis.call('EXPIRE', KEYS[1], ARGV[6])

-- The oldest goes once its successor is old enough. Two always stay, for previous ranks.
while redis.call('ZCARD', KEYS[1]) > 2 do
  local successor = redis.call('ZRANGE', KEYS[1], 1, 1)[1]
  if tonumber(string.match(successor, '^%d+')) >= tonumber(ARGV[5]) then break end
  redis.call('ZPOPMIN', KEYS[1])
end
if version == current then return {PUBLISHED, version, newest[1]} end
return {PUBLISHED, version, newest[1], newest[3]}
