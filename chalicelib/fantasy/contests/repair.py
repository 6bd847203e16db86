"""Keeps Redis true to DynamoDB: a check every minute, and a rebuild when an operator asks."""

from dataclasses import dataclass
from functools import cache

from chalicelib import telemetry
from chalicelib.backends.tasks.models import RetryLater
from chalicelib.clock import HOUR, MINUTE, SECOND, Clock
from chalicelib.fantasy.contests.models import State
from chalicelib.fantasy.contests.service import Contests
from chalicelib.fantasy.contests.tasks import CheckMatch, RebuildContest
from chalicelib.fantasy.matches.changes import LinkStage
from chalicelib.fantasy.matches.feed import Feed
from chalicelib.fantasy.matches.scores import MatchScores
from chalicelib.fantasy.standings.models import Snapshot
from chalicelib.fantasy.standings.service import SnapshotInputs, SnapshotPublisher
from chalicelib.fantasy.standings.store import SnapshotStore
from chalicelib.fantasy.teams.columns import Column
from chalicelib.fantasy.teams.store.columns import ColumnStore

# Standings that trail a change by less than this are on their way. Beyond it, they were lost.
_NORMAL_LAG = 30 * SECOND
# A batch that has waited this long has lost its message, or sits behind one that keeps failing.
_OVERDUE = 2 * MINUTE
# A match with no live contest is checked for this long after its last change.
_IDLE_AFTER = HOUR


@dataclass
class ContestRepairer:
    contests: Contests
    feed: Feed
    scores: MatchScores
    publisher: SnapshotPublisher
    columns: ColumnStore
    snapshots: SnapshotStore
    clock: Clock

    def check_match(self, task: CheckMatch) -> None:
        has_live_contests = self._check(task.match_id)
        if has_live_contests or self.clock.now() - self.feed.changed_at(task.match_id) < _IDLE_AFTER:
            raise RetryLater

    def _check(self, match_id: str) -> bool:
        """Publishes whatever is behind or missing, and renews the rest. Returns whether any contest is live."""
        telemetry.note(match_id=match_id)
        card, links = self.feed.drain_inbox(match_id, self.clock.wall() - _OVERDUE)
        self.scores.share(card)
        self.contests.refresh_if_recent(links)
        inputs = self.publisher.due([one for one in links if one.stage is LinkStage.LIVE], card)
        if not inputs:
            return False

        newest = self.snapshots.newest([due.link.contest_id for due in inputs])
        lost = self.columns.keep({column for recent in newest for column in _in_use(recent)})
        changed_at = cache(self.feed.changed_at)
        damaged: list[SnapshotInputs] = []
        sound: list[SnapshotInputs] = []
        for due, recent in zip(inputs, newest, strict=True):
            behind = recent and recent[0].order and not due.is_source_of(recent[0])
            if behind and self.clock.now() - max(map(changed_at, due.link.match_ids)) > _NORMAL_LAG:
                self.snapshots.withdraw_before(due.link.contest_id, due.version)
            is_damaged = recent and lost.intersection([recent[0].order, recent[0].levels])
            (damaged if is_damaged else sound).append(due)
        self.publisher.publish(damaged, card, force=True)
        self.publisher.publish(sound, card, quiet=True)
        # Or a page of standings could cost a hundred reads of DynamoDB, and a correction thousands.
        matrices = [column for due in inputs for column in due.link.matrix.columns]
        self.columns.restore(self.columns.keep(matrices))
        return True

    def rebuild(self, task: RebuildContest) -> None:
        """Writes everything of one contest to Redis afresh. Readers are served throughout."""
        telemetry.note(contest_id=task.contest_id)
        contest = self.contests.refresh(task.contest_id)
        for match_id in contest.match_ids:
            self.scores.replace_copy(match_id)
        self.columns.restore(contest.durable_columns)
        if contest.state is State.LIVE:
            self.publisher.publish(self.publisher.due([contest.link()]), force=True)


def _in_use(recent: list[Snapshot]) -> list[Column]:
    """All of the current snapshot, and what previous ranks need of the one before."""
    columns = [column for snapshot in recent for column in (snapshot.tally, snapshot.levels)]
    return [column for column in (*columns, *(snapshot.order for snapshot in recent[:1])) if column]
