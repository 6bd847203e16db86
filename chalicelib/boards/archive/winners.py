"""Deciding who is paid. Redis proposes the winners, and the ledger has the last word on each.

A contender whose ledger disagrees is given the ledger's standing, and whoever moves up is checked in turn.
"""

import heapq
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

import msgspec

from chalicelib.backends.tasks.service import Tasks
from chalicelib.boards.archive.clean_up import ArchiveCleaner
from chalicelib.boards.archive.models import Archive, Payout, blob_name
from chalicelib.boards.archive.sealed_ranking import SealedRankings
from chalicelib.boards.archive.store.archives import ArchiveStore
from chalicelib.boards.archive.tasks import amendment_tasks
from chalicelib.boards.ledger.store import Ledger
from chalicelib.boards.model.board import Board
from chalicelib.boards.model.rewards import Contender, contenders, fingerprint_of_wins
from chalicelib.clock import MINUTE, Clock
from chalicelib.players.store import PlayerStore

WINNERS_PER_PAGE = 200
STEP_TIME = MINUTE

_CHECKED_AT_ONCE = 100


class Audit(msgspec.Struct):
    """How far the check of one layout's contenders has come."""

    generation: str
    checked_to: bytes = b""
    # The sort keys that the ledger gives where Redis has another. `None` is a player who must not be ranked.
    corrections: dict[str, bytes | None] = {}


@dataclass
class WinnerSelector:
    sealed: SealedRankings
    ledger: Ledger
    players: PlayerStore
    archives: ArchiveStore
    cleaner: ArchiveCleaner
    tasks: Tasks
    clock: Clock

    def settle(self, board: Board, archive: Archive) -> Payout | str:
        """The winners or, if they are too many for one step, the name of the audit to go on from."""
        audit = next(self.archives.read([archive.audit], Audit)) if archive.audit else None
        if audit is None or audit.generation != board.live.generation:
            audit = Audit(board.live.generation)
        deadline = self.clock.wall() + STEP_TIME
        for _ in self._checking(board, archive, audit):
            if self.clock.wall() >= deadline:
                name = blob_name(self.cleaner.new_batch(board, archive.ranking, 1), 0)
                self.archives.write([(name, audit)])
                return name
        self.tasks.run_soon(*amendment_tasks(board, {archive.ranking: set(audit.corrections)}))
        return self._fix(board, archive, audit)

    def _checking(self, board: Board, archive: Archive, audit: Audit) -> Iterator[None]:
        """Pauses after each few players, so that the caller can mind the time."""
        corrected = None
        while corrected != len(audit.corrections):
            corrected = len(audit.corrections)
            unchecked = (
                contender.key
                for contender in self._contenders(board, archive, audit)
                if contender.key > audit.checked_to
                and board.ordering.player(contender.key) not in audit.corrections
            )
            while keys := list(islice(unchecked, _CHECKED_AT_ONCE)):
                self._check(board, archive, audit, keys)
                yield

    def _check(self, board: Board, archive: Archive, audit: Audit, keys: list[bytes]) -> None:
        ordering = board.ordering
        players = self.players.consistent([ordering.player(key) for key in keys])
        for key in keys:
            player_id = ordering.player(key)
            standings = self.ledger.history(board, player_id).standings(ordering, players[player_id])
            standing = standings.get(archive.ranking)
            true_key = None if standing is None else ordering.key(player_id, standing)
            if true_key != key:
                audit.corrections[player_id] = true_key
        audit.checked_to = keys[-1]

    def _contenders(self, board: Board, archive: Archive, audit: Audit) -> Iterator[Contender]:
        ordering, ranking, corrections = (
            board.ordering,
            self.sealed(board, archive.ranking),
            dict(audit.corrections),
        )
        corrected = sorted(key for key in corrections.values() if key)
        others = (key for key in ranking.sort_keys() if ordering.player(key) not in corrections)
        total = ranking.at(0).total - len(corrections) + len(corrected)
        return contenders(archive.rules, ordering, heapq.merge(others, corrected), total)

    def _fix(self, board: Board, archive: Archive, audit: Audit) -> Payout:
        """Writes the winners down, so that paying them needs nothing more of Redis."""

        def pages() -> Iterator[list[Contender]]:
            winners = (contender for contender in self._contenders(board, archive, audit) if contender.wins)
            while page := list(islice(winners, WINNERS_PER_PAGE)):
                yield page

        count = rewards = fingerprint = 0
        for page in pages():
            count, rewards = count + 1, rewards + sum(len(winner.wins) for winner in page)
            fingerprint ^= fingerprint_of_wins(board.ordering, page)
        batch = self.cleaner.new_batch(board, archive.ranking, count)
        self.archives.write((blob_name(batch, number), page) for number, page in enumerate(pages()))
        return Payout(batch, count, 0, rewards, fingerprint)
