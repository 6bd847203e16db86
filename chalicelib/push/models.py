"""Who follows what.

A *source* is a board or a contest. Its subscriptions are split into *lanes*, each small enough for one function
to serve. One *round* at a time reads the present state for a lane, and sends each subscriber what is new to them.
"""

from urllib.parse import quote

import msgspec

from chalicelib.auth.models import Caller
from chalicelib.backends.queues import Message
from chalicelib.boards.index.service import Selection

LANE_CAPACITY = 250


def board_source(name: str) -> str:
    return f"board:{name}"


def contest_source(contest_id: str) -> str:
    return f"contest:{contest_id}"


class RankingSubject(msgspec.Struct, frozen=True, tag="ranking"):
    selection: Selection
    limit: int

    @property
    def source(self) -> str:
        return board_source(self.selection.board)

    @property
    def default_id(self) -> str:
        board, period, key, region = self.selection
        return _path("board", board, period, key, region)


class ContestSubject(msgspec.Struct, frozen=True, tag="contest"):
    contest_id: str
    team_id: str | None
    limit: int

    @property
    def source(self) -> str:
        return contest_source(self.contest_id)

    @property
    def default_id(self) -> str:
        return _path("contest", self.contest_id, self.team_id)


Subject = RankingSubject | ContestSubject


class Interest(msgspec.Struct, frozen=True):
    """What a client asks for, and the id by which it knows the subscription."""

    id: str
    subject: Subject


class Viewer(msgspec.Struct, frozen=True):
    """What a token proved. The token itself is never stored."""

    caller: Caller
    expires_at: int | None = None


class Lane(msgspec.Struct, frozen=True):
    source: str
    number: int


class Subscription(msgspec.Struct, frozen=True):
    # Random, so that work on a subscription can't touch the one that replaced it under the same id.
    seat: str
    connection_id: str
    interest: Interest
    viewer: Viewer
    lane: Lane
    created_at: int


class Connection(msgspec.Struct, frozen=True):
    connection_id: str
    first_seen_at: int
    subscriptions: tuple[Subscription, ...] = ()
    from_url: Interest | None = None
    # The minute of the latest `subscribe`, and how many it has had.
    minute: int = 0
    subscribes: int = 0


class PushRound(Message, frozen=True, tag="live.push"):
    lane: Lane
    retries: int = 0


def _path(*parts: str | None) -> str:
    return "/".join(quote(part or "", safe="") for part in parts).rstrip("/")
