-- Counts a shard's entries, in Redis and in the tail, and what sorts before each of some keys.
--
-- ARGV from 5: whether to name the items that are no entries; the keys
-- Returns {status, version, floor, total, last update, a tally for each key, shadows, claimed players}
-- A tally: entries certainly ahead; entries of the tail in the key's bucket; the bucket's start and end

local status = shard_status(false)
if status ~= OK then return {status} end

local floor, histogram = redis.call('HGET', TAIL, 'floor'), redis.call('GET', HISTOGRAM)
local width = histogram and string.byte(histogram)
local buckets = histogram and (#histogram - 1) / width or 0

-- Lua's `<` follows the server's locale.
local function precedes(a, b)
  for i = 1, math.min(#a, #b) do
    local x, y = string.byte(a, i), string.byte(b, i)
    if x ~= y then return x < y end
  end
  return #a < #b
end

-- A bucket's start, and the items before it. See Histogram.pack.
local function bucket(index)
  local before, start = struct.unpack('>I6Bc0', histogram, 2 + (index - 1) * width)
  return start, before
end

local function tail_before(index)
  local start, before = bucket(index)
  return before - count_before(SHADOWS, start), start
end

local function bucket_of(key)
  local low, high = 1, buckets
  while low < high do
    local middle = math.ceil((low + high) / 2)
    if precedes(key, (bucket(middle))) then high = middle - 1 else low = middle end
  end
  return low
end

local naming, tallies, shadows = ARGV[5] == '1', {}, {}
for i = 6, #ARGV do
  local key = ARGV[i]
  local tally = {count_before(SORTED, key), 0, '', ''}
  if floor and histogram and precedes(floor, key) then
    local index = bucket_of(key)
    local before, start = tail_before(index)
    tally[1] = tally[1] + before
    if index < buckets and start ~= key then
      local through, following = tail_before(index + 1)
      tally[2], tally[3], tally[4] = through - before, precedes(start, floor) and floor or start, following
      if naming then shadows = redis.call('ZRANGEBYLEX', SHADOWS, '[' .. start, '(' .. key) end
    end
  end
  tallies[i - 5] = tally
end

local total = redis.call('ZCARD', SORTED) + (histogram and tail_before(buckets) or 0)
local updated = redis.call('HGET', KEYS[1], 'updated:' .. ranking)
return {OK, version(), floor, total, updated, tallies, shadows, naming and redis.call('SMEMBERS', CLAIMED) or {}}
