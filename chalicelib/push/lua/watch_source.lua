-- Records that a board or contest has a subscriber.
--
-- KEYS: the watched sources
-- ARGV: the time; the source
-- Returns nothing

redis.call('ZADD', KEYS[1], ARGV[1], ARGV[2])
