"""What passes between a keeper and Redis."""

from dataclasses import dataclass
from typing import NamedTuple

from chalicelib.boards.tail.part import Part
from chalicelib.clock import MINUTE

# A keeper's lease, from its latest claim.
LEASE = 2 * MINUTE
PLAYERS_PER_CLAIM = 500


class Lease(NamedTuple):
    part: Part
    holder: str


class Resident(NamedTuple):
    """A player's standing in Redis, and the one that the histogram counts in DynamoDB. Empty for none."""

    player_id: str
    standing: bytes
    stored: bytes


@dataclass(frozen=True)
class Claim:
    """Players whose DynamoDB items are now the keeper's to write."""

    version: int
    # The number that the shard gave this write.
    write: int
    # No entry that is only in DynamoDB sorts before it. `None`: there is no such entry.
    floor: bytes | None
    # How many entries sort before the floor.
    hot: int
    histogram: bytes
    # An earlier keeper claimed these players and never finished, so their items could be in either state.
    inherited: bool
    residents: list[Resident]
