"""What is handed to the stores that write rankings, and what comes back."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from chalicelib.boards.board import Board
from chalicelib.boards.rankings import Ranking
from chalicelib.boards.submission import FirstSeen, Submission, Verdict
from chalicelib.players.player import Player

# Each write's shard, and the number that the shard gave it.
Writes = list[tuple[int, int]]


@dataclass(frozen=True)
class Applied:
    """The lists hold positions among the submissions given."""

    writes: Writes
    to_recompute: list[int]
    locked: list[int]


@dataclass(frozen=True)
class PlayerState:
    """All that a shard should hold of one player. `None` removes."""

    player_id: str
    player: Player
    standings: dict[Ranking, bytes | None]
    marks: dict[str, FirstSeen | None]
    retracted: dict[str, bool]


@dataclass(frozen=True)
class Replaced:
    writes: Writes
    touched_meanwhile: list[str]


@dataclass(frozen=True)
class Witness:
    key: tuple[str, str]
    generation: str
    written_at: int
    writes: Writes


@dataclass(frozen=True)
class Progress:
    """Of one piece of a rebuild: the ledger partitions that it has finished, and its place in the next."""

    partitions_done: int = 0
    after: str | None = None
    done: bool = False
    # If it has not reported by then, a schedule hands it out again.
    due_by: int = 0


@dataclass(frozen=True)
class RankingChange:
    """Told to listeners at least once, after the ledger and Redis have it. Sealed rankings are named, not changed."""

    board: Board
    submissions: Sequence[Submission] = ()
    recomputed: Mapping[str, Sequence[Ranking]] = field(default_factory=dict)
    # Any of the board's rankings may have changed.
    rebuilt: bool = False

    def players_by_ranking(self) -> dict[Ranking, set[str]]:
        players = defaultdict(set)
        for submission in self.submissions:
            if submission.verdict is Verdict.COUNTED:
                for ranking in submission.rankings:
                    players[ranking].add(submission.player_id)
        for player_id, rankings in self.recomputed.items():
            for ranking in rankings:
                players[ranking].add(player_id)
        return players


Listener = Callable[[RankingChange], None]
