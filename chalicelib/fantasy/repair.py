"""Keeps Redis true to DynamoDB: a check every minute, and a rebuild when an operator asks."""

from __future__ import annotations

from functools import cache
from typing import TYPE_CHECKING

from chalicelib import telemetry
from chalicelib.clock import MINUTE, SECOND, Clock
from chalicelib.fantasy.contests.contest import State
from chalicelib.fantasy.matches.changes import Stage
from chalicelib.fantasy.standings.columns import Column
from chalicelib.fantasy.standings.publishing import Due
from chalicelib.fantasy.standings.snapshots import Snapshot

if TYPE_CHECKING:
    from chalicelib.fantasy.contests.contests import Contests
    from chalicelib.fantasy.matches.feed import Feed
    from chalicelib.fantasy.matches.scores import MatchScores
    from chalicelib.fantasy.standings.publishing import Publisher
    from chalicelib.fantasy.watchlist import Watchlist
    from chalicelib.stores.fantasy.columns import ColumnStore
    from chalicelib.stores.fantasy.snapshots import SnapshotStore

# Standings that trail a change by less than this are on their way. Beyond it, they were lost.
_NORMAL_LAG = 30 * SECOND
# A batch that has waited this long has lost its message, or sits behind one that keeps failing.
_OVERDUE = 2 * MINUTE


class Repair:
    def __init__(
        self,
        *,
        contests: Contests,
        feed: Feed,
        scores: MatchScores,
        publisher: Publisher,
        columns: ColumnStore,
        snapshots: SnapshotStore,
        watchlist: Watchlist,
        clock: Clock,
    ) -> None:
        self._contests = contests
        self._feed = feed
        self._scores = scores
        self._publisher = publisher
        self._columns = columns
        self._snapshots = snapshots
        self._watchlist = watchlist
        self._clock = clock

    def check_match(self, match_id: str) -> None:
        """Publishes whatever is behind or missing, and renews the life of the rest."""
        telemetry.note(match_id=match_id)
        card, followers = self._feed.absorb(match_id, self._clock.wall() - _OVERDUE)
        self._scores.share(card)
        self._contests.refresh_if_recent(followers)
        dues = self._publisher.due([one for one in followers if one.stage is Stage.LIVE], card)
        if not dues:
            self._watchlist.drop_match_if_idle(match_id)
            return

        newest = self._snapshots.newest([due.follower.contest_id for due in dues])
        lost = self._columns.keep({column for recent in newest for column in _in_use(recent)})
        changed_at = cache(self._feed.changed_at)
        damaged: list[Due] = []
        sound: list[Due] = []
        for due, recent in zip(dues, newest, strict=True):
            behind = recent and recent[0].order and not due.is_met_by(recent[0])
            if behind and self._clock.now() - max(map(changed_at, due.follower.match_ids)) > _NORMAL_LAG:
                self._snapshots.withdraw_before(due.follower.contest_id, due.version)
            is_damaged = recent and lost.intersection([recent[0].order, recent[0].levels])
            (damaged if is_damaged else sound).append(due)
        self._publisher.publish(damaged, card, force=True)
        self._publisher.publish(sound, card, quiet=True)
        # Or a page of standings could cost a hundred reads of DynamoDB, and a correction thousands.
        sheets = [column for due in dues for column in due.follower.sheet.columns]
        self._columns.restore(self._columns.keep(sheets))

    def rebuild(self, contest_id: str) -> None:
        """Writes everything of one contest to Redis afresh. Readers are served throughout."""
        telemetry.note(contest_id=contest_id)
        contest = self._contests.refresh(contest_id)
        for match_id in contest.match_ids:
            self._scores.replace_copy(match_id)
        self._columns.restore(contest.durable_columns)
        if contest.state is State.LIVE:
            self._publisher.publish(self._publisher.due([contest.follower()]), force=True)


def _in_use(recent: list[Snapshot]) -> list[Column]:
    """All of the current snapshot, and what previous ranks need of the one before."""
    columns = [column for snapshot in recent for column in (snapshot.tally, snapshot.levels)]
    return [column for column in (*columns, *(snapshot.order for snapshot in recent[:1])) if column]
