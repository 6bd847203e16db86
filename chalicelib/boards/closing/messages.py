"""Closing's tasks, and what it tells its listeners."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from hashlib import blake2b

from chalicelib.boards.board import Board
from chalicelib.boards.rankings import Ranking
from chalicelib.boards.rewards.reward import Reward
from chalicelib.messages import Message


class CloseBoard(Message, frozen=True, tag="close-board"):
    board: str
    uid: str
    # How often it has been put back to wait for queued scores.
    waits: int = 0


class CloseRanking(Message, frozen=True, tag="close-ranking"):
    board: str
    uid: str
    ranking: Ranking
    # Of a ranking too large for one function: the piece of its archive to write.
    piece: int | None = None


class AmendArchives(Message, frozen=True, tag="amend-archives"):
    board: str
    uid: str
    rankings: list[Ranking]
    player_ids: list[str]
    # How often it has been put back to wait for its rankings to close.
    waits: int = 0


class SweepBlobs(Message, frozen=True, tag="sweep-blobs"):
    """Deletes whichever of a batch of blobs, and of those it was to replace, the archive does not use."""

    board: str
    uid: str
    ranking: Ranking
    batch: str
    count: int
    replaced: list[str]


class PurgeArchives(Message, frozen=True, tag="purge-archives"):
    uid: str


@dataclass(frozen=True)
class PeriodClosed:
    """One ranking is archived, and all its rewards are granted."""

    board: Board
    ranking: Ranking
    ends_at: int
    total: int
    rewards: int

    @property
    def event_id(self) -> str:
        return blake2b(f"closed:{self.board.uid}:{self.ranking.name}".encode(), digest_size=12).hexdigest()


@dataclass(frozen=True)
class RewardsGranted:
    """Some of a ranking's rewards. Each has its own stable `reward_id`."""

    board: Board
    ranking: Ranking
    rewards: Sequence[Reward]


# Told at least once. A listener that raises stops the step, which is then run again.
ClosingListener = Callable[[PeriodClosed | RewardsGranted], None]
