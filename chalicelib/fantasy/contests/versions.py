"""Decides which snapshot a read is answered from, and refuses one that Redis has lost or rolled back."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import NamedTuple

from cachetools import TTLCache

from chalicelib.backends.tasks.service import Tasks
from chalicelib.clock import SECOND, Clock
from chalicelib.errors import Gone, NotFound, TryLater, Unavailable
from chalicelib.fantasy.contests.models import Action, Contest, State
from chalicelib.fantasy.contests.service import Contests
from chalicelib.fantasy.contests.tasks import CheckMatch
from chalicelib.fantasy.high_water import HighWater
from chalicelib.fantasy.rules.engine import Rules
from chalicelib.fantasy.standings.models import PINNED_SECONDS, Snapshot
from chalicelib.fantasy.standings.store import SnapshotStore
from chalicelib.fantasy.teams.columns import ColumnLost
from chalicelib.fantasy.teams.matrix import LineupMatrix

_SECONDS_BETWEEN_ALARMS = 5


class ContestView(NamedTuple):
    contest: Contest
    rules: Rules
    matrix: LineupMatrix
    snapshot: Snapshot
    previous: Snapshot | None


class SnapshotSelector:
    def __init__(self, contests: Contests, snapshots: SnapshotStore, tasks: Tasks, clock: Clock) -> None:
        self._contests = contests
        self._snapshots = snapshots
        self._tasks = tasks
        self._clock = clock
        self._served = HighWater()
        self._alarms: TTLCache[str, bool] = clock.cache(_SECONDS_BETWEEN_ALARMS, size=1000)

    @contextmanager
    def reading(self, contest: Contest, version: int | None = None) -> Iterator[ContestView]:
        """For a contest that has been locked. Whatever turns out to be lost is asked for at once."""
        try:
            view = self._current(contest) or self._current(
                self._contests.refresh(contest.contest_id), fresh=True
            )
            if view is None:
                raise ColumnLost
            yield view if version in (None, view.snapshot.version) else self._pinned(view, version or 0)
        except ColumnLost:
            self._ask_for_repair(contest)
            raise

    def _current(self, contest: Contest, *, fresh: bool = False) -> ContestView | None:
        """`fresh` says that the record is DynamoDB's own, so that a settlement in it is beyond doubt."""
        contest_id, matrix = contest.contest_id, contest.matrix
        if matrix is None or (contest.linked_epoch == 0 and contest.state is State.LOCKING):
            raise Unavailable("The contest's teams are being locked; try again", code="locking")
        floor = max(
            self._served.get(contest_id),
            contest.reverted.snapshot.version if contest.reverted else 0,
        )
        if contest.settlement:
            recent, floor = [contest.settlement.snapshot], 0 if fresh else floor
        else:
            recent = [one for one in self._snapshots.recent(contest_id) if one.matrix_token == matrix.token]
        if not recent or recent[0].version < floor:
            return None
        self._served.raise_to(contest_id, recent[0].version)
        return ContestView(
            contest, self._contests.rules(contest), matrix, recent[0], recent[1] if recent[1:] else None
        )

    def _pinned(self, current: ContestView, version: int) -> ContestView:
        if version > current.snapshot.version:
            raise NotFound(f"There is no version {version} yet", field="version")
        snapshot = self._still_kept(current.contest, version)
        if snapshot is None or snapshot.matrix_token != current.matrix.token:
            raise Gone(f"Version {version} is no longer kept; read the latest", field="version")
        return current._replace(snapshot=snapshot, previous=None)

    def _still_kept(self, contest: Contest, version: int) -> Snapshot | None:
        """Redis knows when one live version replaced another. ContestSettler and reopening are on the record."""
        cutoff = self._clock.now() - PINNED_SECONDS * SECOND
        if contest.reverted and contest.reverted.snapshot.version == version:
            reopened = any(act.action is Action.REOPEN and act.at >= cutoff for act in contest.history)
            return contest.reverted.snapshot if reopened else None
        for settled in (contest.reverted, contest.settlement):
            if settled and settled.snapshot.version > version and settled.at < cutoff:
                return None
        return self._snapshots.pinned(contest.contest_id, version)

    def _ask_for_repair(self, contest: Contest) -> None:
        if self._alarms.get(contest.contest_id):
            return
        self._alarms[contest.contest_id] = True
        with suppress(TryLater):  # The schedule asks too.
            # So that readers who have not seen the later version stop serving the earlier one.
            self._snapshots.withdraw_before(contest.contest_id, self._served.get(contest.contest_id))
            self._tasks.run_soon(CheckMatch(contest.match_ids[0]))
