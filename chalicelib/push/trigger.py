"""Asks for a round when something has changed. This is all that pushes cost the functions that rank."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from chalicelib import telemetry
from chalicelib.backends.queues import Queue, Queues
from chalicelib.boards.archive.models import PeriodClosed, RewardsGranted
from chalicelib.boards.index.models import RankingChange
from chalicelib.boards.model.board import Board
from chalicelib.errors import Unavailable
from chalicelib.fantasy.standings.notifications import FantasyNotification, StandingsPublished
from chalicelib.push.models import Lane, PushRound, board_source, contest_source
from chalicelib.push.store.partitions import Lanes


@dataclass
class PushTrigger:
    lanes: Lanes
    queues: Queues

    def on_ranking_change(self, change: RankingChange) -> None:
        if change.submissions or change.recomputed or change.rebuilt:
            self._wake_or_leave([board_source(change.board.name)])

    def on_closing(self, notice: PeriodClosed | RewardsGranted) -> None:
        if isinstance(notice, PeriodClosed):
            self._wake_or_leave([board_source(notice.board.name)])

    def on_amendment(self, board: Board) -> None:
        self._wake_or_leave([board_source(board.name)])

    def on_fantasy_notice(self, notice: FantasyNotification) -> None:
        if isinstance(notice, StandingsPublished):
            self._wake_or_leave([contest_source(contest_id) for contest_id in notice.versions])

    def wake_sources(self, sources: Collection[str]) -> None:
        self._queue(self.lanes.wake_sources(self.lanes.watched_among(list(sources))))

    def wake_lane(self, lane: Lane) -> None:
        self._queue(self.lanes.wake_lane(lane))

    def _wake_or_leave(self, sources: list[str]) -> None:
        """No score is ranked again for the sake of a push. The schedule wakes every lane anyway."""
        try:
            self.wake_sources(sources)
        except Unavailable as outage:
            telemetry.logger.warning("Pushes wait for the schedule", extra={"cause": outage.message})

    def _queue(self, lanes: Sequence[Lane]) -> None:
        self.queues.send(Queue.PUSHES, [PushRound(lane) for lane in lanes])
