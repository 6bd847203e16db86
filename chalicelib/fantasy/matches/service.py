"""Creating, finishing and replaying matches."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import msgspec

from chalicelib.backends.queues import Queue, Queues
from chalicelib.backends.records import Records
from chalicelib.clock import Clock
from chalicelib.errors import Conflict, InvalidInput, NotFound, quoted
from chalicelib.fantasy.matches.changes import Change, Finished, Listed, Replayed, ScoreMatch
from chalicelib.fantasy.matches.events import EventChecker
from chalicelib.fantasy.matches.feed import Feed
from chalicelib.fantasy.matches.match_logs import MatchLogs
from chalicelib.fantasy.matches.models import Athlete, Match, check_roster
from chalicelib.fantasy.matches.scorebook import Scorebook
from chalicelib.fantasy.matches.scorecards import Scorecard
from chalicelib.fantasy.matches.scores import MatchScores
from chalicelib.fantasy.rules.engine import Rules
from chalicelib.fantasy.rules.service import RuleSets


@dataclass
class Matches:
    """A match's record repeats the roster in its log, so that checking an event needs no fold."""

    records: Records[Match]
    logs: MatchLogs
    feed: Feed
    rule_sets: RuleSets
    scores: MatchScores
    queues: Queues
    clock: Clock

    def put(self, match_id: str, rule_set_id: str, athletes: Sequence[Athlete]) -> Scorecard:
        latest = self.rule_sets.latest(rule_set_id, "ruleSet")
        if self.records.consistent(match_id):
            self.feed.absorb(match_id)  # An accepted event binds the roster, even one that is still queued.

        def relist(book: Scorebook) -> list[Change]:
            rules = self._version_for(book, latest)
            check_roster(athletes, rules)
            wanted = Match(match_id, book.match.revision if book.match else 0, rules.ref, tuple(athletes))
            if wanted == book.match:
                return []
            _check_nothing_is_lost(book, wanted)
            return [
                Listed(msgspec.structs.replace(wanted, revision=wanted.revision + 1), at=self.clock.now())
            ]

        with self.logs.extended(match_id, relist) as book:
            card = book.scorecard()
        self.records.change(
            match_id, lambda old: old if old and old.revision > card.match.revision else card.match
        )
        return self.announce(card)

    def get(self, match_id: str, field: str | None = None) -> Match:
        match = self.records.consistent(match_id)
        if match is None:
            raise (InvalidInput if field else NotFound)(f"There is no match {quoted(match_id)}", field=field)
        return match

    def checker(self, match_id: str) -> EventChecker:
        match = self.get(match_id)
        return EventChecker(match, self.rule_sets.get(match.rules))

    def finish(self, match_id: str) -> Scorecard:
        return self._change(match_id, lambda book: [] if book.finished else [Finished(at=self.clock.now())])

    def replay(self, match_id: str, key_id: str) -> Scorecard:
        self.logs.forget(match_id)
        return self._change(match_id, lambda _: [Replayed(key_id, at=self.clock.now())])

    def announce(self, card: Scorecard, correction_id: str | None = None) -> Scorecard:
        """Shows a change to readers now, and leaves the standings to the scoring function."""
        self.scores.share(card)
        self.queues.send(Queue.FEED, [ScoreMatch(card.match.match_id, correction_id=correction_id)])
        return card

    def _change(self, match_id: str, decide: Callable[[Scorebook], list[Change]]) -> Scorecard:
        self.get(match_id)
        self.feed.absorb(match_id)  # Or a finish could overtake a player's only event, and bench them.
        with self.logs.extended(match_id, decide) as book:
            card = book.scorecard()
        return self.announce(card)

    def _version_for(self, book: Scorebook, latest: Rules) -> Rules:
        """Stored amounts and locked contests depend on which stats the feed takes, and how finely."""
        if book.match is None or book.match.rules.id != latest.ref.id or not _is_in_play(book):
            return latest
        current = self.rule_sets.get(book.match.rules)
        keeps_stats = current.stat_decimals.items() <= latest.stat_decimals.items()
        return latest if keeps_stats and current.decimals == latest.decimals else current


def _is_in_play(book: Scorebook) -> bool:
    return bool(book.batch_ids or book.corrections or book.followers)


def _check_nothing_is_lost(book: Scorebook, wanted: Match) -> None:
    if book.match is None:
        return
    if book.match.rules.id != wanted.rules.id and _is_in_play(book):
        raise Conflict("A match with events or locked contests keeps its rule set", field="ruleSet")
    card = book.scorecard()
    dropped = {*card.lines, *card.adjustments} - {athlete.athlete_id for athlete in wanted.athletes}
    if dropped:
        raise Conflict(
            f"{quoted(min(dropped))} has stats in this match and must stay listed", field="players"
        )
