"""Turns matches' scorecards into contests' snapshots.

A snapshot's pieces are written first and its pointer last, so a reader never sees half an event. The
pointer moves only to a higher version, so a slow function cannot undo a fast one.
"""

import hashlib
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

from chalicelib import telemetry
from chalicelib.errors import RedisUnavailable
from chalicelib.fantasy.matches.changes import LinkedContest
from chalicelib.fantasy.matches.match_logs import MatchLogs
from chalicelib.fantasy.matches.scorecards import Scorecard
from chalicelib.fantasy.rules.models import RulesRef
from chalicelib.fantasy.rules.service import RuleSets
from chalicelib.fantasy.standings.models import (
    MOST_TEAMS_RANKED_ON_READ,
    PINNED_SECONDS,
    PublishRequest,
    PublishResult,
    Snapshot,
)
from chalicelib.fantasy.standings.notifications import FantasyListener, StandingsPublished
from chalicelib.fantasy.standings.sorter import TeamSorter
from chalicelib.fantasy.standings.store import SnapshotStore
from chalicelib.fantasy.standings.tallies import Tally, tally_of
from chalicelib.fantasy.teams.columns import Column
from chalicelib.fantasy.teams.store.columns import ColumnStore

# A reader that was just given a version still needs its columns for a moment.
_RETIRED_SECONDS = PINNED_SECONDS + 5


class SnapshotInputs(NamedTuple):
    """What a contest's standings should now be made from."""

    link: LinkedContest
    version: int
    tally: Tally
    tally_column: Column

    def offer(self, snapshot: Snapshot | None = None) -> PublishRequest:
        link = self.link
        return PublishRequest(
            link.contest_id, self.version, f"{self.tally_column.name}.{link.epoch}", snapshot
        )

    def snapshot(self, order: Column | None = None, levels: Column | None = None) -> Snapshot:
        return Snapshot(self.version, self.link.matrix.token, self.tally_column, order, levels)

    def is_source_of(self, snapshot: Snapshot) -> bool:
        return (snapshot.tally, snapshot.matrix_token) == (self.tally_column, self.link.matrix.token)


@dataclass
class SnapshotPublisher:
    logs: MatchLogs
    rule_sets: RuleSets
    sorter: TeamSorter
    columns: ColumnStore
    snapshots: SnapshotStore
    notify: FantasyListener

    def due(self, links: Iterable[LinkedContest], known: Scorecard | None = None) -> list[SnapshotInputs]:
        """Contests with the same matches and rules share one tally. Other matches are read now."""
        cards = {known.match.match_id: known} if known else {}
        shared: dict[tuple[tuple[str, ...], RulesRef], tuple[int, Tally, Column]] = {}
        inputs = []
        for link in links:
            key = link.match_ids, link.rules
            if key not in shared:
                cards |= {m: self.logs.scorecard(m) for m in link.match_ids if m not in cards}
                played = [cards[match_id] for match_id in link.match_ids]
                tally = tally_of(played, self.rule_sets.get(link.rules))
                shared[key] = sum(card.version for card in played), tally, _named_by_content(tally)
            inputs.append(SnapshotInputs(link, *shared[key]))
        return inputs

    def publish(
        self,
        inputs: Sequence[SnapshotInputs],
        cause: Scorecard | None = None,
        *,
        force: bool = False,
        quiet: bool = False,
    ) -> None:
        """Small contests go first, together. Listeners hear of each group as soon as it is readable.

        They also hear of a version that was there already, since whoever published it may have died before
        telling them. `quiet` leaves those out.
        """
        tallies = {due.tally_column: due.tally for due in inputs}
        self.columns.write({column: tally.encoded() for column, tally in tallies.items()})
        small = [due for due in inputs if due.link.matrix.teams <= MOST_TEAMS_RANKED_ON_READ]
        large = [due for due in inputs if due.link.matrix.teams > MOST_TEAMS_RANKED_ON_READ]
        receipts = self.snapshots.offer([due.offer(due.snapshot()) for due in small], force=force)
        self._announce(small, receipts, cause, quiet)
        for due in sorted(large, key=lambda due: due.link.matrix.teams):
            telemetry.note(contest_id=due.link.contest_id)
            self._announce([due], [self._publish_large(due, force)], cause, quiet)

    def announce_again(self, contest_id: str, settled: Snapshot | None) -> None:
        """Tells listeners of the contest's current version, although it has not changed."""
        with suppress(RedisUnavailable):
            recent = [settled] if settled else self.snapshots.recent(contest_id)
            self.notify(StandingsPublished({contest_id: recent[0].version if recent else 0}))

    def _publish_large(self, due: SnapshotInputs, force: bool) -> PublishResult:
        (receipt,) = self.snapshots.offer([due.offer()], force=force)
        if not receipt.wanted:
            return receipt
        written = self.sorter.write(due.link.matrix, self.rule_sets.get(due.link.rules), due.tally)
        (receipt,) = self.snapshots.offer([due.offer(due.snapshot(*written))], force=force)
        if not receipt.published:
            self.columns.delete(written)
        # The snapshot just replaced keeps its levels for now: previous ranks are read from them.
        retired = [snapshot.order for snapshot in receipt.replaced[:1]]
        retired += [snapshot.levels for snapshot in receipt.replaced[1:]]
        self.columns.keep([column for column in retired if column], _RETIRED_SECONDS)
        return receipt

    def _announce(
        self,
        inputs: Sequence[SnapshotInputs],
        receipts: Sequence[PublishResult],
        cause: Scorecard | None,
        quiet: bool,
    ) -> None:
        if updates := sum(receipt.published for receipt in receipts):
            telemetry.count("StandingsUpdates", updates)
        versions = {
            due.link.contest_id: due.version
            for due, receipt in zip(inputs, receipts, strict=True)
            if receipt.published or (receipt.current_version == due.version and not quiet)
        }
        if versions:
            match_id, plays = (cause.match.match_id, cause.recent) if cause else (None, [])
            self.notify(StandingsPublished(versions, match_id, plays[0] if plays else None))


def _named_by_content(tally: Tally) -> Column:
    content = tally.encoded()
    return Column(hashlib.blake2s(content, digest_size=12).hexdigest(), len(content))
