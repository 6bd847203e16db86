"""Friend lists. A list is one-way, and may name players who have not been seen yet.

The lists are the truth. *Followers*, who lists a player, are an index of them that is written afterwards.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from chalicelib.backends.tasks.models import AFTER_REQUEST
from chalicelib.backends.tasks.service import Tasks
from chalicelib.clock import Clock
from chalicelib.errors import TooLarge
from chalicelib.friends.store import FriendStore
from chalicelib.friends.tasks import IndexFollower
from chalicelib.players.models import player_digest
from chalicelib.players.store import PlayerStore

MAX_FRIENDS = 5000

# A larger change is indexed by a task, so that the request stays quick.
_INDEXED_AT_ONCE = 100


@dataclass
class Friends:
    store: FriendStore
    players: PlayerStore
    tasks: Tasks
    clock: Clock

    def of(self, player_id: str) -> list[str]:
        return self.store.friends(player_id)

    def followers(self, player_id: str) -> Iterator[str]:
        """Those whose list names the player."""
        return self.store.followers(player_id)

    def replace(self, player_id: str, friends: Iterable[str]) -> list[str]:
        wanted = list(friends)
        return self._change(player_id, lambda _: wanted)

    def add(self, player_id: str, friend: str) -> list[str]:
        return self._change(player_id, lambda old: [*old, friend])

    def remove(self, player_id: str, friend: str) -> list[str]:
        return self._change(player_id, lambda old: [other for other in old if other != friend])

    def erase(self, player_id: str) -> Iterator[None]:
        """Empties the player's list and takes them off all others. A second run goes on where the first stopped."""
        self.replace(player_id, [])
        for follower in self.followers(player_id):
            self.remove(follower, player_id)
            yield

    def index(self, task: IndexFollower) -> None:
        """The list is read again after writing, so that a slower run can't leave an older list in the index."""
        written, added_at = None, {}
        while written != (listed := self._listed(task)):
            follows = {digest: digest in listed for digest in task.digests}
            written, added_at = listed, self.store.index_follower(task.player_id, follows, task.changed_at)
        # An erasure finds lists through the index. So one that came before these entries has missed this list.
        erased_at = self.players.erased_at(added_at)
        if missed := {digest for digest, instant in erased_at.items() if instant > added_at[digest]}:
            self._change(task.player_id, lambda old: [one for one in old if player_digest(one) not in missed])

    def _listed(self, task: IndexFollower) -> set[bytes]:
        return set(map(player_digest, self.store.friends_consistent(task.player_id))).intersection(
            task.digests
        )

    def _change(self, player_id: str, edit: Callable[[list[str]], list[str]]) -> list[str]:
        changed: set[str] = set()
        now = self.clock.now()

        def indexing() -> IndexFollower:
            return IndexFollower(player_id, [player_digest(friend) for friend in sorted(changed)], now)

        def edited(old: list[str]) -> list[str]:
            new = [friend for friend in dict.fromkeys(edit(old)) if friend != player_id]
            if len(new) > MAX_FRIENDS:
                raise TooLarge(f"A player may have at most {MAX_FRIENDS} friends", field="friends")
            changed.clear()
            changed.update(set(old) ^ set(new))
            if changed:
                self.tasks.run_later(indexing(), AFTER_REQUEST)
            return new

        friends = self.store.change(player_id, edited)
        if len(changed) > _INDEXED_AT_ONCE:
            self.tasks.run_soon(indexing())
        elif changed:
            self.index(indexing())
        return friends
