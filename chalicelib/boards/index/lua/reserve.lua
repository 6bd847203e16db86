-- Remembers what was decided about submission ids, and says what was decided before.
--
-- ARGV from 3: for each submission, its mark and the decision to keep ('' only looks)
-- Returns {status, the earlier decision or '' for each}

local status = shard_status(false)
if status ~= OK then return {status} end
rotate_marks()

local earlier = {}
for i = 3, #ARGV, 2 do
  local found = get_mark(ARGV[i])
  if not found and ARGV[i + 1] ~= '' then redis.call('HSET', MARKS, ARGV[i], RESERVED .. ARGV[i + 1]) end
  earlier[#earlier + 1] = found and string.sub(found, 2) or ''
end
keep_marks()
return {OK, earlier}
