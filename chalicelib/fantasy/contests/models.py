"""A contest's record. It says what is left to do, so any function can carry on where another stopped."""

from enum import StrEnum

import msgspec

from chalicelib.fantasy.contests.prizes import Prize
from chalicelib.fantasy.matches.changes import Follower, Stage
from chalicelib.fantasy.rules.models import RulesRef
from chalicelib.fantasy.standings.models import Snapshot
from chalicelib.fantasy.teams.columns import Column
from chalicelib.fantasy.teams.matrix import Sheet


class State(StrEnum):
    OPEN = "open"
    LOCKING = "locking"
    LIVE = "live"
    FINALIZING = "finalizing"
    FINAL = "final"
    REOPENING = "reopening"
    VOID = "void"


class Action(StrEnum):
    LOCK = "lock"
    FINALIZE = "finalize"
    REOPEN = "reopen"
    VOID = "void"


class Act(msgspec.Struct, frozen=True, omit_defaults=True):
    action: Action
    at: int
    key_id: str
    reason: str | None = None


class Terms(msgspec.Struct, frozen=True, omit_defaults=True):
    """What a game server sets, until the lock."""

    match_ids: tuple[str, ...]
    rule_set_id: str
    prizes: tuple[Prize, ...] = ()
    name: str | None = None
    season_board: str | None = None


class Settlement(msgspec.Struct, frozen=True):
    number: int
    snapshot: Snapshot
    prizes_paid: int
    delivered: bool = False  # To the season table and the listeners.
    season_refused: int = 0  # Teams whose total the season's board would not take.
    at: int = 0  # When it replaced the live standings.


class Contest(msgspec.Struct, frozen=True, omit_defaults=True):
    contest_id: str
    terms: Terms
    created_at: int
    state: State = State.OPEN
    history: tuple[Act, ...] = ()
    rules: RulesRef | None = None  # Fixed by the lock.
    sheet: Sheet | None = None
    # `epoch` rises with each change that the matches' logs must hear of; `announced` is the last they did.
    epoch: int = 0
    announced: int = 0
    settlement: Settlement | None = None
    undone: Settlement | None = None  # The last that a reopening set aside.
    erased_users: tuple[str, ...] = ()  # Until they are out of the sheet.
    old_sheets: tuple[Sheet, ...] = ()  # Until they are deleted.

    @property
    def match_ids(self) -> tuple[str, ...]:
        return self.terms.match_ids

    @property
    def durable_columns(self) -> list[Column]:
        settled = self.settlement.snapshot.columns if self.settlement else []
        return [*(self.sheet.columns if self.sheet else []), *settled]

    @property
    def stage(self) -> Stage:
        if self.state in (State.FINALIZING, State.FINAL):
            return Stage.SETTLED
        return Stage.VOID if self.state is State.VOID else Stage.LIVE

    def follower(self, at: int = 0, wall: int = 0) -> Follower:
        assert self.rules is not None and self.sheet is not None  # Only a locked contest follows matches.
        return Follower(
            self.contest_id, self.epoch, self.stage, self.match_ids, self.rules, self.sheet, wall, at=at
        )
