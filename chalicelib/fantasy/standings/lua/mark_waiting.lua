-- Records that a contest's next snapshot waits for room, and keeps its present ones from expiring.
--
-- KEYS[1]  the contest's snapshots
-- KEYS[2]  the highest version offered so far
-- KEYS[3]  exists while a snapshot waits for room
-- ARGV[1]  the keys' TTL in seconds
-- Returns  nothing

redis.call('EXPIRE', KEYS[1], ARGV[1])
redis.call('EXPIRE', KEYS[2], ARGV[1])
redis.call('SET', KEYS[3], 1, 'EX', ARGV[1])
