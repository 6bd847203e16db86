"""Holds a write's players in Redis, so that the write need not know of the tail."""

import secrets
from collections.abc import Collection, Mapping
from typing import Any, NamedTuple

from chalicelib.backends.redis import Argument, RedisClient, Script
from chalicelib.boards.index.store.shards import ANY_REVISION, checked_reply, shards_of
from chalicelib.boards.tail.models import PLAYERS_PER_CLAIM, Part
from chalicelib.boards.tail.store.items import TailItems
from chalicelib.boards.tail.store.scripts import as_arguments, call_on, tail_keys, tail_script
from chalicelib.clock import SECOND, Clock
from chalicelib.errors import RedisUnavailable

# Longer than any function runs.
_PIN_SECONDS = 16 * 60

_PIN = tail_script("pin")
_LOAD = tail_script("load")
_WRITTEN = tail_script("written")


class Backlog(NamedTuple):
    part: Part
    players: int
    needs_eviction: bool


class Pins:
    """Those of one write: `load`, write, `written`, `release`."""

    def __init__(
        self, redis: RedisClient, items: TailItems, clock: Clock, players: Mapping[Part, Collection[str]]
    ) -> None:
        self._redis = redis
        self._items = items
        self._clock = clock
        self._players = players
        self._token = secrets.token_hex(8)
        self._loaded: set[Part] = set()

    def load(self, revision: int) -> None:
        pinned = self._run(_PIN, revision, {p: [_PIN_SECONDS, *ids] for p, ids in self._players.items()})
        stored = self._items.get({part: [p.decode() for p in absent] for part, [absent] in pinned.items()})
        pairs = {part: as_arguments(standings) for part, standings in stored.items() if standings}
        if not all(held for [held] in self._run(_LOAD, revision, pairs).values()):
            raise RedisUnavailable("Redis has failed over; try again")
        self._loaded = set(pairs)

    def written(self, urgent: bool) -> list[Backlog]:
        """Unless it is `urgent`, a keeper is called only for a batch's worth of work."""
        arguments: dict[Part, list[Argument]] = {
            part: [
                "+" if part in self._loaded else "-",
                part.fewest_hot,
                part.most_hot,
                part.buffer // 2,
                1 if urgent else PLAYERS_PER_CLAIM,
            ]
            for part in self._players
        }
        replies = self._run(_WRITTEN, ANY_REVISION, arguments)
        return [Backlog(part, players, bool(ask)) for part, (players, ask) in replies.items()]

    def release(self) -> None:
        """Apart from `written`, which a cluster may resend, and which would then miss its pin."""
        self._redis.call_all(
            [
                ("HDEL", tail_keys(shards_of(part.layout)[part.shard], part.ranking).pins, self._token)
                for part in self._players
            ]
        )

    def _run(
        self, script: Script, revision: int, arguments: Mapping[Part, list[Argument]]
    ) -> dict[Part, list[Any]]:
        seconds = self._clock.wall() // SECOND
        calls = [call_on(p, script, revision, seconds, self._token, *own) for p, own in arguments.items()]
        return dict(zip(arguments, map(checked_reply, self._redis.run_all(calls)), strict=True))
