"""The fold over a match's log: which revision of each event stands, and the stat lines that they add up to.

Stats are sums of integers, so taking one revision out and putting another in gives exactly what a fold
from the start would, at a cost that does not depend on the events before. Points are never carried
forward: they are worked out afresh from the lines.
"""

from collections import defaultdict, deque
from collections.abc import Iterable

from chalicelib.errors import NotFound
from chalicelib.fantasy.matches import changes
from chalicelib.fantasy.matches.changes import Change, Correction, CorrectionRecord, EventBatch, LinkedContest
from chalicelib.fantasy.matches.cricket import Credit, Overs
from chalicelib.fantasy.matches.events import Event
from chalicelib.fantasy.matches.models import Match
from chalicelib.fantasy.matches.scorecards import Play, Scorecard
from chalicelib.fantasy.rules.engine import ADJUSTMENT

RECENT_PLAYS = 30
CREDITS_PER_PLAY = 12

# The smallest stands: minus the revision, then the time, batch and place at which it was accepted.
_Precedence = tuple[int, int, str, int]
_OVER_ANY_REVISION: _Precedence = (-(2**63), 0, "", 0)


class MatchState:
    def __init__(self) -> None:
        self.position = 0
        self.changed_at = 0
        self.match: Match | None = None
        self.finished = False
        self.batch_ids: set[str] = set()
        self.corrections: dict[str, CorrectionRecord] = {}
        self.links: dict[str, LinkedContest] = {}
        self._standing: dict[str, tuple[_Precedence, Event]] = {}
        self._lines: defaultdict[str, defaultdict[str, int]] = defaultdict(lambda: defaultdict(int))
        self._overs = Overs()
        self._adjustments: defaultdict[str, int] = defaultdict(int)
        self._recent: deque[tuple[int, Event | Correction]] = deque(maxlen=RECENT_PLAYS)

    def enter(self, entry: Iterable[Change]) -> None:
        """Takes in the log's next entry."""
        for change in entry:
            self.apply(change)
        self.position += 1

    def apply(self, change: Change) -> None:
        match change:
            case EventBatch():
                self.batch_ids.add(change.batch_id)
                for index in range(len(change.events)):
                    self.feed(change, index)
            case CorrectionRecord():
                self._correct(change)
            case changes.RosterChange():
                if self.match is None or change.match.revision > self.match.revision:
                    self.match = change.match
            case changes.MatchFinish():
                self.finished = True
            case LinkedContest():
                if not self.knows(change):
                    self.links[change.contest_id] = change
        self.changed_at = max(self.changed_at, change.at)

    def feed(self, batch: EventBatch, index: int) -> bool:
        """Takes in one event of a batch, and says whether it now stands."""
        event = batch.events[index]
        precedence = (-event.revision, batch.at, batch.batch_id, index)
        standing = self._standing.get(event.event_id)
        if standing is not None:
            if standing[0] <= precedence:
                return False
            self._count(standing[1], -1)
        self._standing[event.event_id] = precedence, event
        self._count(event, 1)
        self._recent.append((batch.at, event))
        return True

    def knows(self, link: LinkedContest) -> bool:
        known = self.links.get(link.contest_id)
        return known is not None and known.epoch >= link.epoch

    def standing(self, event_id: str) -> Event | None:
        return self._standing[event_id][1] if event_id in self._standing else None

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
            [_play(at, what) for at, what in reversed(self._recent)],
        )

    def scorecard_after(self, corrected: CorrectionRecord) -> Scorecard:
        """What a correction would lead to. This state is left as it is."""
        trial = MatchState()
        trial.match, trial.finished, trial._overs = self.match, self.finished, self._overs.copy()
        trial._adjustments.update(self._adjustments)
        for athlete, line in self._lines.items():
            trial._lines[athlete].update(line)
        if (event := corrected.correction.event) and event.event_id in self._standing:
            trial._standing[event.event_id] = self._standing[event.event_id]
        trial.apply(corrected)
        return trial.scorecard()

    def _correct(self, corrected: CorrectionRecord) -> None:
        correction = corrected.correction
        self.corrections[correction.correction_id] = corrected
        if correction.athlete_id is not None:
            self._adjustments[correction.athlete_id] += correction.adjustment
        if event := correction.event:
            if replaced := self.standing(event.event_id):
                self._count(replaced, -1)
            self._standing[event.event_id] = _OVER_ANY_REVISION, event
            self._count(event, 1)
        self._recent.append((corrected.at, correction))

    def _count(self, event: Event, sign: int) -> None:
        lines = self._lines
        for athlete, stat, amount in event.credits():
            lines[athlete][stat] += sign * amount
        if event.ball is not None:
            for athlete, stat, amount in self._overs.count(event.ball, sign):
                lines[athlete][stat] += amount


def _play(at: int, what: Event | Correction) -> Play:
    event, correction_id = (what, None) if isinstance(what, Event) else (what.event, what.correction_id)
    if event is None:
        assert isinstance(what, Correction) and what.athlete_id is not None
        adjustment: Credit = what.athlete_id, ADJUSTMENT, what.adjustment
        return Play(at, correction_id=correction_id, credits=(adjustment,))
    innings, over = (event.ball.innings, event.ball.over) if event.ball else (None, None)
    credits = tuple(event.credits()[:CREDITS_PER_PLAY])
    return Play(at, event.event_id, correction_id, event.revision, event.void, innings, over, credits)
