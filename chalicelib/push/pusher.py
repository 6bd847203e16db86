"""A round: read the present state, and send each subscriber of a lane what is new to them.

A change only asks for a round, and carries no data. A lane runs one round at a time, and runs again if it was
asked meanwhile. So bursts coalesce, versions arrive in order, and the last state is always sent.
"""

import time
from collections.abc import Sequence
from dataclasses import dataclass

from chalicelib import telemetry
from chalicelib.backends.queues import Queue, Queues
from chalicelib.backends.websockets import Delivery, Sockets
from chalicelib.clock import SECOND, Clock
from chalicelib.errors import TryLater, Unavailable
from chalicelib.push.frames import Failure, Push, frames_of
from chalicelib.push.models import PushRound, Subscription
from chalicelib.push.sent import Memory, Sent
from chalicelib.push.service import Subscriptions
from chalicelib.push.store.partitions import Lanes
from chalicelib.push.updates import UpdateBuilder

ROUND_INTERVAL_SECONDS = 0.2

# Seconds before each further round for those who were missed. After the last, the schedule takes over.
_RETRY_DELAYS = (0, 0, 1, 2, 4)
# Until `$connect` has returned, API Gateway says that the connection is gone.
_CONNECTING = 5 * SECOND


@dataclass
class Pusher:
    lanes: Lanes
    newsroom: UpdateBuilder
    sockets: Sockets
    subscribing: Subscriptions
    queues: Queues
    clock: Clock

    def run_round(self, task: PushRound) -> None:
        """An outage fails no message: by the time it came again, the schedule would have run a later round."""
        try:
            self._take_turn(task)
        except Unavailable as outage:
            telemetry.logger.warning("Pushes wait for the schedule", extra={"cause": outage.message})

    def _take_turn(self, task: PushRound) -> None:
        since_last = self.lanes.seconds_since_round(task.lane)
        time.sleep(max(0, ROUND_INTERVAL_SECONDS - max(0, since_last)))
        turn = self.lanes.begin_round(task.lane)
        if turn is None:  # The round that is running will ask for another.
            return
        version, subscriptions, memory = turn
        to_keep = None  # After a failure nobody knows who has what, so all start again from a snapshot.
        try:
            reached_all = self._serve(subscriptions, memory, version)
            to_keep = memory.pruned({subscription.seat for subscription in subscriptions})
        finally:
            asked_again = self.lanes.end_round(task.lane, version, to_keep)
        if asked_again:
            self.queues.send(Queue.PUSHES, [PushRound(task.lane)])
        elif not reached_all and task.retries < len(_RETRY_DELAYS):
            retry = PushRound(task.lane, task.retries + 1)
            self.queues.send(Queue.PUSHES, [retry], _RETRY_DELAYS[task.retries])

    def _serve(self, subscriptions: Sequence[Subscription], memory: Memory, version: int) -> bool:
        """Whether everyone is now up to date."""
        news_of = self.newsroom.for_round(subscriptions, memory, version)
        # `None` in place of what to remember: the message ends the subscription.
        outbox: list[tuple[Subscription, list[Push], Sent | None]] = []
        read_all = True
        for subscription in subscriptions:
            try:
                pushes, sent = news_of(subscription)
            except TryLater:
                read_all = False
            except Exception as error:  # noqa: BLE001 - one subscription must not stop its whole lane
                outbox.append((subscription, [Failure.of(subscription.interest.id, error)], None))
            else:
                if pushes:
                    outbox.append((subscription, pushes, sent))
                else:
                    memory.by_seat[subscription.seat] = sent
        posts = [
            (s.connection_id, [f for push in pushes for f in frames_of(push)]) for s, pushes, _ in outbox
        ]
        deliveries = self.sockets.post_all(posts)
        settled = [
            self._settle(subscription, remembered, delivery, memory)
            for (subscription, _, remembered), delivery in zip(outbox, deliveries, strict=True)
        ]
        telemetry.count("Pushes", deliveries.count(Delivery.SENT))
        return read_all and all(settled)

    def _settle(
        self, subscription: Subscription, sent: Sent | None, delivery: Delivery, memory: Memory
    ) -> bool:
        """False if the subscriber needs another round."""
        last = memory.by_seat.get(subscription.seat)
        if delivery is Delivery.FAILED:
            if last is not None:
                memory.by_seat[subscription.seat] = last.in_doubt(sent or last)
            return False
        if delivery is Delivery.GONE:
            if last is None and self.clock.wall() < subscription.created_at + _CONNECTING:
                return False
            self.subscribing.disconnect(subscription.connection_id)
            self.lanes.unseat([subscription])  # Redis can hold a seat that DynamoDB no longer lists.
        elif sent is None:
            self.subscribing.end(subscription)
        else:
            memory.by_seat[subscription.seat] = sent
        return True
