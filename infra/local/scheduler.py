"""Runs the scheduled functions: on schedule by the service's clock, and on request."""

import asyncio
import time
import uuid
from contextlib import suppress
from typing import Any

from chalicelib.clock import SECOND, Clock, to_datetime
from infra.local.environment import ACCOUNT, REGION
from infra.local.functions import FunctionFailed, ScheduledFunction
from infra.local.signalling import Activity, GracefulStop, Wakeup, shared_integer

# Sleep does not count time that a laptop spends suspended, so the clock is read at least this often.
_LONGEST_SLEEP_SECONDS = 5


class Scheduler:
    def __init__(self, functions: list[ScheduledFunction], clock: Clock) -> None:
        self.activity = Activity()
        self._functions = functions
        self._clock = clock
        self._wakeup = Wakeup()
        self._last_requested_run = shared_integer()  # That run's start time, written when it ends.

    def run(self) -> None:
        stop = GracefulStop(self._wakeup)
        # The minute's schedule also runs at the start. Until it has, every score reads its player from DynamoDB.
        due = {f: self._next_run(f) if f.period_seconds > 60 else 0 for f in self._functions}
        while True:
            waits = [max(0, instant - self._clock.now()) / SECOND for instant in due.values()]
            requested = self._wakeup.wait(min([_LONGEST_SLEEP_SECONDS, *waits]))
            if stop.requested:
                return
            woken_at = time.monotonic_ns()
            for function in self._functions:
                if requested or due[function] <= self._clock.now():
                    due[function] = self._next_run(function)
                    with self.activity.running(), suppress(FunctionFailed):
                        function.invoke(self._event(function))
            if requested:
                self._last_requested_run.value = woken_at

    def request_run(self) -> None:
        self._wakeup.notify()

    async def run_each_once(self) -> None:
        """Called from another process. Waits for a run that started after this call to finish."""
        requested_at = time.monotonic_ns()
        self.request_run()
        while self._last_requested_run.value < requested_at:
            await asyncio.sleep(0.002)

    def _next_run(self, function: ScheduledFunction) -> int:
        period = function.period_seconds * SECOND
        return (self._clock.now() // period + 1) * period

    def _event(self, function: ScheduledFunction) -> dict[str, Any]:
        return {
            "version": "0",
            "id": str(uuid.uuid4()),
            "detail-type": "Scheduled Event",
            "source": "aws.events",
            "account": ACCOUNT,
            "time": f"{to_datetime(self._clock.now()):%Y-%m-%dT%H:%M:%SZ}",
            "region": REGION,
            "resources": [f"arn:aws:events:{REGION}:{ACCOUNT}:rule/{function.name}"],
            "detail": {},
        }
