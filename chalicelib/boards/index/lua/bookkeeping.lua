-- Shared by the scripts that write to a shard: marks, and the log of writes.
--
-- KEYS 2-9, in the order of `Shard.bookkeeping`. ARGV[2]: the caller's real time, in seconds.

local STATE, MARKS, OLD_MARKS, PENDING, TOMBSTONES, TOUCHED, LOCKS, LOG, REGISTRY = unpack(KEYS, 1, 9)
local HOUR = 3600
local WATCH_MICROSECONDS = 120e6

-- A mark is a flag and then what was decided about a submission id. Marks cost memory, so they live in two
-- hashes that take turns: each lasts from one to two hours.
local RESERVED, APPLIED = 'r', 'a'

local function rotate_marks()
  local age = tonumber(ARGV[2]) - tonumber(redis.call('HGET', STATE, 'rotated') or 0)
  if age < HOUR then return end
  redis.call('UNLINK', OLD_MARKS)
  if age >= 2 * HOUR then
    redis.call('UNLINK', MARKS)
  elseif redis.call('EXISTS', MARKS) == 1 then
    redis.call('RENAME', MARKS, OLD_MARKS)
  end
  redis.call('HSET', STATE, 'rotated', ARGV[2])
end

local function get_mark(mark)
  return redis.call('HGET', MARKS, mark) or redis.call('HGET', OLD_MARKS, mark)
end

-- So that a board which falls idle gives its marks' memory back.
local function keep_marks() redis.call('EXPIRE', MARKS, 2 * HOUR) end

local function whole(number) return string.format('%.0f', number) end

-- Numbers this write, in rising order. Whoever keeps the number can later tell whether Redis still has the write.
local function log_write()
  local time = redis.call('TIME')
  local number = math.max(time[1] * 1e6 + time[2], tonumber(redis.call('HGET', STATE, 'written') or 0) + 1)
  local text = whole(number)
  redis.call('HSET', STATE, 'written', text)
  redis.call('ZADD', LOG, text, text)
  return number
end

-- While a recompute is reading the ledger, writes note whom they touch, so that it does not undo them.
local function note_touched(digests, write)
  if tonumber(redis.call('HGET', STATE, 'watched_until') or 0) < write then return end
  local pairs_to_add, text = {}, whole(write)
  for i, digest in ipairs(digests) do pairs_to_add[2 * i - 1], pairs_to_add[2 * i] = text, digest end
  call_in_chunks('ZADD', TOUCHED, pairs_to_add)
  redis.call('EXPIRE', TOUCHED, 2 * WATCH_MICROSECONDS / 1e6)
end
