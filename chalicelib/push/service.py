"""Starting and ending subscriptions. DynamoDB has them first; Redis holds the copy that rounds go by."""

import secrets
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass

from msgspec.structs import replace

from chalicelib.auth.models import PUBLIC
from chalicelib.clock import MINUTE, SECOND, Clock
from chalicelib.errors import InvalidInput, TooManyRequests, Unavailable
from chalicelib.push.models import Connection, Interest, Subscription, Viewer
from chalicelib.push.store.connections import Connections
from chalicelib.push.store.partitions import Lanes
from chalicelib.push.trigger import PushTrigger
from chalicelib.push.updates import UpdateBuilder
from chalicelib.push.viewers import Viewers

MAX_SUBSCRIPTIONS = 20
MAX_SUBSCRIBES_A_MINUTE = 120


@dataclass
class Subscriptions:
    connections: Connections
    lanes: Lanes
    viewers: Viewers
    newsroom: UpdateBuilder
    waking: PushTrigger
    clock: Clock

    def connect(self, connection_id: str, interest: Interest) -> None:
        """Access is left to the first round, which can tell the client why not. The client may yet send a token."""
        self._add(connection_id, interest, Viewer(PUBLIC), from_url=True)

    def interest_in_url(self, connection_id: str) -> Interest | None:
        connection = self.connections.get(connection_id)
        return connection.from_url if connection else None

    def subscribe(self, connection_id: str, interest: Interest, token: str | None) -> None:
        viewer = self.viewers.from_token(token)
        self.newsroom.require_readable(viewer.caller, interest.subject)
        self._add(connection_id, interest, viewer, from_url=False)

    def unsubscribe(self, connection_id: str, subscription_id: str | None) -> list[str]:
        """Without an id, ends them all. Returns the ids of those ended."""
        ended = self._remove(connection_id, lambda one: subscription_id in (None, one.interest.id))
        self.lanes.unseat(ended)
        return [subscription.interest.id for subscription in ended]

    def end(self, subscription: Subscription) -> None:
        self._remove(subscription.connection_id, lambda one: one.seat == subscription.seat)
        self.lanes.unseat([subscription])

    def disconnect(self, connection_id: str) -> None:
        if connection := self.connections.get(connection_id):
            self.connections.delete(connection_id)
            self.lanes.unseat(connection.subscriptions)

    def _add(self, connection_id: str, interest: Interest, viewer: Viewer, *, from_url: bool) -> None:
        now, lane = self.clock.wall(), self.lanes.with_room(interest.subject.source)
        added = Subscription(secrets.token_hex(8), connection_id, interest, viewer, lane, now)

        def with_it(stored: Connection | None) -> Connection:
            connection = _counted(stored or Connection(connection_id, now), now)
            others = [one for one in connection.subscriptions if one.interest.id != interest.id]
            if len(others) >= MAX_SUBSCRIPTIONS:
                message = f"A socket may hold at most {MAX_SUBSCRIPTIONS} subscriptions"
                raise InvalidInput(message, code="too_many_subscriptions")
            opened_with = interest if from_url else connection.from_url
            return replace(connection, subscriptions=(*others, added), from_url=opened_with)

        before = self.connections.change(connection_id, with_it)
        # The old one leaves first, so that its last version is lower than the new one's snapshot.
        self.lanes.unseat([one for one in _subscriptions(before) if one.interest.id == interest.id])
        with suppress(Unavailable):  # It is stored, so the schedule will seat and wake it.
            self.lanes.seat([added])
            self.waking.wake_lane(lane)

    def _remove(self, connection_id: str, is_meant: Callable[[Subscription], bool]) -> list[Subscription]:
        def without(stored: Connection | None) -> Connection | None:
            kept = tuple(one for one in _subscriptions(stored) if not is_meant(one))
            return replace(stored, subscriptions=kept) if stored else None

        return [
            one for one in _subscriptions(self.connections.change(connection_id, without)) if is_meant(one)
        ]


def _subscriptions(connection: Connection | None) -> Sequence[Subscription]:
    return connection.subscriptions if connection else ()


def _counted(connection: Connection, now: int) -> Connection:
    minute, elapsed = divmod(now - connection.first_seen_at, MINUTE)
    if minute > connection.minute:
        return replace(connection, minute=minute, subscribes=1)
    if connection.subscribes >= MAX_SUBSCRIBES_A_MINUTE:
        message = f"A socket may subscribe at most {MAX_SUBSCRIBES_A_MINUTE} times a minute"
        raise TooManyRequests(message, retry_after=(MINUTE - elapsed) // SECOND + 1)
    return replace(connection, subscribes=connection.subscribes + 1)
