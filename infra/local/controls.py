"""`POST /_local/drain` and `POST /_local/clock`, which exist only on the local stack."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from datetime import UTC, datetime

from chalicelib.api import wire
from chalicelib.clock import MINUTE, to_datetime, to_instant
from chalicelib.errors import InvalidInput, Unavailable
from chalicelib.wiring.services import Services
from infra.local.poller import Poller, redis_answers
from infra.local.scheduler import Scheduler
from infra.local.shared_clock import SharedClock
from infra.local.signalling import Activity

# Stamps pass through Lua, whose numbers hold microseconds exactly only until 2255.
LATEST_MOMENT = datetime(2200, 1, 1, tzinfo=UTC)
# The clock ticks on, so a caller who repeats a moment is a little behind it.
REPEAT_TOLERANCE = MINUTE
REDIS_PATIENCE_SECONDS = 15


class ClockBody(wire.Body):
    now: wire.Moment


class ClockResult(wire.Result):
    now: datetime


class DrainResult(wire.Result):
    drained: bool


class Controls:
    """Both wait without blocking, so the process goes on serving requests meanwhile."""

    def __init__(
        self,
        services: Services,
        clock: SharedClock,
        pollers: list[Poller],
        scheduler: Scheduler,
        sockets: Activity,
    ) -> None:
        self._services = services
        self._clock = clock
        self._doorbells = {poller.function.queue: poller.doorbell for poller in pollers}
        self._scheduler = scheduler
        self._activities = [*(poller.activity for poller in pollers), scheduler.activity, sockets]
        self.routes: dict[str, Callable[[bytes], Awaitable[wire.Result]]] = {
            "/_local/drain": self.drain,
            "/_local/clock": self.move_clock,
        }

    async def move_clock(self, body: bytes) -> ClockResult:
        moment, now = wire.decode(body, ClockBody).now, self._clock.now()
        if moment >= LATEST_MOMENT:
            raise InvalidInput(f"now must be before the year {LATEST_MOMENT.year}", field="now")
        if to_instant(moment) < now - REPEAT_TOLERANCE:
            reading = f"{to_datetime(now):%Y-%m-%dT%H:%M:%SZ}"
            raise InvalidInput(f"The clock only moves forward, and it reads {reading}", field="now")
        self._clock.advance_to(to_instant(moment))
        await self._scheduler.run_each_once()
        self._clock.expire_caches()
        return ClockResult(to_datetime(self._clock.now()))

    async def drain(self, _body: bytes) -> DrainResult:
        """Queues are counted one by one, so work could slip from one not yet counted to one already found empty.

        Only a function can move it. All are therefore empty at once if no function ran during the count.
        """
        redis_seen_at = time.monotonic()
        while True:
            before = await self._between_functions()
            empty = await asyncio.to_thread(self._queues_are_empty)
            undisturbed = self._activity() == before
            if empty and undisturbed:
                self._clock.expire_caches()
                return DrainResult(drained=True)
            if not undisturbed or await asyncio.to_thread(redis_answers, self._services):
                redis_seen_at = time.monotonic()
            elif time.monotonic() > redis_seen_at + REDIS_PATIENCE_SECONDS:
                raise Unavailable("Work is queued, and cannot be done until Redis answers")
            await self._until_a_function_starts(before, seconds=0.1)

    def _activity(self) -> list[int]:
        return [activity.value for activity in self._activities]

    async def _between_functions(self) -> list[int]:
        started = time.monotonic()
        while True:
            counts = self._activity()
            if not any(count % 2 for count in counts):
                return counts
            await asyncio.sleep(min(0.05, 0.002 + (time.monotonic() - started) / 20))

    async def _until_a_function_starts(self, counts: list[int], seconds: float) -> None:
        deadline = time.monotonic() + seconds
        while self._activity() == counts and time.monotonic() < deadline:
            await asyncio.sleep(0.003)

    def _queues_are_empty(self) -> bool:
        """The emulators count exactly, unlike SQS."""
        for queue, doorbell in self._doorbells.items():
            depth = self._services.queues.depth(queue)
            if depth.waiting:
                doorbell.ring()
            if depth.total:
                return False
        return True
