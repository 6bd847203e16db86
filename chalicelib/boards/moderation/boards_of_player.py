"""Finding the boards on which a player has submissions, with no item for each player and board.

Redis knows where a player is ranked, and the ledger lists the few who have submissions and no entry. Only a board
that Redis can't answer for costs a read of its ledger.
"""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass

from more_itertools import chunked

from chalicelib.boards.catalog import Catalog
from chalicelib.boards.index.store.reader import LiveViews
from chalicelib.boards.ledger.service import Ledger
from chalicelib.boards.model.board import Board, Conversion
from chalicelib.boards.model.rankings import GLOBAL_ALLTIME, is_sealed
from chalicelib.errors import NotFound, Unavailable

BOARDS_PER_STEP = 200


@dataclass
class BoardsOfPlayer:
    catalog: Catalog
    ledger: Ledger
    views: LiveViews

    def all(self, player_id: str) -> Iterator[Board]:
        """In order of name."""
        for boards in chunked(self.catalog.all(), BOARDS_PER_STEP):
            yield from self.among(player_id, boards)

    def among(self, player_id: str, boards: Iterable[Board]) -> list[Board]:
        """The list of unranked players can lag, so a caller that needs every board must ask again later."""
        scored = [board for board in boards if board.has_scores]
        ranked = self.views.has_player(scored, player_id)
        # After Redis, because a player is listed before they are taken out of it.
        listed = self.ledger.stores.unranked.boards_of(player_id)
        return [
            board
            for board, in_redis in zip(scored, ranked, strict=True)
            if in_redis or board.uid in listed or self._is_found_slowly(player_id, board, in_redis)
        ]

    def _is_found_slowly(self, player_id: str, board: Board, in_redis: bool | None) -> bool:
        if in_redis is None or board.live.hot_limit:
            with suppress(Unavailable, NotFound):
                in_redis = self.catalog.retry_if_stale(
                    board,
                    lambda current: bool(self.views.open(current, GLOBAL_ALLTIME).standings([player_id])),
                )
        redis_knows = not (
            in_redis is None
            or board.catching_up
            or board.conversion is not Conversion.DONE
            or is_sealed(board, GLOBAL_ALLTIME)
        )
        return bool(in_redis or (not redis_knows and self.ledger.history(board, player_id).submissions))
