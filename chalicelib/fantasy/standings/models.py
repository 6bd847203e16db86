"""A snapshot names the immutable pieces of one version of a contest's standings."""

from typing import NamedTuple

import msgspec

from chalicelib.fantasy.teams.columns import Column

# How long a version stays readable after the next one.
PINNED_SECONDS = 60
# A contest of up to this many teams needs no order written down: readers rank it from the tally.
MOST_TEAMS_RANKED_ON_READ = 250


class Snapshot(msgspec.Struct, frozen=True, omit_defaults=True):
    """`version` is the sum of the positions in the contest's matches' logs, so it only ever rises."""

    version: int
    matrix_token: str = msgspec.field(name="sheet_token")
    tally: Column
    order: Column | None = None
    levels: Column | None = None
    prizes: Column | None = None  # By place, as far as the last team that wins any.

    @property
    def columns(self) -> list[Column]:
        return [column for column in (self.tally, self.order, self.levels, self.prizes) if column]


class PublishRequest(NamedTuple):
    """Standings with equal fingerprints are equal. Without a snapshot, an offer only asks if one is wanted."""

    contest_id: str
    version: int
    fingerprint: str
    snapshot: Snapshot | None = None


class PublishResult(NamedTuple):
    wanted: bool
    published: bool
    current_version: int
    replaced: list[Snapshot]  # Newest first, and only where the new snapshot has columns of its own.
