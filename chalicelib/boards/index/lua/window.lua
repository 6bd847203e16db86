-- Reads the entries on either side of a point in one shard of a ranking.
--
-- KEYS 2-4: the ranking's sort keys, standings and distinct ties
-- ARGV from 2: the ranking's name; head width; tie width, or 0 unless ties share ranks; whether ranks are
--   dense; whether metadata is wanted; 'offset', 'key' or 'player'; that value; entries before; entries from it on
-- Returns {status, total, last update, entries before the point (-1: no such player), entries before the first
--   returned, their keys, entries and distinct ties strictly ahead of the first, their standings}

local status = shard_status(false)
if status ~= OK then return {status} end

local keys, standings, distinct = KEYS[2], KEYS[3], KEYS[4]
local head_width, tie_width, kind, point = tonumber(ARGV[3]), tonumber(ARGV[4]), ARGV[7], ARGV[8]
local state = redis.call('HMGET', KEYS[1], 'updated:' .. ARGV[2], 'metadata')
local total = redis.call('ZCARD', keys)

local position
if kind == 'offset' then
  position = math.min(tonumber(point), total)
elseif kind == 'key' then
  position = count_before(keys, point)
else
  local standing = redis.call('HGET', standings, point)
  if not standing then return {OK, total, state[1], -1, 0, {}, 0, 0, {}} end
  position = redis.call('ZRANK', keys, string.sub(standing, 1, head_width) .. point)
end

local first, last = math.max(0, position - tonumber(ARGV[9])), position + tonumber(ARGV[10]) - 1
local found = last >= first and redis.call('ZRANGE', keys, first, last) or {}

local ahead, distinct_ahead = first, 0
if tie_width > 0 and first > 0 and found[1] then
  local tie = string.sub(found[1], 1, tie_width)
  ahead = count_before(keys, tie)
  if ARGV[5] == '1' then distinct_ahead = count_before(distinct, tie) end
end

local players = {}
if ARGV[6] == '1' and state[2] then
  for i, key in ipairs(found) do players[i] = string.sub(key, head_width + 1) end
end
return {OK, total, state[1], position, first, found, ahead, distinct_ahead, get_fields(standings, players, 1)}
