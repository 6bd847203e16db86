"""Each minute, every subscription is put back in Redis if it is missing, and given a round.

That round sends what no listener announces: a period's reset, a new name, a token's expiry, a deleted board.
"""

from dataclasses import dataclass
from itertools import islice

from chalicelib.backends.tasks.service import Tasks
from chalicelib.clock import HOUR, MINUTE, Clock
from chalicelib.push.models import Connection, Subscription
from chalicelib.push.service import Subscriptions
from chalicelib.push.store.connections import Connections
from chalicelib.push.store.partitions import Lanes
from chalicelib.push.tasks import CheckSockets
from chalicelib.push.trigger import PushTrigger

# API Gateway has closed it by then, whether or not `$disconnect` came.
CONNECTION_LIFE = 2 * HOUR + MINUTE

_CONNECTIONS_PER_STEP = 500


@dataclass
class SocketChecker:
    connections: Connections
    lanes: Lanes
    subscribing: Subscriptions
    waking: PushTrigger
    tasks: Tasks
    clock: Clock

    def start_checks(self) -> None:
        self.lanes.forget_unwatched()  # First, so that no tasks pile up while Redis is down.
        self.tasks.run_soon(*map(CheckSockets, self.connections.partitions_in_use()))

    def check(self, task: CheckSockets) -> None:
        connections, sources = self.connections.all_in(task.partition), set()
        while step := list(islice(connections, _CONNECTIONS_PER_STEP)):
            subscriptions = self._of_those_open(step)
            self.lanes.unseat(self._ended_meanwhile(self.lanes.seat(subscriptions)))
            sources |= {subscription.lane.source for subscription in subscriptions}
        self.waking.wake_sources(sources)

    def _of_those_open(self, connections: list[Connection]) -> list[Subscription]:
        subscriptions: list[Subscription] = []
        for connection in connections:
            if self.clock.wall() < connection.first_seen_at + CONNECTION_LIFE:
                subscriptions += connection.subscriptions
            else:
                self.subscribing.disconnect(connection.connection_id)
        return subscriptions

    def _ended_meanwhile(self, restored: list[Subscription]) -> list[Subscription]:
        """A seat is also missing if its client left just after the partition was read."""
        current = self.connections.get_many({subscription.connection_id for subscription in restored})
        seats = {one.seat for connection in current for one in connection.subscriptions}
        return [subscription for subscription in restored if subscription.seat not in seats]
