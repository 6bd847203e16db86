"""Changing a player's record, and keeping its copy in Redis whole."""

from __future__ import annotations

import secrets
from collections.abc import Callable
from typing import TYPE_CHECKING

import msgspec

from chalicelib.clock import SECOND, Clock
from chalicelib.errors import NotFound, quoted
from chalicelib.messages import Message, Queue
from chalicelib.players.player import Player, Profile, player_digest

if TYPE_CHECKING:
    from chalicelib.stores.chores import Chores
    from chalicelib.stores.players import PlayerStore
    from chalicelib.stores.queues import Queues

# Past the end of the request that makes a change, and of the next beat.
RECOPY_AFTER_SECONDS = 30

_COPYING_LEASE_SECONDS = 180
_TASK_SECONDS = 600


class CopyPlayer(Message, frozen=True, tag="copy-player"):
    digest: bytes


class CopyPlayers(Message, frozen=True, tag="copy-players"):
    partitions: list[int]
    attempt: str
    after: str | None = None


class Directory:
    def __init__(self, store: PlayerStore, chores: Chores, queues: Queues, clock: Clock) -> None:
        self._store = store
        self._chores = chores
        self._queues = queues
        self._clock = clock

    def profile(self, player_id: str) -> Profile:
        profile = self._store.get_many([player_id])[player_id].profile
        if profile is None:
            raise NotFound(f"Player {quoted(player_id)} has no profile", field="playerId")
        return profile

    def change_profile(self, player_id: str, edit: Callable[[Profile], Profile]) -> Profile:
        def edit_player(player: Player) -> Player:
            return msgspec.structs.replace(player, profile=edit(player.profile or Profile()))

        return self.change(player_id, edit_player).profile or Profile()

    def change(self, player_id: str, edit: Callable[[Player], Player]) -> Player:
        self._chores.add(Queue.TASKS, [CopyPlayer(player_digest(player_id))], RECOPY_AFTER_SECONDS)
        return self._store.change(player_id, edit)

    def check_copy(self) -> None:
        """Each minute: starts copying whichever partitions Redis has lost."""
        attempt = secrets.token_hex(8)
        lost = self._store.beat(self._clock.wall())
        mine = [p for p in lost if self._store.begin_copying(p, attempt, _COPYING_LEASE_SECONDS)]
        groups = [mine[start : start + 4] for start in range(0, len(mine), 4)]
        self._queues.send(Queue.TASKS, [CopyPlayers(group, attempt) for group in groups])

    def copy_all_again(self) -> None:
        self._store.distrust_copy()
        self.check_copy()

    def copy_player(self, task: CopyPlayer) -> None:
        self._store.copy_one(task.digest)

    def copy_players(self, task: CopyPlayers) -> None:
        deadline = self._clock.wall() + _TASK_SECONDS * SECOND
        after = task.after
        for index, partition in enumerate(task.partitions):
            while self._store.still_copying(partition, task.attempt, _COPYING_LEASE_SECONDS):
                if (
                    self._clock.wall() > deadline
                ):  # Through a chore: Lambda stops a function that feeds itself.
                    self._chores.add(Queue.TASKS, [CopyPlayers(task.partitions[index:], task.attempt, after)])
                    return
                after = self._store.copy_some(partition, after)
                if after is None:
                    if self._store.still_copying(partition, task.attempt, _COPYING_LEASE_SECONDS):
                        self._store.finish_copying(partition, self._clock.wall())
                    break
            after = None
