-- Counts what sorts before each of some keys, or beginnings of keys, in one shard of a ranking.
--
-- KEYS 2-4: the ranking's sort keys, standings and distinct ties
-- ARGV from 2: tie width if ranks are dense, else 0; the keys
-- Returns {status, total, entries before each, distinct ties before each}

local status = shard_status(false)
if status ~= OK then return {status} end

local tie_width, before, distinct_before = tonumber(ARGV[2]), {}, {}
for i = 3, #ARGV do
  before[i - 2] = count_before(KEYS[2], ARGV[i])
  distinct_before[i - 2] = tie_width > 0 and count_before(KEYS[4], string.sub(ARGV[i], 1, tie_width)) or 0
end
return {OK, redis.call('ZCARD', KEYS[2]), before, distinct_before}
