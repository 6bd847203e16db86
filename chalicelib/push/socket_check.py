"""Each minute, restores any subscription that Redis has lost, and requests a round for every partition.

That round sends the changes that no listener reports: a period's reset, a new name, a token's expiry, a deleted board.
"""

from dataclasses import dataclass

from more_itertools import chunked

from chalicelib.backends.tasks.service import Tasks
from chalicelib.clock import HOUR, MINUTE, Clock
from chalicelib.push.models import Connection, Subscription
from chalicelib.push.service import Subscriptions
from chalicelib.push.store.connections import ConnectionStore
from chalicelib.push.store.partitions import PartitionStore
from chalicelib.push.tasks import CheckSockets
from chalicelib.push.trigger import PushTrigger

# API Gateway has closed a socket by this age, even if `$disconnect` never came.
MAX_CONNECTION_AGE = 2 * HOUR + MINUTE

_CONNECTIONS_PER_STEP = 500


@dataclass
class SocketChecker:
    connections: ConnectionStore
    partitions: PartitionStore
    subscriptions: Subscriptions
    trigger: PushTrigger
    tasks: Tasks
    clock: Clock

    def start_checks(self) -> None:
        self.partitions.forget_unwatched()  # First, so that no tasks pile up while Redis is down.
        self.tasks.run_soon(*map(CheckSockets, self.connections.buckets_in_use()))

    def check(self, task: CheckSockets) -> None:
        sources: set[str] = set()
        for connections in chunked(self.connections.all_in(task.bucket), _CONNECTIONS_PER_STEP):
            subscriptions = self._drop_expired(connections)
            self.partitions.remove(self._ended_meanwhile(self.partitions.add(subscriptions)))
            sources |= {subscription.partition.source for subscription in subscriptions}
        self.trigger.request_rounds(list(sources))

    def _drop_expired(self, connections: list[Connection]) -> list[Subscription]:
        """Returns the subscriptions of the connections that remain."""
        subscriptions: list[Subscription] = []
        for connection in connections:
            if self.clock.wall() < connection.first_seen_at + MAX_CONNECTION_AGE:
                subscriptions += connection.subscriptions
            else:
                self.subscriptions.disconnect(connection.connection_id)
        return subscriptions

    def _ended_meanwhile(self, restored: list[Subscription]) -> list[Subscription]:
        """A subscription is also missing from Redis if its client left just after the bucket was read."""
        current = self.connections.get_many({subscription.connection_id for subscription in restored})
        uids = {one.uid for connection in current for one in connection.subscriptions}
        return [subscription for subscription in restored if subscription.uid not in uids]
