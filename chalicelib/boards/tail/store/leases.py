"""The keeper's side of Redis."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from chalicelib.backends.redis import Argument, RedisClient, Script
from chalicelib.boards.index.store.shards import ShardStatus, shards_of
from chalicelib.boards.model.board import Board, Layout
from chalicelib.boards.tail.models import LEASE, PLAYERS_PER_CLAIM, EvictionBatch, Lease, Part, Resident
from chalicelib.boards.tail.store.scripts import ANY_REVISION, as_arguments, call_on, tail_script
from chalicelib.clock import SECOND, Clock
from chalicelib.errors import Unavailable

_CLAIM = tail_script("claim", "bookkeeping")
_CONDEMN = tail_script("condemn")
_COMMIT = tail_script("commit")
_REFILL = tail_script("refill")
_RELEASE = tail_script("release")


@dataclass
class Leases:
    redis: RedisClient
    clock: Clock

    def untended(self, board: Board, layout: Layout) -> list[Part]:
        replies = self.redis.call_all([("HKEYS", shard.untended) for shard in shards_of(layout)])
        return [
            Part.of(board, layout, shard, name.decode())
            for shard, names in enumerate(replies)
            for name in names
        ]

    def claim(self, lease: Lease) -> EvictionBatch | None:
        """`None` if another keeper has the lease, or the shard is no longer in use."""
        reply = self._run(_CLAIM, lease, LEASE // SECOND, lease.part.most_hot, PLAYERS_PER_CLAIM)
        if not reply:
            return None
        version, write, floor, hot, histogram, inherited, rows = reply
        residents = [Resident(player.decode(), standing, stored) for player, standing, stored in rows]
        return EvictionBatch(version, write, floor, hot, histogram, bool(inherited), residents)

    def commit(self, lease: Lease, version: int, histogram: bytes, settled: Sequence[Resident]) -> int:
        """Returns the new version."""
        fields: list[str | bytes] = []
        for resident in settled:
            fields += (resident.player_id, resident.standing, resident.stored)
        return _while_held(self._run(_COMMIT, lease, version, histogram, *fields))

    def refill(self, lease: Lease, standings: Mapping[str, bytes], floor: bytes | None) -> None:
        _while_held(self._run(_REFILL, lease, floor or b"", *as_arguments(standings)))

    def release(self, lease: Lease) -> None:
        self._run(_RELEASE, lease, lease.part.fewest_hot, lease.part.most_hot)

    def condemn(self, lease: Lease) -> None:
        """Marks the shard damaged, unless the lease is gone: then the tail has only changed, or been freed."""
        self._run(_CONDEMN, lease)

    def _run(self, script: Script, lease: Lease, *arguments: Argument) -> list[Any]:
        seconds = self.clock.wall() // SECOND
        status, *rest = self.redis.run(
            *call_on(lease.part, script, ANY_REVISION, seconds, lease.holder, *arguments)
        )
        return rest if status == ShardStatus.OK else []


def _while_held(reply: list[Any]) -> int:
    if not reply or not reply[0]:
        raise Unavailable("A keeper has lost its lease")
    return int(reply[0])
