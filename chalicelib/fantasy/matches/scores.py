"""Reading a match's points, as they are and as they came to be."""

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

import msgspec

from chalicelib.auth.models import Caller
from chalicelib.errors import NotFound, RedisUnavailable, quoted
from chalicelib.fantasy.high_water import HighWater
from chalicelib.fantasy.matches.changes import Change, CorrectionRecord, EventBatch, RosterChange
from chalicelib.fantasy.matches.events import Event
from chalicelib.fantasy.matches.match_logs import MatchLogs
from chalicelib.fantasy.matches.scorecards import AthleteScore, Scorecard
from chalicelib.fantasy.matches.state import MatchState
from chalicelib.fantasy.matches.store import ScorecardCopies
from chalicelib.fantasy.rules.engine import Rules
from chalicelib.fantasy.rules.service import RuleSets


class ScoredMatch(NamedTuple):
    card: Scorecard
    rules: Rules
    scores: list[AthleteScore]


class PointsStep(NamedTuple):
    """An athlete's points after something changed them: an event, a correction or, with neither, the roster."""

    at: int
    version: int
    event: Event | None
    correction_id: str | None
    score: AthleteScore


class Revision(NamedTuple):
    at: int
    event: Event
    correction_id: str | None
    stands: bool


class MatchScores:
    """Points are public. Reads that go through the whole log need an API key."""

    def __init__(self, logs: MatchLogs, copies: ScorecardCopies, rule_sets: RuleSets) -> None:
        self._logs = logs
        self._copies = copies
        self._rule_sets = rule_sets
        self._seen = HighWater()

    def share(self, card: Scorecard) -> None:
        with suppress(RedisUnavailable):
            self._copies.put(card)

    def replace_copy(self, match_id: str) -> None:
        self._copies.put(self._logs.scorecard(match_id))

    def copy_differs(self, match_id: str) -> bool:
        """An absent copy is no fault. Nor is an older version that says the same: locks raise it too."""
        copy, card = self._copies.get(match_id), self._logs.scorecard(match_id)
        return copy is not None and msgspec.structs.replace(copy, version=card.version) != card

    def scorecard(self, match_id: str) -> Scorecard:
        """From the log, if Redis is down, has lost its copy or has gone back in time."""
        floor, card = self._seen.get(match_id), None
        with suppress(RedisUnavailable):
            card = self._copies.get(match_id)
        if card is None or card.version < floor:
            with self._logs.current(match_id) as state:
                if state.match is None:
                    raise NotFound(f"There is no match {quoted(match_id)}")
                card = state.scorecard()
            self.share(card)
        self._seen.raise_to(match_id, card.version)
        return card

    def of_match(self, match_id: str, rules: Rules | None = None) -> ScoredMatch:
        """By the match's own rules, unless a contest's are given."""
        card = self.scorecard(match_id)
        rules = rules or self._rule_sets.get(card.match.rules)
        return ScoredMatch(card, rules, card.scores(rules))

    def of_athlete(self, match_id: str, athlete_id: str, rules: Rules | None = None) -> ScoredMatch:
        card = self.scorecard(match_id)
        rules = rules or self._rule_sets.get(card.match.rules)
        if not (scores := card.scores(rules, only=athlete_id)):
            raise NotFound(f"{quoted(athlete_id)} is not listed in match {quoted(match_id)}")
        return ScoredMatch(card, rules, scores)

    def history(self, caller: Caller, match_id: str, athlete_id: str, rules: Rules) -> Iterator[PointsStep]:
        """In the order in which things were stored, which is the order in which readers saw them."""
        caller.require_key()
        state = MatchState()
        line: dict[str, int] = {}
        breakdown: dict[str, int] = {}
        for version, entry in enumerate(self._logs.entries(match_id), 1):
            for change in entry:
                for event in _applied_stepwise(state, change):
                    before, line = line, state.line(athlete_id)
                    if isinstance(change, EventBatch) and line == before and not rules.compares_athletes:
                        continue
                    for score in state.scorecard().scores(rules, only=athlete_id):
                        if score.breakdown != breakdown:
                            breakdown = score.breakdown
                            yield PointsStep(change.at, version, event, _correction_id(change), score)

    def revisions(self, caller: Caller, match_id: str, event_id: str) -> list[Revision]:
        """Everything that was ever stored under one event id."""
        caller.require_key()
        state, found = MatchState(), []
        for entry in self._logs.entries(match_id):
            state.enter(entry)
            found += [(change, e) for change in entry for e in _events(change) if e.event_id == event_id]
        if not found:
            raise NotFound(f"Match {quoted(match_id)} has no event {quoted(event_id)}")
        standing = state.standing(event_id)
        return [
            Revision(change.at, event, _correction_id(change), event is standing) for change, event in found
        ]


def _applied_stepwise(state: MatchState, change: Change) -> Iterator[Event | None]:
    if isinstance(change, EventBatch):
        yield from (event for index, event in enumerate(change.events) if state.feed(change, index))
    elif isinstance(change, CorrectionRecord | RosterChange):
        state.apply(change)
        yield next(iter(_events(change)), None)


def _events(change: Change) -> list[Event]:
    if isinstance(change, CorrectionRecord) and change.correction.event:
        return [change.correction.event]
    return change.events if isinstance(change, EventBatch) else []


def _correction_id(change: Change) -> str | None:
    return change.correction.correction_id if isinstance(change, CorrectionRecord) else None
