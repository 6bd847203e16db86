"""Finds a Chalice app's functions, and calls them as Lambda does."""

import random
import signal
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NoReturn

from chalice.app import Chalice, Rate, ScheduledEventConfig, SQSEventConfig

from chalicelib import telemetry
from chalicelib.backends.queues import Queue
from infra.aws.resources import QUEUES
from infra.local.failure import StackFailure

GATEWAY_TIMEOUT_SECONDS = 29
LONGEST_TIMEOUT_SECONDS = 900

Handler = Callable[[Any, Any], Any]

_UNIT_SECONDS = {Rate.MINUTES: 60, Rate.HOURS: 3600, Rate.DAYS: 86400}


class LambdaContext:
    function_version = "$LATEST"

    def __init__(self, function_name: str, timeout_seconds: float) -> None:
        self.function_name = function_name
        self.aws_request_id = f"{random.getrandbits(128):032x}"
        self._deadline = time.monotonic() + timeout_seconds

    def get_remaining_time_in_millis(self) -> int:
        return max(0, int((self._deadline - time.monotonic()) * 1000))


class FunctionFailed(Exception):
    """The handler raised or ran out of time. The cause is already in the log."""


class _TimedOut(BaseException):
    """Not an `Exception`, so that the handler cannot catch it and carry on."""


@dataclass(frozen=True)
class Function:
    name: str
    handler: Handler
    timeout_seconds: float

    def invoke(self, event: dict[str, Any]) -> Any:
        """Call this on the main thread: the timeout is a signal, and signals interrupt only that thread."""
        signal.signal(signal.SIGALRM, _time_out)
        try:
            signal.setitimer(signal.ITIMER_REAL, self.timeout_seconds)
            try:
                return self.handler(event, LambdaContext(self.name, self.timeout_seconds))
            finally:
                signal.setitimer(signal.ITIMER_REAL, 0)
        except (Exception, _TimedOut) as error:
            telemetry.logger.exception("A function failed", extra={"function": self.name})
            raise FunctionFailed from error


@dataclass(frozen=True)
class QueueFunction(Function):
    queue: Queue
    batch_size: int


@dataclass(frozen=True)
class ScheduledFunction(Function):
    period_seconds: int


def queue_functions(app: Chalice) -> list[QueueFunction]:
    timeouts = {spec.name: spec.function_timeout for spec in QUEUES}
    found = []
    for source in app.event_sources:
        if isinstance(source, SQSEventConfig):
            queue, handler = Queue(source.queue or ""), app.handler_map[source.name]
            found.append(QueueFunction(source.name, handler, timeouts[queue], queue, source.batch_size))
    return found


def scheduled_functions(app: Chalice) -> list[ScheduledFunction]:
    return [
        ScheduledFunction(source.name, app.handler_map[source.name], LONGEST_TIMEOUT_SECONDS, _period(source))
        for source in app.event_sources
        if isinstance(source, ScheduledEventConfig)
    ]


def socket_handlers(app: Chalice) -> dict[str, Handler]:
    """By route: `$connect`, `$default` and `$disconnect`."""
    return {route: app.handler_map[config.name] for route, config in app.websocket_handlers.items()}


def _period(source: ScheduledEventConfig) -> int:
    rate = source.schedule_expression
    if not isinstance(rate, Rate):
        raise StackFailure(f"The local stack runs only Rate schedules, and {source.name} has another kind.")
    return rate.value * _UNIT_SECONDS[rate.unit]


def _time_out(*_: object) -> NoReturn:
    raise _TimedOut
