"""The keeper's side of Redis."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from chalicelib.backends.redis import Argument, Command, RedisClient, Script
from chalicelib.boards.index.store.shards import ANY_REVISION, ShardStatus, shards_of
from chalicelib.boards.model.board import Board, Layout
from chalicelib.boards.tail.models import LEASE, PLAYERS_PER_CLAIM, EvictionBatch, Lease, Part, Resident
from chalicelib.boards.tail.store.scripts import as_arguments, backlog_key, call_on, tail_keys, tail_script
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

    def with_backlog(self, board: Board, layout: Layout) -> list[Part]:
        replies = self.redis.call_all([("HKEYS", backlog_key(shard)) for shard in shards_of(layout)])
        return [
            Part.of(board, layout, shard, name.decode())
            for shard, names in enumerate(replies)
            for name in names
        ]

    def unlink(self, layout: Layout, rankings: Sequence[str], *, whole_layout: bool = False) -> None:
        commands: list[Command] = []
        for shard in shards_of(layout):
            commands += [("UNLINK", *tail_keys(shard, ranking)) for ranking in rankings]
            commands.append(
                ("UNLINK", backlog_key(shard)) if whole_layout else ("HDEL", backlog_key(shard), *rankings)
            )
        self.redis.call_all(commands)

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
