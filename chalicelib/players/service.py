"""Changing a player's record, and keeping its copy in Redis whole."""

import secrets
from collections.abc import Callable
from dataclasses import dataclass

import msgspec

from chalicelib.backends.chores import Chores
from chalicelib.backends.queues import Queue, Queues
from chalicelib.clock import SECOND, Clock
from chalicelib.errors import NotFound, quoted
from chalicelib.players.models import Player, Profile, player_digest
from chalicelib.players.store import PlayerStore
from chalicelib.players.tasks import CopyPlayer, CopyPlayers

# Past the end of the request that makes a change, and of the next beat.
RECOPY_AFTER_SECONDS = 30

_COPYING_LEASE_SECONDS = 180
_TASK_SECONDS = 600


@dataclass
class Players:
    store: PlayerStore
    chores: Chores
    queues: Queues
    clock: Clock

    def profile(self, player_id: str) -> Profile:
        profile = self.store.get_many([player_id])[player_id].profile
        if profile is None:
            raise NotFound(f"Player {quoted(player_id)} has no profile", field="playerId")
        return profile

    def change_profile(self, player_id: str, edit: Callable[[Profile], Profile]) -> Profile:
        def edit_player(player: Player) -> Player:
            return msgspec.structs.replace(player, profile=edit(player.profile or Profile()))

        return self.change(player_id, edit_player).profile or Profile()

    def change(self, player_id: str, edit: Callable[[Player], Player]) -> Player:
        self.chores.add(Queue.TASKS, [CopyPlayer(player_digest(player_id))], RECOPY_AFTER_SECONDS)
        return self.store.change(player_id, edit)

    def check_copy(self) -> None:
        """Each minute: starts copying whichever partitions Redis has lost."""
        attempt = secrets.token_hex(8)
        lost = self.store.beat(self.clock.wall())
        mine = [p for p in lost if self.store.begin_copying(p, attempt, _COPYING_LEASE_SECONDS)]
        groups = [mine[start : start + 4] for start in range(0, len(mine), 4)]
        self.queues.send(Queue.TASKS, [CopyPlayers(group, attempt) for group in groups])

    def copy_all_again(self) -> None:
        self.store.distrust_copy()
        self.check_copy()

    def copy_player(self, task: CopyPlayer) -> None:
        self.store.copy_one(task.digest)

    def copy_players(self, task: CopyPlayers) -> None:
        deadline = self.clock.wall() + _TASK_SECONDS * SECOND
        after = task.after
        for index, partition in enumerate(task.partitions):
            while self.store.still_copying(partition, task.attempt, _COPYING_LEASE_SECONDS):
                if (
                    self.clock.wall() > deadline
                ):  # Through a chore: Lambda stops a function that feeds itself.
                    self.chores.add(Queue.TASKS, [CopyPlayers(task.partitions[index:], task.attempt, after)])
                    return
                after = self.store.copy_some(partition, after)
                if after is None:
                    if self.store.still_copying(partition, task.attempt, _COPYING_LEASE_SECONDS):
                        self.store.finish_copying(partition, self.clock.wall())
                    break
            after = None
