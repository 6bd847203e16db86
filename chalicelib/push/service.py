"""Starting and ending subscriptions. They are stored in DynamoDB first, and rounds read the copy in Redis."""

import secrets
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass

from msgspec.structs import replace

from chalicelib.auth.models import PUBLIC
from chalicelib.auth.service import Authenticator
from chalicelib.auth.tokens import expiry_of
from chalicelib.clock import MINUTE, SECOND, Clock
from chalicelib.errors import InvalidInput, TooManyRequests, Unavailable
from chalicelib.push.models import Connection, Subscription, SubscriptionRequest, Viewer
from chalicelib.push.store.connections import ConnectionStore
from chalicelib.push.store.partitions import PartitionStore
from chalicelib.push.trigger import PushTrigger
from chalicelib.push.updates import UpdateBuilder

MAX_SUBSCRIPTIONS = 20
MAX_SUBSCRIBES_A_MINUTE = 120


@dataclass
class Subscriptions:
    connections: ConnectionStore
    partitions: PartitionStore
    authenticator: Authenticator
    updates: UpdateBuilder
    trigger: PushTrigger
    clock: Clock

    def connect(self, connection_id: str, request: SubscriptionRequest) -> None:
        """Access is checked by the first round, which can send the client an error. A token may still follow."""
        self._add(connection_id, request, Viewer(PUBLIC), from_url=True)

    def request_in_url(self, connection_id: str) -> SubscriptionRequest | None:
        connection = self.connections.get(connection_id)
        return connection.from_url if connection else None

    def subscribe(self, connection_id: str, request: SubscriptionRequest, token: str | None) -> None:
        caller = PUBLIC if token is None else self.authenticator.from_token(token)
        expires_at = expiry_of(token) if token and not caller.has_key else None
        self.updates.require_readable(caller, request.subject)
        self._add(connection_id, request, Viewer(caller, expires_at), from_url=False)

    def unsubscribe(self, connection_id: str, subscription_id: str | None) -> list[str]:
        """Without an id, ends them all. Returns the ids that were ended."""
        ended = self._remove(connection_id, lambda one: subscription_id in (None, one.request.id))
        self.partitions.remove(ended)
        return [subscription.request.id for subscription in ended]

    def end(self, subscription: Subscription) -> None:
        self._remove(subscription.connection_id, lambda one: one.uid == subscription.uid)
        self.partitions.remove([subscription])

    def disconnect(self, connection_id: str) -> None:
        if connection := self.connections.get(connection_id):
            self.connections.delete(connection_id)
            self.partitions.remove(connection.subscriptions)

    def _add(
        self, connection_id: str, request: SubscriptionRequest, viewer: Viewer, *, from_url: bool
    ) -> None:
        now, partition = self.clock.wall(), self.partitions.admit(request.subject.source)
        added = Subscription(secrets.token_hex(8), connection_id, request, viewer, partition, now)

        def add_to(stored: Connection | None) -> Connection:
            connection = _count_subscribe(stored or Connection(connection_id, now), now)
            others = [one for one in connection.subscriptions if one.request.id != request.id]
            if len(others) >= MAX_SUBSCRIPTIONS:
                message = f"A socket may hold at most {MAX_SUBSCRIPTIONS} subscriptions"
                raise InvalidInput(message, code="too_many_subscriptions")
            opened_with = request if from_url else connection.from_url
            return replace(connection, subscriptions=(*others, added), from_url=opened_with)

        before = self.connections.change(connection_id, add_to)
        # Remove the replaced subscription first, so that its last version is lower than the new snapshot's.
        self.partitions.remove([one for one in _subscriptions(before) if one.request.id == request.id])
        with suppress(Unavailable):  # It is in DynamoDB, so the schedule will restore it.
            self.partitions.add([added])
            self.trigger.request_round(partition)

    def _remove(self, connection_id: str, matches: Callable[[Subscription], bool]) -> list[Subscription]:
        def remove_from(stored: Connection | None) -> Connection | None:
            kept = tuple(one for one in _subscriptions(stored) if not matches(one))
            return replace(stored, subscriptions=kept) if stored else None

        before = self.connections.change(connection_id, remove_from)
        return [one for one in _subscriptions(before) if matches(one)]


def _subscriptions(connection: Connection | None) -> Sequence[Subscription]:
    return connection.subscriptions if connection else ()


def _count_subscribe(connection: Connection, now: int) -> Connection:
    """Applies the rate limit."""
    minute, elapsed = divmod(now - connection.first_seen_at, MINUTE)
    if minute > connection.minute:
        return replace(connection, minute=minute, subscribes=1)
    if connection.subscribes >= MAX_SUBSCRIBES_A_MINUTE:
        message = f"A socket may subscribe at most {MAX_SUBSCRIBES_A_MINUTE} times a minute"
        raise TooManyRequests(message, retry_after=(MINUTE - elapsed) // SECOND + 1)
    return replace(connection, subscribes=connection.subscribes + 1)
