"""Runs the scheduled functions: on time by the service's clock, and when asked."""

import asyncio
import time
import uuid
from contextlib import suppress
from typing import Any

from chalicelib.clock import SECOND, Clock, to_datetime
from infra.local.environment import ACCOUNT, REGION
from infra.local.functions import FunctionFailed, ScheduledFunction
from infra.local.signalling import Activity, Doorbell, SharedNumber, StopRequest

# Sleep does not count time that a laptop spends suspended, so the clock is read at least this often.
_LONGEST_SLEEP_SECONDS = 5


class Scheduler:
    def __init__(self, functions: list[ScheduledFunction], clock: Clock) -> None:
        self.activity = Activity()
        self._functions = functions
        self._clock = clock
        self._doorbell = Doorbell()
        self._answered_up_to = SharedNumber()

    def run(self) -> None:
        stop = StopRequest(self._doorbell)
        due = {function: self._next_run(function) for function in self._functions}
        while True:
            naps = [max(0, instant - self._clock.now()) / SECOND for instant in due.values()]
            asked = self._doorbell.wait(min([_LONGEST_SLEEP_SECONDS, *naps]))
            if stop.made:
                return
            woken_at = time.monotonic_ns()
            for function in self._functions:
                if asked or due[function] <= self._clock.now():
                    due[function] = self._next_run(function)
                    with self.activity.working(), suppress(FunctionFailed):
                        function.invoke(self._event(function))
            if asked:
                self._answered_up_to.value = woken_at

    async def run_each_once(self) -> None:
        """Called from another process. Returns when a round that began after the call has ended."""
        asked_at = time.monotonic_ns()
        self._doorbell.ring()
        while self._answered_up_to.value < asked_at:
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
