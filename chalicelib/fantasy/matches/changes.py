"""What a match's log holds. Everything that bears on a match's points or standings is one of these."""

from enum import StrEnum

import msgspec

from chalicelib.backends.queues import Message
from chalicelib.fantasy.matches.events import Event
from chalicelib.fantasy.matches.models import Match
from chalicelib.fantasy.rules.models import RulesRef
from chalicelib.fantasy.teams.matrix import LineupMatrix


class _Change(msgspec.Struct, frozen=True, kw_only=True, tag_field="type"):
    at: int


class RosterChange(_Change, frozen=True, tag="listed"):
    match: Match


class EventBatch(_Change, frozen=True, tag="fed"):
    """Events of one request. `at` is when they were accepted, which decides between equal revisions."""

    batch_id: str
    events: list[Event]


class MatchFinish(_Change, frozen=True, tag="finished"):
    pass


class MatchReplay(_Change, frozen=True, tag="replayed"):
    key_id: str


class Correction(msgspec.Struct, frozen=True):
    """What an admin asks for: an event to stand over the feed's, or points for one athlete."""

    correction_id: str
    reason: str
    event: Event | None = None
    athlete_id: str | None = None
    adjustment: int = 0  # In the unit of stats, so that it means the same under any rule set.


class PointsChange(msgspec.Struct, frozen=True, array_like=True):
    athlete_id: str
    before: int
    after: int


class CorrectionRecord(_Change, frozen=True, tag="corrected"):
    """A correction with its audit record. Its points are scaled by `decimals`."""

    correction: Correction
    key_id: str
    replaced: Event | None = None
    decimals: int = 0
    points: tuple[PointsChange, ...] = ()
    affected_teams: int = 0


class LinkStage(StrEnum):
    LIVE = "live"
    SETTLED = "settled"
    VOID = "void"


class LinkedContest(_Change, frozen=True, tag="follower"):
    """A locked contest on this match, with all that scoring it needs. The highest `epoch` stands."""

    contest_id: str
    epoch: int
    stage: LinkStage
    match_ids: tuple[str, ...]
    rules: RulesRef
    matrix: LineupMatrix = msgspec.field(name="sheet")
    wall: int = 0  # `at`, in real time.


Change = RosterChange | EventBatch | MatchFinish | MatchReplay | CorrectionRecord | LinkedContest


class ScoreMatch(Message, frozen=True, tag="fantasy.score"):
    """On the feed queue: store the batch, if there is one, then bring the match's standings up to date."""

    match_id: str
    batch: EventBatch | None = None
    correction_id: str | None = None
