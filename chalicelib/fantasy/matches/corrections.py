"""Admins' corrections. Each is one entry in the match's log, which doubles as its audit record."""

from dataclasses import dataclass
from functools import cache

import msgspec

from chalicelib.auth.models import Caller
from chalicelib.clock import Clock
from chalicelib.errors import Conflict, TooLarge, quoted
from chalicelib.fantasy.matches.changes import Change, Correction, CorrectionRecord, LinkStage, PointsChange
from chalicelib.fantasy.matches.feed import Feed
from chalicelib.fantasy.matches.models import MAX_ITEM_BYTES
from chalicelib.fantasy.matches.scorecards import Scorecard
from chalicelib.fantasy.matches.service import Matches
from chalicelib.fantasy.matches.state import MatchState
from chalicelib.fantasy.matches.store import MatchLogs
from chalicelib.fantasy.rules.models import RulesRef
from chalicelib.fantasy.rules.service import RuleSets
from chalicelib.fantasy.teams.matrix import LineupMatrix, MatrixReader


@dataclass
class Corrections:
    matches: Matches
    logs: MatchLogs
    feed: Feed
    rule_sets: RuleSets
    matrices: MatrixReader
    clock: Clock

    def correct(self, caller: Caller, match_id: str, correction: Correction) -> CorrectionRecord:
        """Repeating a correction changes nothing and returns the original record."""
        caller.require_admin()
        self.matches.get(match_id)
        self.feed.drain_inbox(match_id)  # "Before" must include every event accepted so far.
        holders = cache(self.matrices.count_holders)  # Slow for a large contest, and `decide` may run again.

        def decide(state: MatchState) -> list[Change]:
            if earlier := state.corrections.get(correction.correction_id):
                if earlier.correction != correction:
                    raise Conflict("That correctionId was used for another correction", field="correctionId")
                return []
            _check_nothing_is_settled(state)
            draft = CorrectionRecord(correction, caller.key_id or "", at=self.clock.now())
            before, after = state.scorecard(), state.scorecard_after(draft)
            record = msgspec.structs.replace(
                draft,
                replaced=state.event(correction.event.event_id) if correction.event else None,
                decimals=self.rule_sets.get(before.match.rules).decimals,
                points=self._points_changes(before, after, before.match.rules),
                affected_teams=sum(
                    holders(*affected) for affected in self._affected_athletes(state, before, after)
                ),
            )
            if len(msgspec.json.encode(record)) > MAX_ITEM_BYTES:
                raise TooLarge("This correction is too large to record; correct fewer players", field="event")
            return [record]

        with self.logs.appending(match_id, decide) as state:
            card, corrected = state.scorecard(), state.corrections[correction.correction_id]
        self.matches.announce(card, correction.correction_id)
        return corrected

    def audit_log(self, caller: Caller, match_id: str) -> list[CorrectionRecord]:
        """Newest first."""
        caller.require_admin()
        self.matches.get(match_id)
        with self.logs.current(match_id) as state:
            return list(reversed(state.corrections.values()))

    def _affected_athletes(
        self, state: MatchState, before: Scorecard, after: Scorecard
    ) -> list[tuple[LineupMatrix, frozenset[str]]]:
        """Each live contest's matrix, with the athletes whose points change under that contest's rules."""
        live = [link for link in state.links.values() if link.stage is LinkStage.LIVE]
        affected = {
            rules: frozenset(change.athlete_id for change in self._points_changes(before, after, rules))
            for rules in {link.rules for link in live}
        }
        return [(link.matrix, affected[link.rules]) for link in live if affected[link.rules]]

    def _points_changes(self, before: Scorecard, after: Scorecard, ref: RulesRef) -> tuple[PointsChange, ...]:
        rules = self.rule_sets.get(ref)
        return tuple(
            PointsChange(old.athlete.athlete_id, old.points, new.points)
            for old, new in zip(before.scores(rules), after.scores(rules), strict=True)
            if old.points != new.points
        )


def _check_nothing_is_settled(state: MatchState) -> None:
    for link in state.links.values():
        if link.stage is LinkStage.SETTLED:
            message = f"Contest {quoted(link.contest_id)} is final; reopen it to correct this match"
            raise Conflict(message, code="contest_final")
