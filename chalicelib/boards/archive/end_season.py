"""Ending a season by hand."""

import time
from typing import Any

from chalicelib.backends.tasks.models import AFTER_REQUEST
from chalicelib.backends.tasks.service import Tasks
from chalicelib.boards.archive.tasks import CloseBoard
from chalicelib.boards.catalog import Catalog
from chalicelib.boards.model.board import Board
from chalicelib.boards.model.periods import Period
from chalicelib.boards.model.rankings import current_season, ranking_to_read
from chalicelib.boards.model.seasons import next_whole_second
from chalicelib.clock import SECOND, Clock
from chalicelib.errors import Conflict

# The end is stored before it comes, so that every score accepted after it is placed by a board that knows of it.
_NOTICE = SECOND // 4


def end_season_now(catalog: Catalog, tasks: Tasks, clock: Clock, name: str, key: str) -> Board:
    """Returns once the next season has begun. A season that has ended already is left as it is."""

    def ended(board: Board) -> dict[str, Any]:
        now = clock.now()
        ranking_to_read(board, Period.SEASON, key, None, now)  # Refuses a season that has not begun.
        season, at = current_season(board, now), next_whole_second(now + _NOTICE)
        if season.key != key or min(season.ends_at, board.settings.end) <= at or board.seasons is None:
            return {}
        if Period.SEASON not in board.settings.periods:
            raise Conflict("The board no longer keeps seasons", field="period")
        closes_at = at + board.settings.grace
        tasks.run_at(CloseBoard(board.name, board.uid), closes_at, closes_at + AFTER_REQUEST * SECOND)
        return {"seasons": board.seasons.ended(at)}

    board = catalog.retry_by_name(name, lambda found: catalog.change(found, ended))
    season = current_season(board, now := clock.now())
    if season.key == key and season.ends_at - now <= SECOND + _NOTICE:
        time.sleep(max(0, season.ends_at - now) / SECOND)
    return board
