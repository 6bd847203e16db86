"""Gets each outbound event to the topic at least once, without letting an outage of SNS hold up ranking."""

from collections.abc import Sequence

from chalicelib import telemetry
from chalicelib.backends.sns import Topic
from chalicelib.backends.tasks.service import Tasks
from chalicelib.boards.archive.models import PeriodClosed, RewardsGranted
from chalicelib.boards.index.models import RankingChange
from chalicelib.clock import SECOND, Clock
from chalicelib.errors import Unavailable
from chalicelib.events import models as events
from chalicelib.events.models import OutboundEvent
from chalicelib.events.tasks import PublishEvent
from chalicelib.fantasy.standings.notifications import FantasyNotification

# After a failure SNS is left alone for this long, so that each batch of scores does not wait out its timeouts.
_REST = 30 * SECOND


class EventPublisher:
    def __init__(self, topic: Topic | None, tasks: Tasks, clock: Clock) -> None:
        self._topic = topic
        self._tasks = tasks
        self._clock = clock
        self._breaker_open_until = 0

    def on_ranking_change(self, change: RankingChange) -> None:
        self.publish(events.of_ranking_change(change, self._clock.wall()))

    def on_closing(self, notice: PeriodClosed | RewardsGranted) -> None:
        self.publish(events.of_closing(notice))

    def on_fantasy_notice(self, notice: FantasyNotification) -> None:
        self.publish(events.of_fantasy_notice(notice))

    def publish(self, raised: Sequence[OutboundEvent]) -> None:
        """Returns once SNS has the events, or DynamoDB has them for a later try."""
        if self._topic is None or not raised:
            return
        now = self._clock.now()
        if self._clock.wall() >= self._breaker_open_until:
            try:
                self._topic.publish([(event.type, event.body(now)) for event in raised])
            except Unavailable as outage:
                telemetry.logger.warning("Events wait for SNS", extra={"cause": repr(outage.__cause__)})
                self._breaker_open_until = self._clock.wall() + _REST
            else:
                return
        for event in raised:
            self._tasks.run_later(PublishEvent(event, now))

    def publish_late(self, task: PublishEvent) -> None:
        if self._topic is not None:
            self._topic.publish([(task.event.type, task.event.body(task.raised_at))])
