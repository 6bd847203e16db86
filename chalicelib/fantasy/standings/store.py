"""Each contest's recent snapshots in Redis. The newest is the pointer that readers follow."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from pathlib import Path

import msgspec
from more_itertools import sliced

from chalicelib.backends.redis import KEY_PREFIX, RedisClient, Script, ScriptCall
from chalicelib.clock import SECOND, Clock
from chalicelib.fantasy.standings.models import PINNED_SECONDS, PublishRequest, PublishResult, Snapshot
from chalicelib.fantasy.teams.store.columns import LIFE_SECONDS

_PUBLISH = Script(Path(__file__).parent / "lua/publish.lua")
_WITHDRAW = Script(Path(__file__).parent / "lua/withdraw.lua")
_CONTESTS_PER_TRIP = 1000

_encode = msgspec.json.Encoder().encode
_decoder = msgspec.json.Decoder(Snapshot)


class PublishStatus(IntEnum):
    UNWANTED = 0
    WANTED = 1
    PUBLISHED = 2


@dataclass
class SnapshotStore:
    redis: RedisClient
    clock: Clock

    def offer(self, offers: Sequence[PublishRequest], *, force: bool = False) -> list[PublishResult]:
        """Publishes each snapshot that is news. `force` also replaces one that looks the same."""
        now = self.clock.now()
        shared = [b"%d" % n for n in (now, now - PINNED_SECONDS * SECOND, LIFE_SECONDS, force)]
        receipts = []
        for some in sliced(offers, _CONTESTS_PER_TRIP):
            calls: list[ScriptCall] = [
                (
                    _PUBLISH,
                    _keys(offer.contest_id),
                    [
                        offer.version,
                        offer.fingerprint,
                        _encode(offer.snapshot) if offer.snapshot else b"",
                        *shared,
                    ],
                )
                for offer in some
            ]
            for offer, (outcome, version, *before) in zip(some, self.redis.run_all(calls), strict=True):
                paged = offer.snapshot is not None and offer.snapshot.order is not None
                replaced = [_snapshot(member) for member in before] if paged else []
                receipts.append(
                    PublishResult(
                        outcome == PublishStatus.WANTED, outcome == PublishStatus.PUBLISHED, version, replaced
                    )
                )
        return receipts

    def recent(self, contest_id: str) -> list[Snapshot]:
        """Its current snapshot and the one before, as far as they exist."""
        return [_snapshot(member) for member in self.redis.call("ZREVRANGE", _keys(contest_id)[0], 0, 1)]

    def newest(self, contest_ids: Sequence[str]) -> list[list[Snapshot]]:
        """`recent` for each of many contests."""
        return [
            [_snapshot(member) for member in members]
            for some in sliced(contest_ids, _CONTESTS_PER_TRIP)
            for members in self.redis.call_all([("ZREVRANGE", _keys(contest)[0], 0, 1) for contest in some])
        ]

    def pinned(self, contest_id: str, version: int) -> Snapshot | None:
        """That version, unless it was replaced too long ago."""
        key = _keys(contest_id)[0]
        members = self.redis.call("ZRANGEBYSCORE", key, version, "+inf", "LIMIT", 0, 2)
        if not members or (found := _snapshot(members[0])).version != version:
            return None
        replaced_at = int(members[1].partition(b" ")[0]) if len(members) > 1 else self.clock.now()
        return found if self.clock.now() - replaced_at <= PINNED_SECONDS * SECOND else None

    def withdraw_before(self, contest_id: str, version: int) -> None:
        self.redis.run(_WITHDRAW, _keys(contest_id), [version, LIFE_SECONDS])


def _keys(contest_id: str) -> tuple[str, str]:
    # In hex, since a brace in an id would cut the hash tag short.
    prefix = f"{KEY_PREFIX}contest:{{{contest_id.encode().hex()}}}"
    return f"{prefix}:snapshots", f"{prefix}:offered"


def _snapshot(member: bytes) -> Snapshot:
    return _decoder.decode(member.split(b" ", 2)[2])
