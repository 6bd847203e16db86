"""The steps that close one sealed ranking. Of functions that race, the first to record a step goes on."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from msgspec.structs import replace

from chalicelib import telemetry
from chalicelib.boards.board import Board
from chalicelib.boards.closing.archive import Archive, Draft, Payout
from chalicelib.boards.closing.archiving import Archiving, piece_count
from chalicelib.boards.closing.granting import Granting
from chalicelib.boards.closing.messages import CloseRanking, ClosingListener, PeriodClosed
from chalicelib.boards.closing.sealed import SealedRankings
from chalicelib.boards.closing.sealing import Sealing
from chalicelib.boards.closing.winners import Winners
from chalicelib.boards.rankings import Ranking, end_of
from chalicelib.boards.rewards.rules import rules_for
from chalicelib.clock import MINUTE, Clock
from chalicelib.messages import Queue

if TYPE_CHECKING:
    from chalicelib.stores.archives import Archives
    from chalicelib.stores.queues import Queues

SILENCE_ALLOWED = 2 * MINUTE

_TASK_TIME = 10 * MINUTE


class RankingClosing:
    def __init__(
        self,
        sealing: Sealing,
        sealed: SealedRankings,
        archives: Archives,
        archiving: Archiving,
        winners: Winners,
        granting: Granting,
        queues: Queues,
        clock: Clock,
        listener: ClosingListener,
    ) -> None:
        self._sealing = sealing
        self._sealed = sealed
        self._archives = archives
        self._archiving = archiving
        self._winners = winners
        self._granting = granting
        self._queues = queues
        self._clock = clock
        self._listener = listener

    def close(self, board: Board, task: CloseRanking) -> bool:
        """Goes as far as it can in one function's time. Returns whether the ranking is closed."""
        deadline = self._clock.wall() + _TASK_TIME
        self._sealing.require_steady(board)
        archive = self._archives.get(board.uid, task.ranking)
        if archive is None or (archive.draft and archive.draft.layout != board.live):
            archive = self._begin(board, task.ranking, archive)
        if archive and archive.draft:
            archive = self._write_pieces(board, archive, task)
        while archive and archive.closed_at is None and self._clock.wall() < deadline:
            archive = self._record(board, archive, **self._next_step(board, archive))
        return bool(archive and archive.closed_at)

    def _begin(self, board: Board, ranking: Ranking, outdated: Archive | None) -> Archive | None:
        settings, now = board.settings, self._clock.now()
        depth = settings.archive_depth
        below = self._sealed(board, ranking).at(depth or 0)
        archive = Archive(
            ranking=ranking,
            ends_at=end_of(board, ranking),
            begun_at=now,
            rules=rules_for(settings.rewards, ranking.period, ranking.region),
            total=below.total,
            kept=min(below.total, depth or below.total),
            floor=below.keys[0][: board.ordering.head_width] if depth and below.keys else None,
            updated_at=below.updated_at,
            draft=Draft(board.live, (None,) * piece_count(below.total, board.live)),
            busy_until=now + SILENCE_ALLOWED,
        )
        return archive if self._archives.replace(board.uid, outdated, archive) else None

    def _write_pieces(self, board: Board, archive: Archive, task: CloseRanking) -> Archive | None:
        """Returns the archive once every piece is written."""
        assert archive.draft is not None
        missing = [piece for piece, written in enumerate(archive.draft.pieces) if written is None]
        if not missing:
            return archive
        if task.piece is None and len(missing) > 1:
            if self._record(board, archive):
                self._queues.send(Queue.TASKS, [replace(task, piece=piece) for piece in missing])
            return None
        piece, layout = missing[0] if task.piece is None else task.piece, archive.draft.layout
        if piece not in missing:
            return None
        manifest = self._archiving.write_piece(board, archive, piece)

        def with_piece(current: Archive) -> Archive:
            if current.draft is None or current.draft.layout != layout or current.draft.pieces[piece]:
                return current
            pieces = (*current.draft.pieces[:piece], manifest, *current.draft.pieces[piece + 1 :])
            return replace(current, draft=Draft(layout, pieces), busy_until=self._busy_until())

        changed = self._archives.change(board.uid, archive.ranking, with_piece)
        draft = changed and changed.draft
        return changed if draft and draft.layout == layout and all(draft.pieces) else None

    def _next_step(self, board: Board, archive: Archive) -> dict[str, Any]:
        """Takes it, and returns what to record. What was read from Redis counts only if Redis is still whole."""
        if archive.draft is not None:
            self._sealing.require_steady(board)
            payout = None if archive.rules else Payout()
            return {"draft": None, "manifest": self._archiving.assemble(board, archive), "payout": payout}
        if archive.payout is None:
            outcome = self._winners.settle(board, archive)
            self._sealing.require_steady(board)
            return {"audit": None, "payout": outcome} if isinstance(outcome, Payout) else {"audit": outcome}
        if archive.payout.pages_paid < archive.payout.pages:
            self._granting.pay_next_page(board, archive)
            return {"payout": replace(archive.payout, pages_paid=archive.payout.pages_paid + 1)}
        self._listener(
            PeriodClosed(board, archive.ranking, archive.ends_at, archive.total, archive.payout.rewards)
        )
        telemetry.logger.info(
            "Closed a ranking", extra={"board": board.name, "ranking": archive.ranking.name}
        )
        return {"closed_at": self._clock.now()}

    def _record(self, board: Board, archive: Archive, **changes: Any) -> Archive | None:
        """`None` if another function has moved the archive on."""
        changed = replace(archive, **changes, busy_until=self._busy_until())
        return changed if self._archives.replace(board.uid, archive, changed) else None

    def _busy_until(self) -> int:
        return self._clock.now() + SILENCE_ALLOWED
