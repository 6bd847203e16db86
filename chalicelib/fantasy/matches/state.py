"""A match's state, built by applying its log in order: each event's current revision, and each athlete's stats.

Stats are sums of integers, so replacing a revision is a subtraction and an addition. That is exact, and its
cost doesn't grow with the log. Points aren't kept: they are always recomputed from the stats.
"""

from collections import defaultdict, deque
from collections.abc import Iterable

from chalicelib.errors import NotFound
from chalicelib.fantasy.matches.changes import (
    Change,
    Correction,
    CorrectionRecord,
    EventBatch,
    LinkedContest,
    MatchFinish,
    RosterChange,
)
from chalicelib.fantasy.matches.cricket import Credit, MaidenCounter
from chalicelib.fantasy.matches.events import Event
from chalicelib.fantasy.matches.models import Match
from chalicelib.fantasy.matches.scorecards import Play, Scorecard
from chalicelib.fantasy.rules.engine import ADJUSTMENT

RECENT_PLAYS = 30
CREDITS_PER_PLAY = 12

# (-revision, time accepted, batch id, index in the batch). The smallest wins.
_Precedence = tuple[int, int, str, int]
_CORRECTION_PRECEDENCE: _Precedence = (-(2**63), 0, "", 0)


class MatchState:
    def __init__(self) -> None:
        self.position = 0
        self.changed_at = 0
        self.match: Match | None = None
        self.finished = False
        self.batch_ids: set[str] = set()
        self.corrections: dict[str, CorrectionRecord] = {}
        self.links: dict[str, LinkedContest] = {}
        self._events: dict[str, tuple[_Precedence, Event]] = {}
        self._lines: defaultdict[str, defaultdict[str, int]] = defaultdict(lambda: defaultdict(int))
        self._maidens = MaidenCounter()
        self._adjustments: defaultdict[str, int] = defaultdict(int)
        self._recent: deque[tuple[int, Event | Correction]] = deque(maxlen=RECENT_PLAYS)

    def apply_entry(self, entry: Iterable[Change]) -> None:
        for change in entry:
            self.apply(change)
        self.position += 1

    def apply(self, change: Change) -> None:
        match change:
            case EventBatch():
                self.batch_ids.add(change.batch_id)
                for index in range(len(change.events)):
                    self.apply_event(change, index)
            case CorrectionRecord():
                self._correct(change)
            case RosterChange():
                if self.match is None or change.match.revision > self.match.revision:
                    self.match = change.match
            case MatchFinish():
                self.finished = True
            case LinkedContest():
                if not self.has_link(change):
                    self.links[change.contest_id] = change
        self.changed_at = max(self.changed_at, change.at)

    def apply_event(self, batch: EventBatch, index: int) -> bool:
        """Applies one event of a batch. Returns False if a revision that takes precedence is already applied."""
        event = batch.events[index]
        precedence = (-event.revision, batch.at, batch.batch_id, index)
        current = self._events.get(event.event_id)
        if current is not None:
            if current[0] <= precedence:
                return False
            self._count(current[1], -1)
        self._events[event.event_id] = precedence, event
        self._count(event, 1)
        self._recent.append((batch.at, event))
        return True

    def has_link(self, link: LinkedContest) -> bool:
        """Whether the log has this link or a later one for the same contest."""
        known = self.links.get(link.contest_id)
        return known is not None and known.epoch >= link.epoch

    def event(self, event_id: str) -> Event | None:
        """The event's current revision."""
        return self._events[event_id][1] if event_id in self._events else None

    def line(self, athlete_id: str) -> dict[str, int]:
        return {stat: amount for stat, amount in self._lines.get(athlete_id, {}).items() if amount}

    def scorecard(self) -> Scorecard:
        if self.match is None:
            raise NotFound("There is no such match")
        return Scorecard(
            self.match,
            self.position,
            self.finished,
            {athlete: line for athlete in self._lines if (line := self.line(athlete))},
            {athlete: amount for athlete, amount in self._adjustments.items() if amount},
            [_play(at, source) for at, source in reversed(self._recent)],
        )

    def scorecard_after(self, corrected: CorrectionRecord) -> Scorecard:
        """The scorecard that a correction would produce. This state is not changed."""
        trial = MatchState()
        trial.match, trial.finished, trial._maidens = self.match, self.finished, self._maidens.copy()
        trial._adjustments.update(self._adjustments)
        for athlete, line in self._lines.items():
            trial._lines[athlete].update(line)
        if (event := corrected.correction.event) and event.event_id in self._events:
            trial._events[event.event_id] = self._events[event.event_id]
        trial.apply(corrected)
        return trial.scorecard()

    def _correct(self, corrected: CorrectionRecord) -> None:
        correction = corrected.correction
        self.corrections[correction.correction_id] = corrected
        if correction.athlete_id is not None:
            self._adjustments[correction.athlete_id] += correction.adjustment
        if event := correction.event:
            if replaced := self.event(event.event_id):
                self._count(replaced, -1)
            self._events[event.event_id] = _CORRECTION_PRECEDENCE, event
            self._count(event, 1)
        self._recent.append((corrected.at, correction))

    def _count(self, event: Event, sign: int) -> None:
        lines = self._lines
        for athlete, stat, amount in event.credits():
            lines[athlete][stat] += sign * amount
        if event.ball is not None:
            for athlete, stat, amount in self._maidens.count(event.ball, sign):
                lines[athlete][stat] += amount


def _play(at: int, source: Event | Correction) -> Play:
    event, correction_id = (
        (source, None) if isinstance(source, Event) else (source.event, source.correction_id)
    )
    if event is None:
        assert isinstance(source, Correction) and source.athlete_id is not None
        adjustment: Credit = source.athlete_id, ADJUSTMENT, source.adjustment
        return Play(at, correction_id=correction_id, credits=(adjustment,))
    innings, over = (event.ball.innings, event.ball.over) if event.ball else (None, None)
    credits = tuple(event.credits()[:CREDITS_PER_PLAY])
    return Play(at, event.event_id, correction_id, event.revision, event.void, innings, over, credits)
