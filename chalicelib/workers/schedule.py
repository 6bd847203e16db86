"""What runs each minute. No step looks at an idle board, and a run may be late, missed or doubled."""

from functools import partial
from typing import Any

from chalicelib import telemetry
from chalicelib.backends.redis_memory import fullest_percent, shard_memory
from chalicelib.backends.tasks.runner import QUICK_RETRIES
from chalicelib.errors import RedisUnavailable
from chalicelib.wiring.services import Services, current_services


def run_schedule(event: Any) -> None:
    """A step that fails does not stop the others, but does fail the run, so that it is seen."""
    services, failures = current_services(), []
    steps = (
        services.upgrader.start_if_needed,
        services.boards.health.check,
        services.players.copy_missing,
        services.push.checker.start_checks,
        partial(report_redis_memory, services),
        # Last, so that it sends the tasks that the steps above have stored.
        partial(_send_due_tasks, services),
    )
    with telemetry.invocation(event.context.aws_request_id):
        for step in steps:
            try:
                step()
            except Exception as error:  # noqa: BLE001 - raised below
                telemetry.logger.error("A scheduled step failed", exc_info=error)
                telemetry.count("Errors")
                failures.append(error)
    if failures:
        raise failures[0]


def _send_due_tasks(services: Services) -> None:
    due = services.tasks.send_due()
    telemetry.count("FailingTasks", sum(record.failures > QUICK_RETRIES for record in due))
    telemetry.count("OverduePeriods", services.boards.closer.count_overdue(due))


def report_redis_memory(services: Services) -> None:
    """The alarms can't use ElastiCache's own metrics, which are by node, because nodes come and go."""
    try:
        fullest = fullest_percent(shard_memory(services.redis))
    except RedisUnavailable:
        telemetry.count("RedisDown")
        return
    if fullest is not None:
        telemetry.percent("RedisMemory", fullest)
