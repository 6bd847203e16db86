"""`POST /_local/drain` and `POST /_local/clock`, which exist only on the local stack."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from datetime import UTC, datetime

from chalicelib.api import wire
from chalicelib.clock import MINUTE, to_datetime, to_instant
from chalicelib.errors import InvalidInput, RedisUnavailable, Unavailable
from chalicelib.wiring.services import Services
from infra.local.poller import Poller, redis_is_up
from infra.local.scheduler import Scheduler
from infra.local.shared_clock import SharedClock
from infra.local.signalling import Activity

# Timestamps pass through Lua, whose numbers hold microseconds exactly only until the year 2255.
LATEST_MOMENT = datetime(2200, 1, 1, tzinfo=UTC)
# The clock keeps running, so a time that is sent twice is slightly in the past the second time.
REPEAT_TOLERANCE = MINUTE
REDIS_TIMEOUT_SECONDS = 15


class ClockBody(wire.Body):
    now: wire.Moment


class ClockResult(wire.Result):
    now: datetime


class DrainResult(wire.Result):
    drained: bool


@dataclass
class Controls:
    """The routes are coroutines, so the HTTP worker serves other requests while they wait."""

    services: Services
    clock: SharedClock
    pollers: list[Poller]
    scheduler: Scheduler
    socket_activity: Activity
    _refusals_seen: list[object] = field(init=False, default_factory=list)

    def routes(self) -> dict[str, Callable[[bytes], Awaitable[wire.Result]]]:
        return {"/_local/drain": self.drain, "/_local/clock": self.move_clock}

    async def move_clock(self, body: bytes) -> ClockResult:
        moment, now = wire.decode(body, ClockBody).now, self.clock.now()
        if moment >= LATEST_MOMENT:
            raise InvalidInput(f"now must be before the year {LATEST_MOMENT.year}", field="now")
        if to_instant(moment) < now - REPEAT_TOLERANCE:
            reading = f"{to_datetime(now):%Y-%m-%dT%H:%M:%SZ}"
            raise InvalidInput(f"The clock only moves forward, and it reads {reading}", field="now")
        self.clock.advance_to(to_instant(moment))
        await self.scheduler.run_each_once()
        self.clock.expire_caches()
        return ClockResult(to_datetime(self.clock.now()))

    async def drain(self, _body: bytes) -> DrainResult:
        """Returns once every queue was found empty and no function ran during the check.

        Queues are checked one at a time, so a running function could add work to one that was already checked.
        """
        redis_seen_at, may_resume = time.monotonic(), True
        while True:
            before = await self._wait_until_idle()
            empty = await asyncio.to_thread(self._queues_are_empty)
            stayed_idle = self._activity_counts() == before
            if empty and stayed_idle and may_resume and await asyncio.to_thread(self._redis_was_full):
                may_resume = False
                await (
                    self.scheduler.run_each_once()
                )  # Scores that wait for room are otherwise tried once a minute.
            elif empty and stayed_idle:
                self.clock.expire_caches()
                return DrainResult(drained=True)
            if not stayed_idle or await asyncio.to_thread(redis_is_up, self.services):
                redis_seen_at = time.monotonic()
            elif time.monotonic() > redis_seen_at + REDIS_TIMEOUT_SECONDS:
                raise Unavailable("Work is queued, and cannot be done until Redis answers")
            await self._wait_for_activity(before, seconds=0.1)

    def _redis_was_full(self) -> bool:
        """Whether Redis has refused a write for lack of memory since this was last asked."""
        try:
            nodes = self.services.redis.call_primaries("INFO", "errorstats")
        except RedisUnavailable:
            return False
        seen, self._refusals_seen = self._refusals_seen, [node.get("errorstat_OOM") for node in nodes]
        return any(self._refusals_seen) and self._refusals_seen != seen

    def _activity_counts(self) -> list[int]:
        activities = [self.socket_activity, self.scheduler.activity, *(p.activity for p in self.pollers)]
        return [activity.count.value for activity in activities]

    async def _wait_until_idle(self) -> list[int]:
        started = time.monotonic()
        while True:
            counts = self._activity_counts()
            if not any(count % 2 for count in counts):
                return counts
            await asyncio.sleep(min(0.05, 0.002 + (time.monotonic() - started) / 20))

    async def _wait_for_activity(self, counts: list[int], seconds: float) -> None:
        deadline = time.monotonic() + seconds
        while self._activity_counts() == counts and time.monotonic() < deadline:
            await asyncio.sleep(0.003)

    def _queues_are_empty(self) -> bool:
        """Relies on the emulators' counts being exact, which those of real SQS are not."""
        wakeups = {poller.function.queue: poller.wakeup for poller in self.pollers}
        for queue, wakeup in wakeups.items():
            depth = self.services.queues.depth(queue)
            if depth.waiting:
                wakeup.notify()
            if depth.total:
                return False
        return True
