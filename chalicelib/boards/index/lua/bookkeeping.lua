-- Shared by the scripts that write to a shard: idempotency records, and the log of writes.
--
-- KEYS 2-10, in the order of `Shard.bookkeeping`:
--   RECORDS, OLD_RECORDS   idempotency key -> a flag and the idempotency record
--   PENDING                scores of a sum board that the request has applied and the fan-out has not
--   TOMBSTONES             retracted submissions, and banned or erased players
--   TOUCHED, LOCKS         players written to during a recompute, and players that a recompute has locked
--   LOG                    the numbers of recent writes
--   REGISTRY               the names of the shard's rankings
--   IDS                    the id filter: see ids.lua
-- ARGV[2]: the caller's real time, in seconds

local STATE, RECORDS, OLD_RECORDS, PENDING, TOMBSTONES, TOUCHED, LOCKS, LOG, REGISTRY, IDS = unpack(KEYS, 1, 10)
local HOUR = 3600
local WATCH_MICROSECONDS = 120e6

local RESERVED, APPLIED = 'r', 'a'

-- To bound memory, the current hash replaces the old one every hour. So a record lasts one to two hours.
local function rotate_records()
  local age = tonumber(ARGV[2]) - tonumber(redis.call('HGET', STATE, 'rotated') or 0)
  if age < HOUR then return end
  redis.call('UNLINK', OLD_RECORDS)
  if age >= 2 * HOUR then
    redis.call('UNLINK', RECORDS)
  elseif redis.call('EXISTS', RECORDS) == 1 then
    redis.call('RENAME', RECORDS, OLD_RECORDS)
  end
  redis.call('HSET', STATE, 'rotated', ARGV[2])
end

local function get_record(key)
  return redis.call('HGET', RECORDS, key) or redis.call('HGET', OLD_RECORDS, key)
end

-- An idle board never rotates its records, so the hash also expires.
local function set_records_expiry() redis.call('EXPIRE', RECORDS, 2 * HOUR) end

local function digits(number) return string.format('%.0f', number) end

-- Gives this write the next number, and logs it. confirm.lua uses the number to check that the write is still here.
local function log_write()
  local time = redis.call('TIME')
  local number = math.max(time[1] * 1e6 + time[2], tonumber(redis.call('HGET', STATE, 'written') or 0) + 1)
  local text = digits(number)
  redis.call('HSET', STATE, 'written', text)
  redis.call('ZADD', LOG, text, text)
  return number
end

local function has_lost(write)
  return tonumber(write) > tonumber(redis.call('HGET', STATE, 'forgotten') or 0) and not redis.call('ZSCORE', LOG, write)
end

-- While a recompute reads the ledger, writes record the players they change, so that the recompute skips them.
local function record_touched(digests, write)
  if tonumber(redis.call('HGET', STATE, 'watched_until') or 0) < write then return end
  local pairs_to_add, text = {}, digits(write)
  for i, digest in ipairs(digests) do pairs_to_add[2 * i - 1], pairs_to_add[2 * i] = text, digest end
  call_in_chunks('ZADD', TOUCHED, pairs_to_add)
  redis.call('EXPIRE', TOUCHED, 2 * WATCH_MICROSECONDS / 1e6)
end
