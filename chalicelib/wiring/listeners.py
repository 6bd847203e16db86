"""Who hears of changes in boards, periods and contests. It needs none of those areas, so all can import it."""

from chalicelib.live.publishing import Publishing
from chalicelib.live.waking import Waking
from chalicelib.stores.chores import Chores
from chalicelib.stores.live.lanes import Lanes
from chalicelib.stores.live.topic import Topic
from chalicelib.wiring.services import Services


class Listeners:
    def __init__(self, services: Services) -> None:
        topic_arn, clock = services.settings.events_topic_arn, services.clock
        self.lanes = Lanes(services.redis, clock)
        self.waking = Waking(self.lanes, services.queues)
        self.publishing = Publishing(
            Topic(services.aws, topic_arn) if topic_arn else None,
            Chores(services.data_table, services.queues, clock),
            clock,
        )
        # Pushes first: someone is watching.
        self.of_rankings = [self.waking.on_ranking_change, self.publishing.on_ranking_change]
        self.of_fantasy = [self.waking.on_fantasy_notice, self.publishing.on_fantasy_notice]
        self.of_closing = [self.waking.on_closing, self.publishing.on_closing]
