"""What runs each minute. A run may be late, missed or doubled, so each step only hands out what is due."""

from typing import Any

from chalicelib import telemetry
from chalicelib.wiring.services import current_services
from chalicelib.workers import closing, fantasy, live, operations, repair, tail

_STEPS = [
    *repair.SCHEDULED,
    *closing.SCHEDULED,
    *tail.SCHEDULED,
    *fantasy.SCHEDULED,
    *live.SCHEDULED,
    *operations.SCHEDULED,
]


def run_schedule(event: Any) -> None:
    """A step that fails does not stop the others, but does fail the run, so that it is seen."""
    failures = []
    with telemetry.invocation(event.context.aws_request_id):
        for step in _STEPS:
            try:
                step(current_services())
            except Exception as error:  # noqa: BLE001 - raised below
                telemetry.logger.error("A scheduled step failed", exc_info=error)
                telemetry.count("Errors")
                failures.append(error)
    if failures:
        raise failures[0]
