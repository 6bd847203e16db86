"""What a change of settings does to a board's seasons and to a tournament's end."""

from chalicelib.boards.model.board import Board
from chalicelib.boards.model.periods import Period
from chalicelib.boards.model.seasons import Seasons, next_whole_second
from chalicelib.boards.model.settings import BoardSettings
from chalicelib.clock import MINUTE, SECOND
from chalicelib.errors import Conflict


def seasons_under(settings: BoardSettings, old: Board | None, now: int) -> Seasons | None:
    """The first season starts when `periods` first has `season`. Taking it out ends the current one."""
    seasons = old.seasons if old else None
    if Period.SEASON in settings.periods:
        seasons = seasons or Seasons((now - now % SECOND,))
    elif old and seasons and Period.SEASON in old.settings.periods:
        seasons = seasons.ended(next_whole_second(now))
    return seasons and seasons.following(settings.season_cron, settings.timezone, now)


def require_movable_end(board: Board, settings: BoardSettings, now: int) -> None:
    old, new = board.settings.end, settings.end
    if old == new or not board.has_scores:
        return
    if old <= board.sealed_until:
        raise Conflict("The board has ended and is closed. Create another board instead.", field="endsAt")
    # A minute's allowance lets an admin end it "now".
    if new <= max(board.sealed_until, now - MINUTE):
        raise Conflict("endsAt can't be moved into the past once the board has scores", field="endsAt")
