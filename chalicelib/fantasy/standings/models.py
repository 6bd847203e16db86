"""A snapshot of a contest's standings, and the request that publishes one."""

from typing import NamedTuple

import msgspec

from chalicelib.fantasy.teams.models import Column

# How long a version stays readable after it is replaced.
PINNED_SECONDS = 60
# Up to this size, a snapshot stores only the tally, and readers sort the teams themselves.
MOST_TEAMS_RANKED_ON_READ = 250


class Snapshot(msgspec.Struct, frozen=True, omit_defaults=True):
    """The columns of one version. `version` is the sum of the matches' log positions, so it never falls."""

    version: int
    matrix_token: str = msgspec.field(name="sheet_token")
    tally: Column
    order: Column | None = None  # Matrix rows, best first. Tied teams are in order of entry.
    levels: Column | None = None  # Each distinct total, best first, with the number of teams ahead of it.
    prizes: Column | None = None  # The amount for each place, as far as the prizes reach.

    @property
    def columns(self) -> list[Column]:
        return [column for column in (self.tally, self.order, self.levels, self.prizes) if column]


class PublishRequest(NamedTuple):
    """Equal fingerprints mean equal standings.

    Without `snapshot`, nothing is published, and the result says whether a new snapshot is needed.
    """

    contest_id: str
    version: int
    fingerprint: str
    snapshot: Snapshot | None = None


class PublishResult(NamedTuple):
    needed: bool
    published: bool
    current_version: int
    replaced: list[Snapshot]  # Newest first. Empty unless the new snapshot has an `order`.
