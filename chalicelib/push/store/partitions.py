"""Lanes in Redis: who sits in each, whose turn it is, and what was last sent. Times are in milliseconds."""

from collections.abc import Sequence
from dataclasses import dataclass
from hashlib import blake2b
from itertools import count
from pathlib import Path
from typing import NamedTuple

import msgspec
from more_itertools import sliced

from chalicelib.backends.redis import KEY_PREFIX, RedisClient, Script, ScriptCall
from chalicelib.clock import Clock
from chalicelib.push.models import LANE_CAPACITY, Lane, Subscription
from chalicelib.push.sent import Memory

_LUA = Path(__file__).parents[1] / "lua"
_SEAT = Script(_LUA / "seat.lua")
_WAKE = Script(_LUA / "turns.lua", _LUA / "wake.lua")
_BEGIN = Script(_LUA / "turns.lua", _LUA / "begin_round.lua")
_END = Script(_LUA / "turns.lua", _LUA / "end_round.lua")

# The sources that have had a subscriber lately, so that one command rules out thousands that have none.
_WATCHED = f"{KEY_PREFIX}live:watched"
# The schedule seats every subscription again each minute. Keys that it stops renewing are of no more use.
_UNUSED_MILLISECONDS = 3_600_000
_SOURCES_PER_CALL = 2000

_decode_subscription = msgspec.json.Decoder(Subscription).decode
_decode_memory = msgspec.msgpack.Decoder(Memory).decode


class Turn(NamedTuple):
    version: int
    subscriptions: list[Subscription]
    memory: Memory


@dataclass
class Lanes:
    redis: RedisClient
    clock: Clock

    def with_room(self, source: str) -> Lane:
        """Subscribers who arrive together can overfill it a little."""
        sizes = self.redis.call("HGETALL", _key(source, "lanes"))
        full = {int(number) for number, size in sizes.items() if int(size) >= LANE_CAPACITY}
        return Lane(source, next(number for number in count() if number not in full))

    def seat(self, subscriptions: Sequence[Subscription]) -> list[Subscription]:
        """Returns those that were not seated already."""
        sources = {subscription.lane.source for subscription in subscriptions}
        self.redis.call_all([("ZADD", _WATCHED, self._now(), source) for source in sources])
        added = self.redis.run_all([_seating(one, msgspec.json.encode(one)) for one in subscriptions])
        return [subscription for subscription, is_new in zip(subscriptions, added, strict=True) if is_new]

    def unseat(self, subscriptions: Sequence[Subscription]) -> None:
        self.redis.run_all([_seating(subscription, b"") for subscription in subscriptions])

    def watched_among(self, sources: Sequence[str]) -> list[str]:
        replies = self.redis.call_all(
            [("ZMSCORE", _WATCHED, *chunk) for chunk in sliced(sources, _SOURCES_PER_CALL)]
        )
        seen = (seen_at for reply in replies for seen_at in reply)
        return [source for source, seen_at in zip(sources, seen, strict=True) if seen_at is not None]

    def forget_unwatched(self) -> None:
        self.redis.call("ZREMRANGEBYSCORE", _WATCHED, "-inf", self._now() - _UNUSED_MILLISECONDS)

    def wake_sources(self, sources: Sequence[str]) -> list[Lane]:
        """Returns the lanes for which the caller must queue a round."""
        replies = self.redis.run_all([self._waking(source) for source in sources])
        return [
            Lane(source, int(n)) for source, numbers in zip(sources, replies, strict=True) for n in numbers
        ]

    def wake_lane(self, lane: Lane) -> list[Lane]:
        return [lane] if self.redis.run(*self._waking(lane.source, lane.number)) else []

    def seconds_since_round(self, lane: Lane) -> float:
        began = self.redis.call("HGET", _key(lane.source, "turns"), f"{lane.number}:version")
        return (self._now() - int(began or 0)) / 1000

    def begin_round(self, lane: Lane) -> Turn | None:
        """`None` if another round is running."""
        keys = [_key(lane.source, "turns"), _memory_key(lane), _seats_key(lane)]
        reply = self.redis.run(_BEGIN, keys, [self._now(), lane.number])
        if reply is None:
            return None
        version, memory, seats = reply
        subscriptions = [_decode_subscription(seat) for seat in seats]
        return Turn(int(version), subscriptions, _decode_memory(memory) if memory else Memory())

    def end_round(self, lane: Lane, version: int, memory: Memory | None) -> bool:
        """Whether the caller must queue another round."""
        encoded = msgspec.msgpack.encode(memory) if memory and memory.by_seat else b""
        keys = [_key(lane.source, "turns"), _memory_key(lane)]
        return bool(self.redis.run(_END, keys, [self._now(), lane.number, version, encoded]))

    def _waking(self, source: str, *numbers: int) -> ScriptCall:
        return _WAKE, [_key(source, "turns"), _key(source, "lanes")], [self._now(), *numbers]

    def _now(self) -> int:
        return self.clock.wall() // 1000


def _seating(subscription: Subscription, value: bytes) -> ScriptCall:
    lane = subscription.lane
    keys = [_key(lane.source, "lanes"), _seats_key(lane)]
    return _SEAT, keys, [lane.number, subscription.seat, value, _UNUSED_MILLISECONDS]


def _seats_key(lane: Lane) -> str:
    return _key(lane.source, f"seats:{lane.number}")


def _memory_key(lane: Lane) -> str:
    return _key(lane.source, f"sent:{lane.number}")


def _key(source: str, name: str) -> str:
    """By digest, because braces in a board's name would change the hash tag."""
    return f"{KEY_PREFIX}{{live:{blake2b(source.encode(), digest_size=12).hexdigest()}}}:{name}"
