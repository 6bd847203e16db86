-- Reads players' standings in one shard of a ranking and, if asked, how many are ahead of each.
--
-- KEYS 2-4: the ranking's sort keys, standings and distinct ties
-- ARGV from 2: head width; tie width, or 0 unless ties share ranks; whether ranks are dense; whether to count;
--   the players
-- Returns {status, total, standings (nil for an absent player), entries ahead, distinct ties ahead}

local status = shard_status(false)
if status ~= OK then return {status} end

local head_width, tie_width = tonumber(ARGV[2]), tonumber(ARGV[3])
local standings, ahead, distinct_ahead = get_fields(KEYS[3], ARGV, 6), {}, {}
if ARGV[5] == '1' then
  for i, standing in ipairs(standings) do
    ahead[i], distinct_ahead[i] = 0, 0
    if standing and tie_width == 0 then
      ahead[i] = redis.call('ZRANK', KEYS[2], string.sub(standing, 1, head_width) .. ARGV[5 + i])
    elseif standing then
      local tie = string.sub(standing, 1, tie_width)
      ahead[i] = count_before(KEYS[2], tie)
      if ARGV[4] == '1' then distinct_ahead[i] = count_before(KEYS[4], tie) end
    end
  end
end
return {OK, redis.call('ZCARD', KEYS[2]), standings, ahead, distinct_ahead}
