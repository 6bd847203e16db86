-- Sets a key. Unlike the command, a script can be allowed to run in a full Redis.
--
-- KEYS: the key
-- ARGV: the value
-- Returns nothing

redis.call('SET', KEYS[1], ARGV[1])
