"""The parameters with which every read names its ranking."""

from typing import Annotated

from msgspec import Meta

from chalicelib.api import wire
from chalicelib.boards.index.service import Selection
from chalicelib.boards.model.board import DEFAULT_BOARD
from chalicelib.boards.model.periods import Period
from chalicelib.errors import InvalidInput
from chalicelib.text import Choice, checked_code, checked_id

MAX_PAGE = 1000

Limit = Annotated[int, Meta(ge=1, le=MAX_PAGE)]
Offset = Annotated[int, Meta(ge=0)]


class Scope(Choice):
    GLOBAL = "global"
    REGION = "region"


class RankingQuery(wire.Query, frozen=True, kw_only=True):
    board: str | None = None
    game_mode: Annotated[str, Meta(description="Another name for board")] | None = None
    scope: Scope | None = None
    region: str | None = None
    period: Period = Period.ALLTIME
    period_key: Annotated[str, Meta(examples=["2026-03-20", "2026-W12", "2026-03"])] | None = None

    def selection(self) -> Selection:
        if self.scope is Scope.REGION and self.region is None:
            raise InvalidInput("region is required with scope=region", field="region")
        regional = self.region is not None and self.scope is not Scope.GLOBAL
        region = checked_code(self.region or "", "region") if regional else None
        return Selection(board_named(self.board, self.game_mode), self.period, self.period_key, region)


def board_named(board: str | None, game_mode: str | None, default: str = DEFAULT_BOARD) -> str:
    if board is None:
        return default if game_mode is None else checked_id(game_mode, "gameMode")
    if game_mode not in (None, board):
        raise InvalidInput("gameMode is another name for board, and the two differ", field="gameMode")
    return checked_id(board, "board")
