"""Gets each outbound event to the topic at least once, without letting an outage of SNS hold up ranking."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from chalicelib import telemetry
from chalicelib.boards.closing.messages import PeriodClosed, RewardsGranted
from chalicelib.boards.writes import RankingChange
from chalicelib.clock import SECOND, Clock
from chalicelib.errors import Unavailable
from chalicelib.fantasy.notices import Notice
from chalicelib.live import events
from chalicelib.live.events import Event
from chalicelib.messages import Message, Queue

if TYPE_CHECKING:
    from chalicelib.stores.chores import Chores
    from chalicelib.stores.live.topic import Topic

# After a failure SNS is left alone for this long, so that each batch of scores does not wait out its timeouts.
_REST = 30 * SECOND


class PublishEvent(Message, frozen=True, tag="live.publish"):
    event: Event
    raised_at: int


class Publishing:
    def __init__(self, topic: Topic | None, chores: Chores, clock: Clock) -> None:
        self._topic = topic
        self._chores = chores
        self._clock = clock
        self._resting_until = 0

    def on_ranking_change(self, change: RankingChange) -> None:
        self.publish(events.of_ranking_change(change, self._clock.wall()))

    def on_closing(self, notice: PeriodClosed | RewardsGranted) -> None:
        self.publish(events.of_closing(notice))

    def on_fantasy_notice(self, notice: Notice) -> None:
        self.publish(events.of_fantasy_notice(notice))

    def publish(self, raised: Sequence[Event]) -> None:
        """Returns once SNS has the events, or DynamoDB has them for a later try."""
        if self._topic is None or not raised:
            return
        now = self._clock.now()
        if self._clock.wall() >= self._resting_until:
            try:
                self._topic.publish([(event.type, event.body(now)) for event in raised])
            except Unavailable as outage:
                telemetry.logger.warning("Events wait for SNS", extra={"cause": repr(outage.__cause__)})
                self._resting_until = self._clock.wall() + _REST
            else:
                return
        self._chores.add(Queue.TASKS, [PublishEvent(event, now) for event in raised])

    def publish_late(self, task: PublishEvent) -> None:
        if self._topic is not None:
            self._topic.publish([(task.event.type, task.event.body(task.raised_at))])
