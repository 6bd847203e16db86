"""An admin's corrections. Each is one entry in the match's log, which is also its audit record."""

from dataclasses import dataclass
from functools import cache

import msgspec

from chalicelib.auth.models import Caller
from chalicelib.clock import Clock
from chalicelib.errors import Conflict, TooLarge, quoted
from chalicelib.fantasy.matches.changes import Change, Corrected, Correction, PointsChange, Stage
from chalicelib.fantasy.matches.feed import Feed
from chalicelib.fantasy.matches.match_logs import MatchLogs
from chalicelib.fantasy.matches.models import MAX_ITEM_BYTES
from chalicelib.fantasy.matches.scorebook import Scorebook
from chalicelib.fantasy.matches.scorecards import Scorecard
from chalicelib.fantasy.matches.service import Matches
from chalicelib.fantasy.rules.models import RulesRef
from chalicelib.fantasy.rules.service import RuleSets
from chalicelib.fantasy.teams.matrix import Sheet, Sheets


@dataclass
class Corrections:
    matches: Matches
    logs: MatchLogs
    feed: Feed
    rule_sets: RuleSets
    sheets: Sheets
    clock: Clock

    def correct(self, caller: Caller, match_id: str, correction: Correction) -> Corrected:
        """A repeat changes nothing and gets the first answer."""
        caller.require_admin()
        self.matches.get(match_id)
        self.feed.absorb(match_id)  # So that "before" includes every event accepted so far.
        holders = cache(self.sheets.count_holders)  # Slow on a large contest, and the decision may run again.

        def decide(book: Scorebook) -> list[Change]:
            if earlier := book.corrections.get(correction.correction_id):
                if earlier.correction != correction:
                    raise Conflict("That correctionId was used for another correction", field="correctionId")
                return []
            _check_nothing_is_settled(book)
            draft = Corrected(correction, caller.key_id or "", at=self.clock.now())
            before, after = book.scorecard(), book.scorecard_after(draft)
            record = msgspec.structs.replace(
                draft,
                replaced=book.standing(correction.event.event_id) if correction.event else None,
                decimals=self.rule_sets.get(before.match.rules).decimals,
                points=self._changes(before, after, before.match.rules),
                affected_teams=sum(holders(*moved) for moved in self._moved_athletes(book, before, after)),
            )
            if len(msgspec.json.encode(record)) > MAX_ITEM_BYTES:
                raise TooLarge("This correction is too large to record; correct fewer players", field="event")
            return [record]

        with self.logs.extended(match_id, decide) as book:
            card, corrected = book.scorecard(), book.corrections[correction.correction_id]
        self.matches.announce(card, correction.correction_id)
        return corrected

    def audit_log(self, caller: Caller, match_id: str) -> list[Corrected]:
        """Newest first."""
        caller.require_admin()
        self.matches.get(match_id)
        with self.logs.current(match_id) as book:
            return list(reversed(book.corrections.values()))

    def _moved_athletes(
        self, book: Scorebook, before: Scorecard, after: Scorecard
    ) -> list[tuple[Sheet, frozenset[str]]]:
        """For each live contest, whose points change under its own rules."""
        live = [follower for follower in book.followers.values() if follower.stage is Stage.LIVE]
        moved = {
            rules: frozenset(change.athlete_id for change in self._changes(before, after, rules))
            for rules in {follower.rules for follower in live}
        }
        return [(follower.sheet, moved[follower.rules]) for follower in live if moved[follower.rules]]

    def _changes(self, before: Scorecard, after: Scorecard, ref: RulesRef) -> tuple[PointsChange, ...]:
        rules = self.rule_sets.get(ref)
        return tuple(
            PointsChange(old.athlete.athlete_id, old.points, new.points)
            for old, new in zip(before.scores(rules), after.scores(rules), strict=True)
            if old.points != new.points
        )


def _check_nothing_is_settled(book: Scorebook) -> None:
    for follower in book.followers.values():
        if follower.stage is Stage.SETTLED:
            message = f"Contest {quoted(follower.contest_id)} is final; reopen it to correct this match"
            raise Conflict(message, code="contest_final")
