"""Each minute, every subscription is put back in Redis if it is missing, and given a round.

That round sends what no listener announces: a period's reset, a new name, a token's expiry, a deleted board.
"""

from __future__ import annotations

from itertools import islice
from typing import TYPE_CHECKING

from chalicelib.clock import HOUR, MINUTE, Clock
from chalicelib.live.subscribing import Subscribing
from chalicelib.live.subscriptions import CheckSockets, Connection, Subscription
from chalicelib.live.waking import Waking
from chalicelib.messages import Queue

if TYPE_CHECKING:
    from chalicelib.stores.live.connections import Connections
    from chalicelib.stores.live.lanes import Lanes
    from chalicelib.stores.queues import Queues

# API Gateway has closed it by then, whether or not `$disconnect` came.
CONNECTION_LIFE = 2 * HOUR + MINUTE

_CONNECTIONS_PER_STEP = 500


class Upkeep:
    def __init__(
        self,
        connections: Connections,
        lanes: Lanes,
        subscribing: Subscribing,
        waking: Waking,
        queues: Queues,
        clock: Clock,
    ) -> None:
        self._connections = connections
        self._lanes = lanes
        self._subscribing = subscribing
        self._waking = waking
        self._queues = queues
        self._clock = clock

    def hand_out(self) -> None:
        self._lanes.forget_unwatched()  # First, so that no tasks pile up while Redis is down.
        self._queues.send(Queue.TASKS, map(CheckSockets, self._connections.partitions_in_use()))

    def check(self, task: CheckSockets) -> None:
        connections, sources = self._connections.all_in(task.partition), set()
        while step := list(islice(connections, _CONNECTIONS_PER_STEP)):
            subscriptions = self._of_those_open(step)
            self._lanes.unseat(self._ended_meanwhile(self._lanes.seat(subscriptions)))
            sources |= {subscription.lane.source for subscription in subscriptions}
        self._waking.wake_sources(sources)

    def _of_those_open(self, connections: list[Connection]) -> list[Subscription]:
        subscriptions: list[Subscription] = []
        for connection in connections:
            if self._clock.wall() < connection.first_seen_at + CONNECTION_LIFE:
                subscriptions += connection.subscriptions
            else:
                self._subscribing.disconnect(connection.connection_id)
        return subscriptions

    def _ended_meanwhile(self, restored: list[Subscription]) -> list[Subscription]:
        """A seat is also missing if its client left just after the partition was read."""
        current = self._connections.get_many({subscription.connection_id for subscription in restored})
        seats = {one.seat for connection in current for one in connection.subscriptions}
        return [subscription for subscription in restored if subscription.seat not in seats]
