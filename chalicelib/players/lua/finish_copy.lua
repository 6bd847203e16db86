-- Marks a partition's copy complete, unless Redis has lost data or another copy has begun since this one began.
--
-- KEYS: the token of the copy under way; the partition's "complete" flag
-- ARGV: this copy's token
-- Returns nothing

if redis.call('GET', KEYS[1]) == ARGV[1] then redis.call('RENAME', KEYS[1], KEYS[2]) end
