"""The Redis faults that only a cluster has."""


def fail_over(run):
    """Kills a primary, and brings it back once its replica has taken over."""
    cluster = run.env.redis
    primary = cluster.primary_holding_most()
    run.allow_more()
    primary.kill()
    run.env.count_fault("primaries killed")
    run.until(lambda: cluster.is_settled(without=primary))
    primary.start()
    run.until(cluster.is_settled)


def empty_primary(run):
    run.env.redis.primary_holding_most().client.flushall()
    run.env.count_fault("Redis emptied")


def move_slots(run):
    for _ in run.env.redis.move_busy_slots():
        run.env.count_fault("slots moved")
        run.allow_more(0.002)
        run.wait(0.1)
