"""The steps that close one sealed ranking. When two functions race, the first to record a step goes on."""

from dataclasses import dataclass
from typing import Any

from msgspec.structs import replace

from chalicelib import telemetry
from chalicelib.backends.tasks.models import Steps
from chalicelib.boards.archive.grant import RewardGranter
from chalicelib.boards.archive.models import Archive, Payout
from chalicelib.boards.archive.notices import ClosingListener, PeriodClosed
from chalicelib.boards.archive.seal import PeriodSealer
from chalicelib.boards.archive.store.archives import ArchiveStore
from chalicelib.boards.archive.tasks import CloseRanking
from chalicelib.boards.archive.winners import WinnerSelector
from chalicelib.boards.archive.write import ArchiveWriter
from chalicelib.boards.model.board import Board
from chalicelib.clock import Clock


@dataclass
class RankingCloser:
    sealer: PeriodSealer
    archives: ArchiveStore
    writer: ArchiveWriter
    winners: WinnerSelector
    granter: RewardGranter
    clock: Clock
    listener: ClosingListener

    def close(self, board: Board, task: CloseRanking) -> Steps:
        self.sealer.require_complete(board)
        archive = self.writer.write(board, task)
        while archive and archive.closed_at is None:
            changed = replace(archive, **self._take_step(board, archive))
            archive = changed if self.archives.replace(board.uid, archive, changed) else None
            yield task

    def _take_step(self, board: Board, archive: Archive) -> dict[str, Any]:
        """Returns the fields to record. What was read from Redis counts only if Redis is still complete."""
        if archive.draft is not None:
            self.sealer.require_complete(board)
            payout = None if archive.rules else Payout()
            return {"draft": None, "manifest": self.writer.assemble(board, archive), "payout": payout}
        if archive.payout is None:
            result = self.winners.settle(board, archive)
            self.sealer.require_complete(board)
            return {"audit": None, "payout": result} if isinstance(result, Payout) else {"audit": result}
        if archive.payout.pages_paid < archive.payout.pages:
            self.granter.pay_next_page(board, archive)
            return {"payout": replace(archive.payout, pages_paid=archive.payout.pages_paid + 1)}
        self.listener(
            PeriodClosed(board, archive.ranking, archive.ends_at, archive.total, archive.payout.rewards)
        )
        telemetry.logger.info(
            "Closed a ranking", extra={"board": board.name, "ranking": archive.ranking.name}
        )
        return {"closed_at": self.clock.now()}
