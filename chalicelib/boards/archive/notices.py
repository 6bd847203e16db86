"""What closing tells its listeners."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from hashlib import blake2b

from chalicelib.boards.model.board import Board
from chalicelib.boards.model.rankings import Ranking
from chalicelib.boards.rewards.models import Reward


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
