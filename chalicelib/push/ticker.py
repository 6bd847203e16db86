"""A contest's latest events and corrections, in brief."""

import heapq
from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal

import msgspec

from chalicelib.amounts import unscale
from chalicelib.clock import to_datetime
from chalicelib.fantasy.contests.service import Contests
from chalicelib.fantasy.matches.scorecards import Play
from chalicelib.fantasy.matches.scores import MatchScores
from chalicelib.fantasy.rules.models import STAT_DECIMALS

RECENT_EVENTS = 10
# One event can hold a whole match's table, which no frame has room for.
STATS_PER_EVENT = 20


class TickerStat(msgspec.Struct, rename="camel"):
    player_id: str
    stat: str
    amount: Decimal | int


class TickerEvent(msgspec.Struct, rename="camel"):
    match_id: str
    event_id: str | None
    correction_id: str | None
    revision: int
    void: bool
    at: datetime
    innings: int | None
    over: int | None
    stats: list[TickerStat]


@dataclass
class Ticker:
    contests: Contests
    scores: MatchScores

    def recent(self, contest_id: str) -> list[TickerEvent]:
        """Newest first. Each match's own order stands, which is the order in which its events were scored."""
        matches = [
            [_brief(match_id, play) for play in self.scores.scorecard(match_id).recent[:RECENT_EVENTS]]
            for match_id in self.contests.cached(contest_id).match_ids
        ]
        return list(heapq.merge(*matches, key=lambda event: event.at, reverse=True))[:RECENT_EVENTS]


def _brief(match_id: str, play: Play) -> TickerEvent:
    stats = [
        TickerStat(athlete_id, stat, unscale(amount, STAT_DECIMALS))
        for athlete_id, stat, amount in play.credits[:STATS_PER_EVENT]
    ]
    at = to_datetime(play.at)
    return TickerEvent(
        match_id,
        play.event_id,
        play.correction_id,
        play.revision,
        play.void,
        at,
        play.innings,
        play.over,
        stats,
    )
