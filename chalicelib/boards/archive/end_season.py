"""Ending a season by hand."""

import time
from dataclasses import dataclass
from typing import Any

from chalicelib.boards.catalog import Catalog
from chalicelib.boards.model.board import Board
from chalicelib.boards.model.periods import Period
from chalicelib.boards.model.rankings import current_season, ranking_to_read
from chalicelib.boards.model.seasons import next_whole_second
from chalicelib.clock import SECOND, Clock
from chalicelib.errors import Conflict

# The end is stored before it comes, so that every score accepted after it is placed by a board that knows of it.
_NOTICE = SECOND // 4


@dataclass
class SeasonEnding:
    catalog: Catalog
    clock: Clock

    def end(self, name: str, key: str) -> Board:
        """Returns once the next season has begun. A season that has ended already is left as it is."""

        def ended(board: Board) -> dict[str, Any]:
            now = self.clock.now()
            ranking_to_read(board, Period.SEASON, key, None, now)  # Refuses a season that has not begun.
            season, at = current_season(board, now), next_whole_second(now + _NOTICE)
            if season.key != key or min(season.ends_at, board.settings.end) <= at or board.seasons is None:
                return {}
            if Period.SEASON not in board.settings.periods:
                raise Conflict("The board no longer keeps seasons", field="period")
            return {"seasons": board.seasons.ended(at)}

        board = self.catalog.using(name, lambda found: self.catalog.change(found, ended))
        season = current_season(board, now := self.clock.now())
        if season.key == key and season.ends_at - now <= SECOND + _NOTICE:
            time.sleep(max(0, season.ends_at - now) / SECOND)
        return board
