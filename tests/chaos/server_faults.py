"""The faults of a Redis that has one node."""


def kill_redis(run):
    """Its data is saved first, but it is gone for a while."""
    run.env.redis.client.save()
    _restart(run, "Redis killed")


def empty_redis(run):
    run.until(run.env.redis.client.dbsize)
    run.env.redis.client.flushall()
    run.env.tally.add("Redis emptied")


def roll_redis_back(run):
    with run.expecting_replay():
        run.env.redis.client.save()
        run.await_replayable_write()
        _restart(run, "Redis rolled back")


def _restart(run, fault):
    run.env.redis.kill()
    run.env.tally.add(fault)
    run.allow_more()
    run.wait(1)
    run.env.redis.start()
