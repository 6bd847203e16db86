"""The disasters that only a cluster has."""


def fail_over(storm):
    """Kills a primary, and brings it back once its replica has taken over."""
    cluster = storm.world.redis
    primary = cluster.primary_holding_most()
    storm.allow_more()
    primary.kill()
    storm.world.note("primaries killed")
    storm.until(lambda: cluster.is_settled(without=primary))
    primary.start()
    storm.until(cluster.is_settled)


def move_slots(storm):
    for _ in storm.world.redis.move_busy_slots():
        storm.world.note("slots moved")
        storm.allow_more(0.002)
        storm.wait(0.1)
