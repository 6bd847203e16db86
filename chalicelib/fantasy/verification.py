"""Names the differences between what Redis holds of a contest and what DynamoDB gives."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from chalicelib.fantasy.contests.contest import Contest, State
from chalicelib.fantasy.standings.columns import ColumnLost
from chalicelib.fantasy.standings.publishing import Due
from chalicelib.fantasy.standings.snapshots import Snapshot

if TYPE_CHECKING:
    from chalicelib.fantasy.contests.contests import Contests
    from chalicelib.fantasy.matches.scores import MatchScores
    from chalicelib.fantasy.standings.ordering import Orderer
    from chalicelib.fantasy.standings.publishing import Publisher
    from chalicelib.stores.fantasy.columns import ColumnStore
    from chalicelib.stores.fantasy.snapshots import SnapshotStore


class Difference(NamedTuple):
    contest_id: str
    description: str


class Verifier:
    """Changes nothing. An event being scored at this moment shows as a difference."""

    def __init__(
        self,
        contests: Contests,
        scores: MatchScores,
        publisher: Publisher,
        orderer: Orderer,
        columns: ColumnStore,
        snapshots: SnapshotStore,
    ) -> None:
        self._contests = contests
        self._scores = scores
        self._publisher = publisher
        self._orderer = orderer
        self._columns = columns
        self._snapshots = snapshots

    def verify(self, contest_id: str) -> list[Difference]:
        return [
            Difference(contest_id, text) for text in self._differences(self._contests.get_durable(contest_id))
        ]

    def _differences(self, contest: Contest) -> Iterator[str]:
        for match_id in contest.match_ids:
            if self._scores.copy_differs(match_id):
                yield f"The scorecard of match {match_id} is not what its log gives"
        for column in contest.durable_columns:
            if self._columns.differs_from_copy(column):
                yield f"The copy of column {column.name} differs"
        if contest.state is State.LIVE:
            (due,) = self._publisher.due([contest.follower()])
            recent = self._snapshots.recent(contest.contest_id)
            if not recent:
                yield "The standings are missing"
            elif not due.is_met_by(recent[0]):
                yield f"The standings are at version {recent[0].version}, and the logs at {due.version}"
            elif not self._holds_what_is_due(contest, due, recent[0]):
                yield "The standings are not what the lineups and points give"

    def _holds_what_is_due(self, contest: Contest, due: Due, snapshot: Snapshot) -> bool:
        expected: list[bytes | memoryview] = [due.tally.encoded()]
        if snapshot.order:
            expected += self._orderer.compute(due.follower.sheet, self._contests.rules(contest), due.tally)
        try:
            return [self._columns.span(column) for column in snapshot.columns] == expected
        except ColumnLost:
            return False
