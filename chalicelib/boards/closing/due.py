"""How far a board can be closed, by the calendar alone."""

from chalicelib.boards.board import Board
from chalicelib.boards.periods import Period, span_at
from chalicelib.clock import SECOND


def closing_horizon(board: Board, now: int) -> int:
    """The latest end of a period whose grace time is over, or 0.

    Every midnight counts, whatever the board's periods: it may still hold rankings of one that it has dropped.
    """
    settings = board.settings
    instant = now - grace(board)
    if settings.end <= instant:
        return settings.end
    zones = {settings.timezone, *(region.timezone for region in settings.regions or () if region.timezone)}
    ends = [span_at(Period.DAILY, instant, zone, settings.week_start).starts_at for zone in zones]
    if board.seasons and (season := board.seasons.at(instant)) and season.key != "1":
        ends.append(season.starts_at)
    return max(ends) if max(ends) + grace(board) > board.created_at else 0


def is_due(board: Board, now: int) -> bool:
    """A board without scores has nothing to archive, but its seasons' ends must still be written down."""
    if not (board.has_scores or board.seasons):
        return False
    return max(closing_horizon(board, now), board.sealed_until) > board.archived_until


def grace(board: Board) -> int:
    return board.settings.grace_seconds * SECOND
