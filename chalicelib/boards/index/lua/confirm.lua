-- Checks that a shard still has certain writes.
--
-- KEYS: the shard's state; its log
-- ARGV: the numbers of those writes
-- Returns {the shard's status, the writes that it lacks, its latest write, the board's revision}

local state = redis.call('HMGET', KEYS[1], 'status', 'forgotten', 'written', 'revision')
if not state[1] or state[1] == 'retired' then return {state[1] or 'none', {}, 0, 0} end

local forgotten, lost = tonumber(state[2] or 0), {}
for _, write in ipairs(ARGV) do
  if tonumber(write) > forgotten and not redis.call('ZSCORE', KEYS[2], write) then lost[#lost + 1] = write end
end
return {state[1], lost, state[3] or 0, state[4] or 0}
