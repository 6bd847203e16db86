-- Counts a shard's entries, in Redis and in the tail, and the entries ahead of each of some sort keys.
--
-- KEYS and ARGV 1-4: see tail_shard.lua
-- ARGV from 5: 1 to list the items that are out of date, or else 0; the sort keys
-- Returns {status, version, cutoff, total, last update, a count for each key, superseded keys, the batch's players}
-- A count is {entries certainly ahead, tail entries in the key's bucket, the bucket's start, its end}

local status = shard_status(false)
if status ~= OK then return {status} end

local cutoff, histogram = redis.call('HGET', TAIL, 'floor'), redis.call('GET', HISTOGRAM)
local width = histogram and string.byte(histogram)
local buckets = histogram and (#histogram - 1) / width or 0

-- Compares bytes, because Lua's `<` follows the server's locale.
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
  return before - count_before(SUPERSEDED, start), start
end

local function bucket_of(key)
  local low, high = 1, buckets
  while low < high do
    local middle = math.ceil((low + high) / 2)
    if precedes(key, (bucket(middle))) then high = middle - 1 else low = middle end
  end
  return low
end

local list_stale, counts, superseded = ARGV[5] == '1', {}, {}
for i = 6, #ARGV do
  local key = ARGV[i]
  local count = {count_before(SORTED, key), 0, '', ''}
  if cutoff and histogram and precedes(cutoff, key) then
    local index = bucket_of(key)
    local before, start = tail_before(index)
    count[1] = count[1] + before
    if index < buckets and start ~= key then
      local through, following = tail_before(index + 1)
      count[2], count[3], count[4] = through - before, precedes(start, cutoff) and cutoff or start, following
      if list_stale then superseded = redis.call('ZRANGEBYLEX', SUPERSEDED, '[' .. start, '(' .. key) end
    end
  end
  counts[i - 5] = count
end

local total = redis.call('ZCARD', SORTED) + (histogram and tail_before(buckets) or 0)
local updated = redis.call('HGET', KEYS[1], 'updated:' .. ranking)
return {OK, version(), cutoff, total, updated, counts, superseded, list_stale and redis.call('SMEMBERS', BATCH) or {}}
