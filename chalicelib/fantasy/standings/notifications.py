"""What fantasy scoring tells its listeners. A notice can come twice, or after a later one."""

from collections.abc import Callable
from dataclasses import dataclass

from chalicelib.fantasy.matches.changes import CorrectionRecord
from chalicelib.fantasy.matches.scorecards import Play


@dataclass(frozen=True)
class StandingsPublished:
    """New standings are readable. One notice covers the many contests that one event can move."""

    versions: dict[str, int]  # By contest id.
    match_id: str | None = None
    play: Play | None = None  # The match's latest event or correction.


@dataclass(frozen=True)
class ScoreCorrected:
    """Comes after the standings that include the correction."""

    match_id: str
    corrected: CorrectionRecord


@dataclass(frozen=True)
class ContestFinalized:
    contest_id: str
    version: int
    settlement: int  # From 1. It rises when a reopened contest is finalized again.
    teams: int
    prizes_paid: int


FantasyNotification = StandingsPublished | ScoreCorrected | ContestFinalized
# One that raises fails the message or request, which is then tried again.
FantasyListener = Callable[[FantasyNotification], None]
