-- Stores a copy of a DynamoDB item, unless a later revision is there already.
--
-- KEYS: the copy
-- ARGV: the value, which starts with its revision and a colon; seconds to live, or 0 for ever

local function revision(value) return tonumber(string.match(value, '^%d+')) end

local stored = redis.call('GET', KEYS[1])
if stored and revision(stored) > revision(ARGV[1]) then return 0 end
if ARGV[2] == '0' then
  redis.call('SET', KEYS[1], ARGV[1])
else
  redis.call('SET', KEYS[1], ARGV[1], 'EX', ARGV[2])
end
return 1
