"""A ranking is one board, scope and period. Which ranking a read means, and which ones a score belongs in."""

import msgspec

from chalicelib.boards.board import Board
from chalicelib.boards.periods import Period, Span, span_at, span_of_key
from chalicelib.clock import SECOND
from chalicelib.errors import InvalidInput, quoted

ALLTIME_KEY = "alltime"
NEVER = 2**53


class Ranking(msgspec.Struct, frozen=True, array_like=True):
    period: Period
    key: str
    region: str | None
    ends_at: int

    @property
    def name(self) -> str:
        """Distinct within a board. The region comes last because it is the caller's text."""
        return f"{self.period}:{self.key}:{self.region or ''}"

    @classmethod
    def named(cls, name: str, ends_at: int) -> "Ranking":
        period, key, region = name.split(":", 2)
        return cls(Period(period), key, region or None, ends_at)

    @classmethod
    def alltime(cls, region: str | None = None) -> "Ranking":
        return cls(Period.ALLTIME, ALLTIME_KEY, region, NEVER)


GLOBAL_ALLTIME = Ranking.alltime()


def ranking_to_read(board: Board, period: Period, key: str | None, region: str | None, now: int) -> Ranking:
    settings = board.settings
    listed = settings.regions is None or any(region == allowed.code for allowed in settings.regions)
    if region is not None and not listed and region not in board.regions_in_use:
        raise InvalidInput(f"The board has no region {quoted(region)}", field="region")
    if period is Period.ALLTIME:
        if key is not None and key.lower() != ALLTIME_KEY:
            raise InvalidInput("periodKey needs a period other than alltime", field="periodKey")
        return Ranking.alltime(region)
    if key is not None:  # A past period stays readable after the board stops keeping new ones.
        span = span_of_key(period, key, settings.timezone_of(region), settings.week_start)
    elif period in settings.periods:
        span = _span_at(board, period, region, now)
    else:
        raise InvalidInput(f"The board keeps no {period} ranking", field="period")
    return Ranking(period, span.key, region, span.ends_at)


def rankings_of_score(
    board: Board, region: str | None, achieved_at: int, accepted_at: int
) -> tuple[Ranking, ...]:
    """Global all-time first. Decided by the two instants alone, so it is the same however late it is asked."""
    rankings = []
    for scope in (None, region) if region else (None,):
        rankings.append(Ranking.alltime(scope))
        for period in board.settings.periods:
            span = _span_at(board, period, scope, achieved_at)
            if accepted_at < span.ends_at + board.settings.grace_seconds * SECOND:
                rankings.append(Ranking(period, span.key, scope, span.ends_at))
    return tuple(rankings)


def _span_at(board: Board, period: Period, region: str | None, instant: int) -> Span:
    return span_at(period, instant, board.settings.timezone_of(region), board.settings.week_start)
