"""Who hears of changes in boards, periods and contests. It needs none of those areas, so all can import it."""

from chalicelib.backends.chores import Chores
from chalicelib.backends.sns import Topic
from chalicelib.events.service import EventPublisher
from chalicelib.push.store.partitions import Lanes
from chalicelib.push.trigger import PushTrigger
from chalicelib.wiring.services import Services


class Listeners:
    def __init__(self, services: Services) -> None:
        topic_arn, clock = services.settings.events_topic_arn, services.clock
        self.lanes = Lanes(services.redis, clock)
        self.waking = PushTrigger(self.lanes, services.queues)
        self.publishing = EventPublisher(
            Topic(services.aws, topic_arn) if topic_arn else None,
            Chores(services.data_table, services.queues, clock),
            clock,
        )
        # Pushes first: someone is watching.
        self.of_rankings = [self.waking.on_ranking_change, self.publishing.on_ranking_change]
        self.of_fantasy = [self.waking.on_fantasy_notice, self.publishing.on_fantasy_notice]
        self.of_closing = [self.waking.on_closing, self.publishing.on_closing]
