"""Selecting the winners. Redis gives the contenders, and each is checked against the ledger.

If the ledger disagrees, its standing is used, and any player who moves up as a result is checked too.
"""

import heapq
from collections.abc import Iterator
from dataclasses import dataclass

import msgspec
from more_itertools import chunked

from chalicelib.backends.tasks.service import Tasks
from chalicelib.boards.archive.cleaner import ArchiveCleaner
from chalicelib.boards.archive.models import Archive, WinnerPages
from chalicelib.boards.archive.store.archives import ArchiveStore
from chalicelib.boards.archive.store.sealed import OpenSealed
from chalicelib.boards.archive.tasks import amendment_tasks
from chalicelib.boards.ledger.service import Ledger
from chalicelib.boards.model.board import Board
from chalicelib.boards.model.rewards import Contender, contenders, fingerprint_of_wins
from chalicelib.clock import MINUTE, Clock
from chalicelib.players.store import PlayerStore

WINNERS_PER_PAGE = 200
STEP_TIME = MINUTE

_CHECKED_AT_ONCE = 2000


class WinnerCheck(msgspec.Struct):
    """The progress of checking the contenders. It holds for one layout only."""

    generation: str
    checked_to: bytes = b""
    # The ledger's sort key for each player on whom Redis disagrees. `None` if the player must not be ranked.
    corrections: dict[str, bytes | None] = {}


@dataclass
class WinnerSelector:
    open_sealed: OpenSealed
    ledger: Ledger
    players: PlayerStore
    archives: ArchiveStore
    cleaner: ArchiveCleaner
    tasks: Tasks
    clock: Clock

    def select(self, board: Board, archive: Archive) -> WinnerPages | str:
        """Returns the winners. If time runs out first, returns the name of the audit to continue from."""
        audit = self.archives.read_one(archive.audit, WinnerCheck) if archive.audit else None
        if audit is None or audit.generation != board.live.generation:
            audit = WinnerCheck(board.live.generation)
        deadline = self.clock.wall() + STEP_TIME
        for _ in self._check_all(board, archive, audit):
            if self.clock.wall() >= deadline:
                return self.cleaner.new_batch(board, archive.ranking, 1).add_last(audit)
        self.tasks.run_soon(*amendment_tasks(board, {archive.ranking: set(audit.corrections)}))
        return self._store_winners(board, archive, audit)

    def _check_all(self, board: Board, archive: Archive, audit: WinnerCheck) -> Iterator[None]:
        """Yields after each group of players, so that the caller can check its deadline."""
        corrected = None
        while corrected != len(audit.corrections):
            corrected = len(audit.corrections)
            unchecked = (
                contender.key
                for contender in self._contenders(board, archive, audit)
                if contender.key > audit.checked_to
                and board.ordering.player(contender.key) not in audit.corrections
            )
            for keys in chunked(unchecked, _CHECKED_AT_ONCE):
                self._check(board, archive, audit, keys)
                yield

    def _check(self, board: Board, archive: Archive, audit: WinnerCheck, keys: list[bytes]) -> None:
        ordering = board.ordering
        player_ids = [ordering.player(key) for key in keys]
        players = self.players.sanctions(player_ids)
        for key, history in zip(keys, self.ledger.histories(board, player_ids), strict=True):
            player_id = history.player_id
            standing = history.standings(ordering, players[player_id]).get(archive.ranking)
            true_key = None if standing is None else ordering.key(player_id, standing)
            if true_key != key:
                audit.corrections[player_id] = true_key
        audit.checked_to = keys[-1]

    def _contenders(self, board: Board, archive: Archive, audit: WinnerCheck) -> Iterator[Contender]:
        ordering, ranking = board.ordering, self.open_sealed(board, archive.ranking)
        corrections = dict(audit.corrections)  # A copy, because the caller adds more while it iterates.
        corrected = sorted(key for key in corrections.values() if key)
        others = (key for key in ranking.sort_keys() if ordering.player(key) not in corrections)
        total = ranking.at(0).total - len(corrections) + len(corrected)
        return contenders(archive.rules, ordering, heapq.merge(others, corrected), total)

    def _store_winners(self, board: Board, archive: Archive, audit: WinnerCheck) -> WinnerPages:
        """Stores the list, so that paying it needs no Redis. The first pass counts the pages for the sweep."""

        def pages() -> Iterator[list[Contender]]:
            winners = (contender for contender in self._contenders(board, archive, audit) if contender.wins)
            return chunked(winners, WINNERS_PER_PAGE)

        count = rewards = fingerprint = 0
        for page in pages():
            count, rewards = count + 1, rewards + sum(len(winner.wins) for winner in page)
            fingerprint ^= fingerprint_of_wins(board.ordering, page)
        batch = self.cleaner.new_batch(board, archive.ranking, count)
        for page in pages():
            batch.add(page)
        batch.flush()
        return WinnerPages(batch.name, count, 0, rewards, fingerprint)
