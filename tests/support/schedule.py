"""Lets minutes pass, each with its run of the schedule and the work that follows."""


def minutes(service, count, seconds=60):
    for _ in range(count):
        service.clock.wait(seconds)
        service.run_schedules()
        service.drain()


def drain_then_minutes(service, count, seconds=60):
    """What is queued runs before any time passes."""
    service.drain()
    minutes(service, count, seconds)
