"""Events on their way from a request to the match's log.

Each batch goes on the queue and also into the match's inbox in DynamoDB, from which it is removed once it
is in the log. SQS cannot say whether a match's messages have all been handled; the inbox can, and
whoever needs every accepted event takes them from there instead of waiting.
"""

import secrets
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self, TypeVar

import msgspec

from chalicelib import telemetry
from chalicelib.backends.item_sets import ItemSets
from chalicelib.backends.queues import Queue, Queues
from chalicelib.clock import Clock
from chalicelib.fantasy.matches.changes import Change, EventBatch, LinkedContest, ScoreMatch
from chalicelib.fantasy.matches.events import Event
from chalicelib.fantasy.matches.match_logs import MatchLogs
from chalicelib.fantasy.matches.models import MAX_ITEM_BYTES
from chalicelib.fantasy.matches.scorecards import Scorecard
from chalicelib.fantasy.matches.state import MatchState

T = TypeVar("T")


class MatchNow(NamedTuple):
    card: Scorecard
    links: list[LinkedContest]

    @classmethod
    def of(cls, state: MatchState) -> Self:
        return cls(state.scorecard(), list(state.links.values()))


@dataclass
class Feed:
    logs: MatchLogs
    inbox: ItemSets
    queues: Queues
    clock: Clock

    def accept(self, match_id: str, events: Sequence[Event]) -> None:
        at, request_id = self.clock.now(), secrets.token_hex(8)
        batches = [
            EventBatch(f"{request_id}-{n:03d}", part, at=at) for n, part in enumerate(_item_sized(events))
        ]
        for batch in batches:
            self.inbox.put(match_id, batch.batch_id, msgspec.json.encode(batch))
        self.queues.send(Queue.FEED, [ScoreMatch(match_id, batch) for batch in batches])

    def changed_at(self, match_id: str) -> int:
        with self.logs.current(match_id) as state:
            return state.changed_at

    def store(self, match_id: str, batches: Sequence[EventBatch]) -> MatchNow:
        """Puts in the log those that are not there yet."""
        groups = list(_item_sized(list({batch.batch_id: batch for batch in batches}.values())))
        for group in groups[:-1]:
            self._store_entry(match_id, group)
        return self._store_entry(match_id, groups[-1] if groups else [])

    def acknowledge(self, match_id: str, batches: Iterable[EventBatch]) -> None:
        self.inbox.remove(match_id, [batch.batch_id for batch in batches])

    def drain_inbox(self, match_id: str, accepted_before: int | None = None) -> MatchNow:
        """Stores what is still on its way. Its messages follow, and find only the standings left to do."""
        batches = [
            msgspec.json.decode(mark.content, type=EventBatch)
            for mark in self.inbox.all(match_id)
            if accepted_before is None or mark.at < accepted_before
        ]
        now = self.store(match_id, batches)
        self.acknowledge(match_id, batches)
        return now

    def _store_entry(self, match_id: str, batches: list[EventBatch]) -> MatchNow:
        unseen: list[EventBatch] = []

        def keep_unseen(state: MatchState) -> list[Change]:
            unseen[:] = [batch for batch in batches if batch.batch_id not in state.batch_ids]
            return list(unseen)

        with self.logs.appending(match_id, keep_unseen, optimistic=True) as state:
            now = MatchNow.of(state)
        forms = Counter(
            "void" if event.void else "delivery" if event.ball else "stats"
            for batch in unseen
            for event in batch.events
        )
        for form, events in forms.items():
            telemetry.count("EventsProcessed", events, type=form)
        return now


def _item_sized(values: Sequence[T]) -> Iterator[list[T]]:
    """The values in order, in groups that each fit a DynamoDB item."""
    group: list[T] = []
    room = MAX_ITEM_BYTES
    for value in values:
        size = len(msgspec.json.encode(value)) + 1
        if group and size > room:
            yield group
            group, room = [], MAX_ITEM_BYTES
        group.append(value)
        room -= size
    if group:
        yield group
