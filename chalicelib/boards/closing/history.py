"""What only past periods have: the list of them, their winners and their amendments."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from chalicelib.access.callers import Caller
from chalicelib.boards.board import Board
from chalicelib.boards.catalog import Catalog
from chalicelib.boards.closing.archive import Archive
from chalicelib.boards.closing.archived_ranking import ArchivedRanking
from chalicelib.boards.rankings import Ranking, is_archived, ranking_to_read
from chalicelib.boards.reading import Selection
from chalicelib.boards.rewards.reward import HeldReward
from chalicelib.boards.views import RankingView
from chalicelib.clock import Clock
from chalicelib.errors import Conflict

if TYPE_CHECKING:
    from chalicelib.stores.archives import Archives
    from chalicelib.stores.rewards import RewardStore


class History:
    def __init__(self, catalog: Catalog, archives: Archives, rewards: RewardStore, clock: Clock) -> None:
        self._catalog = catalog
        self._archives = archives
        self._rewards = rewards
        self._clock = clock

    def view(self, board: Board, ranking: Ranking) -> RankingView:
        """Of a ranking that `is_archived`."""
        return ArchivedRanking(self._archives, board.ordering, self.archive(board, ranking))

    def archive(self, board: Board, ranking: Ranking) -> Archive | None:
        """`None` until readers have moved over to it, and for a ranking that had no entries."""
        archive = self._archives.get(board.uid, ranking) if is_archived(board, ranking) else None
        return archive if archive and archive.closed_at else None

    def periods(self, caller: Caller, selection: Selection, after: str | None) -> Iterator[Archive]:
        """The closed periods that had entries, latest first. `after` is a period's key."""
        board = self._catalog.get(selection.board)
        board.require_reader(caller)
        found = self._archives.of_period(board.uid, selection.period, selection.region, after)
        return (archive for archive in found if archive.closed_at and is_archived(board, archive.ranking))

    def winners(
        self, selection: Selection, after: str | None
    ) -> tuple[Ranking, Iterator[tuple[str, HeldReward]]]:
        """Best first, each with the cursor that follows it. A list that is still being paid is refused."""
        board = self._catalog.get(selection.board)
        _, period, key, region = selection
        ranking = ranking_to_read(board, period, key, region, self._clock.now())
        if not is_archived(board, ranking):
            message = f"The {period} ranking {ranking.key} has not closed yet"
            raise Conflict(message, field="periodKey", code="not_closed")
        return ranking, self._rewards.winners(board.uid, ranking, after)
