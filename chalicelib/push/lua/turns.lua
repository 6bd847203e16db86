-- Shared by the scripts that take turns. KEYS[1] is the source's turns, and ARGV[1] the time in milliseconds.
--
-- A lane's fields are `queued` and `running`, each a deadline, so that a function which dies blocks nothing for
-- long; `again`, set if it was woken while running; and the `version` of its latest round.

local QUEUED_FOR = 5000
local RUNNING_FOR = 35000 -- Longer than the function may run.
local KEPT_FOR = 3600000

local now = tonumber(ARGV[1])

local function get(lane, field) return tonumber(redis.call('HGET', KEYS[1], lane .. ':' .. field) or 0) end

local function set(lane, field, value)
  redis.call('HSET', KEYS[1], lane .. ':' .. field, string.format('%.0f', value))
  redis.call('PEXPIRE', KEYS[1], KEPT_FOR)
end
