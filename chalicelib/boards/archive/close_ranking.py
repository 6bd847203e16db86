"""The steps that close one sealed ranking. Of functions that race, the first to record a step goes on."""

from dataclasses import dataclass
from typing import Any

from msgspec.structs import replace

from chalicelib import telemetry
from chalicelib.backends.queues import Queue, Queues
from chalicelib.boards.archive.grant import RewardGranter
from chalicelib.boards.archive.models import Archive, Draft, Payout
from chalicelib.boards.archive.notices import ClosingListener, PeriodClosed
from chalicelib.boards.archive.seal import PeriodSealer
from chalicelib.boards.archive.sealed_ranking import SealedRankings
from chalicelib.boards.archive.store.archives import ArchiveStore
from chalicelib.boards.archive.tasks import CloseRanking
from chalicelib.boards.archive.winners import WinnerSelector
from chalicelib.boards.archive.write import ArchiveWriter, piece_count
from chalicelib.boards.model.board import Board
from chalicelib.boards.model.rankings import Ranking, end_of
from chalicelib.boards.model.rewards import rules_for
from chalicelib.clock import MINUTE, Clock

SILENCE_ALLOWED = 2 * MINUTE

_TASK_TIME = 10 * MINUTE


@dataclass
class RankingCloser:
    sealing: PeriodSealer
    sealed: SealedRankings
    archives: ArchiveStore
    archiving: ArchiveWriter
    winners: WinnerSelector
    granting: RewardGranter
    queues: Queues
    clock: Clock
    listener: ClosingListener

    def close(self, board: Board, task: CloseRanking) -> bool:
        """Goes as far as it can in one function's time. Returns whether the ranking is closed."""
        deadline = self.clock.wall() + _TASK_TIME
        self.sealing.require_steady(board)
        archive = self.archives.get(board.uid, task.ranking)
        if archive is None or (archive.draft and archive.draft.layout != board.live):
            archive = self._begin(board, task.ranking, archive)
        if archive and archive.draft:
            archive = self._write_pieces(board, archive, task)
        while archive and archive.closed_at is None and self.clock.wall() < deadline:
            archive = self._record(board, archive, **self._next_step(board, archive))
        return bool(archive and archive.closed_at)

    def _begin(self, board: Board, ranking: Ranking, outdated: Archive | None) -> Archive | None:
        settings, now = board.settings, self.clock.now()
        depth = settings.archive_depth
        below = self.sealed(board, ranking).at(depth or 0)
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
        return archive if self.archives.replace(board.uid, outdated, archive) else None

    def _write_pieces(self, board: Board, archive: Archive, task: CloseRanking) -> Archive | None:
        """Returns the archive once every piece is written."""
        assert archive.draft is not None
        missing = [piece for piece, written in enumerate(archive.draft.pieces) if written is None]
        if not missing:
            return archive
        if task.piece is None and len(missing) > 1:
            if self._record(board, archive):
                self.queues.send(Queue.TASKS, [replace(task, piece=piece) for piece in missing])
            return None
        piece, layout = missing[0] if task.piece is None else task.piece, archive.draft.layout
        if piece not in missing:
            return None
        manifest = self.archiving.write_piece(board, archive, piece)

        def with_piece(current: Archive) -> Archive:
            if current.draft is None or current.draft.layout != layout or current.draft.pieces[piece]:
                return current
            pieces = (*current.draft.pieces[:piece], manifest, *current.draft.pieces[piece + 1 :])
            return replace(current, draft=Draft(layout, pieces), busy_until=self._busy_until())

        changed = self.archives.change(board.uid, archive.ranking, with_piece)
        draft = changed and changed.draft
        return changed if draft and draft.layout == layout and all(draft.pieces) else None

    def _next_step(self, board: Board, archive: Archive) -> dict[str, Any]:
        """Takes it, and returns what to record. What was read from Redis counts only if Redis is still whole."""
        if archive.draft is not None:
            self.sealing.require_steady(board)
            payout = None if archive.rules else Payout()
            return {"draft": None, "manifest": self.archiving.assemble(board, archive), "payout": payout}
        if archive.payout is None:
            outcome = self.winners.settle(board, archive)
            self.sealing.require_steady(board)
            return {"audit": None, "payout": outcome} if isinstance(outcome, Payout) else {"audit": outcome}
        if archive.payout.pages_paid < archive.payout.pages:
            self.granting.pay_next_page(board, archive)
            return {"payout": replace(archive.payout, pages_paid=archive.payout.pages_paid + 1)}
        self.listener(
            PeriodClosed(board, archive.ranking, archive.ends_at, archive.total, archive.payout.rewards)
        )
        telemetry.logger.info(
            "Closed a ranking", extra={"board": board.name, "ranking": archive.ranking.name}
        )
        return {"closed_at": self.clock.now()}

    def _record(self, board: Board, archive: Archive, **changes: Any) -> Archive | None:
        """`None` if another function has moved the archive on."""
        changed = replace(archive, **changes, busy_until=self._busy_until())
        return changed if self.archives.replace(board.uid, archive, changed) else None

    def _busy_until(self) -> int:
        return self.clock.now() + SILENCE_ALLOWED
