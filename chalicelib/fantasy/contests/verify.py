"""Names the differences between what Redis holds of a contest and what DynamoDB gives."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from chalicelib.fantasy.contests.models import Contest, State
from chalicelib.fantasy.contests.service import Contests
from chalicelib.fantasy.matches.scores import MatchScores
from chalicelib.fantasy.standings.models import Snapshot
from chalicelib.fantasy.standings.service import SnapshotInputs, SnapshotPublisher
from chalicelib.fantasy.standings.sorter import TeamSorter
from chalicelib.fantasy.standings.store import SnapshotStore
from chalicelib.fantasy.teams.columns import ColumnLost
from chalicelib.fantasy.teams.store.columns import ColumnStore


class Difference(NamedTuple):
    contest_id: str
    description: str


@dataclass
class Verifier:
    """Changes nothing. An event being scored at this moment shows as a difference."""

    contests: Contests
    scores: MatchScores
    publisher: SnapshotPublisher
    sorter: TeamSorter
    columns: ColumnStore
    snapshots: SnapshotStore

    def verify(self, contest_id: str) -> list[Difference]:
        return [
            Difference(contest_id, text) for text in self._differences(self.contests.consistent(contest_id))
        ]

    def _differences(self, contest: Contest) -> Iterator[str]:
        for match_id in contest.match_ids:
            if self.scores.copy_differs(match_id):
                yield f"The scorecard of match {match_id} is not what its log gives"
        for column in contest.durable_columns:
            if self.columns.differs_from_copy(column):
                yield f"The copy of column {column.name} differs"
        if contest.state is State.LIVE:
            (due,) = self.publisher.due([contest.link()])
            recent = self.snapshots.recent(contest.contest_id)
            if not recent:
                yield "The standings are missing"
            elif not due.is_source_of(recent[0]):
                yield f"The standings are at version {recent[0].version}, and the logs at {due.version}"
            elif not self._holds_what_is_due(contest, due, recent[0]):
                yield "The standings are not what the lineups and points give"

    def _holds_what_is_due(self, contest: Contest, due: SnapshotInputs, snapshot: Snapshot) -> bool:
        expected: list[bytes | memoryview] = [due.tally.encoded()]
        if snapshot.order:
            expected += self.sorter.compute(due.link.matrix, self.contests.rules(contest), due.tally)
        try:
            return [self.columns.span(column) for column in snapshot.columns] == expected
        except ColumnLost:
            return False
