"""A match at one version, and the points that a rule set gives for it."""

from typing import NamedTuple

import msgspec

from chalicelib.fantasy.matches.cricket import Credit
from chalicelib.fantasy.matches.models import Athlete, Match
from chalicelib.fantasy.rules.awards import Performance, StatLine
from chalicelib.fantasy.rules.engine import ADJUSTMENT, Rules
from chalicelib.fantasy.rules.models import STAT_UNIT

# This stat is 1 for an athlete whom the roster lists as `starting`.
STARTING = "starting"


class Play(msgspec.Struct, frozen=True, omit_defaults=True):
    """A summary of an event or a correction, for a ticker. Amounts are scaled by `STAT_UNIT`."""

    at: int
    event_id: str | None = None
    correction_id: str | None = None
    revision: int = 0
    void: bool = False
    innings: int | None = None
    over: int | None = None
    credits: tuple[Credit, ...] = ()


class AthleteScore(NamedTuple):
    athlete: Athlete
    stats: StatLine
    breakdown: dict[str, int]

    @property
    def points(self) -> int:
        return sum(self.breakdown.values())


class Scorecard(msgspec.Struct, frozen=True):
    """`version` is a position in the match's log. Stat lines hold no zeros."""

    match: Match
    version: int
    finished: bool
    lines: dict[str, dict[str, int]]
    adjustments: dict[str, int]
    recent: list[Play]  # Newest first.

    def scores(self, rules: Rules, only: str | None = None) -> list[AthleteScore]:
        """The score of every athlete on the roster, or of `only` one."""
        everyone = [self._performance(athlete, rules) for athlete in self.match.athletes]
        scores = []
        for athlete, performance in zip(self.match.athletes, everyone, strict=True):
            if only in (None, athlete.athlete_id):
                breakdown = rules.breakdown(performance, everyone)
                if adjustment := self.adjustments.get(athlete.athlete_id):
                    breakdown[ADJUSTMENT] = adjustment * 10**rules.decimals // STAT_UNIT
                scores.append(AthleteScore(athlete, performance.stats, breakdown))
        return scores

    def _performance(self, athlete: Athlete, rules: Rules) -> Performance:
        line = self.lines.get(athlete.athlete_id, {})
        if athlete.starting and STARTING in rules.stat_decimals:
            line = {**line, STARTING: STAT_UNIT}
        return Performance(athlete.role, line)
