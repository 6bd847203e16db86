"""Asks for a round when something has changed. This is all that pushes cost the functions that rank."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from typing import TYPE_CHECKING

from chalicelib import telemetry
from chalicelib.boards.board import Board
from chalicelib.boards.closing.messages import PeriodClosed, RewardsGranted
from chalicelib.boards.writes import RankingChange
from chalicelib.errors import Unavailable
from chalicelib.fantasy.notices import Notice, StandingsPublished
from chalicelib.live.subscriptions import Lane, PushRound, board_source, contest_source
from chalicelib.messages import Queue

if TYPE_CHECKING:
    from chalicelib.stores.live.lanes import Lanes
    from chalicelib.stores.queues import Queues


class Waking:
    def __init__(self, lanes: Lanes, queues: Queues) -> None:
        self._lanes = lanes
        self._queues = queues

    def on_ranking_change(self, change: RankingChange) -> None:
        if change.submissions or change.recomputed or change.rebuilt:
            self._wake_or_leave([board_source(change.board.name)])

    def on_closing(self, notice: PeriodClosed | RewardsGranted) -> None:
        if isinstance(notice, PeriodClosed):
            self._wake_or_leave([board_source(notice.board.name)])

    def on_amendment(self, board: Board) -> None:
        self._wake_or_leave([board_source(board.name)])

    def on_fantasy_notice(self, notice: Notice) -> None:
        if isinstance(notice, StandingsPublished):
            self._wake_or_leave([contest_source(contest_id) for contest_id in notice.versions])

    def wake_sources(self, sources: Collection[str]) -> None:
        self._queue(self._lanes.wake_sources(self._lanes.watched_among(list(sources))))

    def wake_lane(self, lane: Lane) -> None:
        self._queue(self._lanes.wake_lane(lane))

    def _wake_or_leave(self, sources: list[str]) -> None:
        """No score is ranked again for the sake of a push. The schedule wakes every lane anyway."""
        try:
            self.wake_sources(sources)
        except Unavailable as outage:
            telemetry.logger.warning("Pushes wait for the schedule", extra={"cause": outage.message})

    def _queue(self, lanes: Sequence[Lane]) -> None:
        self._queues.send(Queue.PUSHES, [PushRound(lane) for lane in lanes])
