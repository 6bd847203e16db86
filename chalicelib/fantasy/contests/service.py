"""Creating and looking up contests."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from msgspec.structs import replace

from chalicelib.backends.records import Records
from chalicelib.clock import MINUTE, Clock
from chalicelib.errors import Conflict, InvalidInput, NotFound, quoted
from chalicelib.fantasy.contests.models import Contest, State, Terms
from chalicelib.fantasy.contests.season import SeasonTables
from chalicelib.fantasy.matches.changes import LinkedContest
from chalicelib.fantasy.matches.models import Athlete
from chalicelib.fantasy.matches.service import Matches
from chalicelib.fantasy.rules.engine import Rules
from chalicelib.fantasy.rules.service import RuleSets
from chalicelib.fantasy.teams.store.teams import TeamStore

MOST_MATCHES = 100
# A matrix numbers athletes in 16 bits.
MOST_ATHLETES = 30_000

_RECENT = MINUTE


@dataclass
class Contests:
    records: Records[Contest]
    matches: Matches
    rule_sets: RuleSets
    teams: TeamStore
    seasons: SeasonTables
    clock: Clock

    def put(self, contest_id: str, terms: Terms) -> Contest:
        """An empty `rule_set_id` stands for the first match's."""
        if len(set(terms.match_ids)) < len(terms.match_ids):
            raise InvalidInput("matchIds names a match twice", field="matchIds")
        terms = replace(
            terms, rule_set_id=terms.rule_set_id or self.matches.get(terms.match_ids[0], "matchIds").rules.id
        )

        def edit(current: Contest | None) -> Contest:
            if current and current.terms == terms:
                return current
            if current and current.state is not State.OPEN:
                raise Conflict(f"Contest {quoted(contest_id)} is {current.state}, so its terms are fixed")
            self.rules_to_lock(terms)
            if current is None:
                return Contest(contest_id, terms, self.clock.now())
            self._check_lineups_survive(current, terms)
            return replace(current, terms=terms)

        return _found(self.records.change(contest_id, edit), contest_id)

    def get(self, contest_id: str) -> Contest:
        return _found(self.records.cached(contest_id), contest_id)

    def consistent(self, contest_id: str) -> Contest:
        return _found(self.records.consistent(contest_id), contest_id)

    def refresh(self, contest_id: str) -> Contest:
        return _found(self.records.refresh(contest_id), contest_id)

    def refresh_if_recent(self, links: Iterable[LinkedContest]) -> None:
        """A Redis that went back in time can hold a copy from before a change, until that copy expires."""
        for link in links:
            if self.clock.wall() - link.wall < _RECENT:
                self.refresh(link.contest_id)

    def change(self, contest_id: str, edit: Callable[[Contest], Contest]) -> Contest:
        return _found(self.records.change(contest_id, lambda old: edit(_found(old, contest_id))), contest_id)

    def all(self, after: str | None = None) -> Iterator[Contest]:
        return self.records.all(after)

    def rules(self, contest: Contest) -> Rules:
        """The version that it locked with or, until then, the latest."""
        if contest.rules is None:
            return self.rule_sets.latest(contest.terms.rule_set_id)
        return self.rule_sets.get(contest.rules)

    def athletes(self, terms: Terms) -> dict[str, Athlete]:
        """An athlete in several matches has the role that the first gives."""
        athletes: dict[str, Athlete] = {}
        for match_id in terms.match_ids:
            for athlete in self.matches.get(match_id).athletes:
                athletes.setdefault(athlete.athlete_id, athlete)
        return athletes

    def rules_to_lock(self, terms: Terms) -> Rules:
        """The latest version of the rules, once it is sure that they can score these matches exactly."""
        rules = self.rule_sets.latest(terms.rule_set_id, "ruleSet")
        matches = [self.matches.get(match_id, "matchIds") for match_id in terms.match_ids]
        if len({athlete.athlete_id for match in matches for athlete in match.athletes}) > MOST_ATHLETES:
            raise InvalidInput(f"A contest may have at most {MOST_ATHLETES} players", field="matchIds")
        for match in matches:
            fed = self.rule_sets.get(match.rules)
            shared = fed.stat_decimals.keys() & rules.stat_decimals.keys()
            finer = fed.decimals > rules.decimals or any(
                fed.stat_decimals[s] > rules.stat_decimals[s] for s in shared
            )
            if finer or not shared:
                fault = "has fewer decimal places than" if shared else "shares no stat with"
                message = f"Rule set {quoted(rules.ref.id)} {fault} that of match {quoted(match.match_id)}"
                raise InvalidInput(message, field="ruleSet")
        if terms.season_board is not None:
            self.seasons.check_board(terms.season_board, rules)
        return rules

    def _check_lineups_survive(self, current: Contest, terms: Terms) -> None:
        same = current.terms.rule_set_id == terms.rule_set_id and set(current.match_ids) <= set(
            terms.match_ids
        )
        if not same and next(self.teams.all(current.contest_id, page_size=1), None):
            raise Conflict("A contest with teams keeps its rule set and its matches; matches may be added")


def _found(contest: Contest | None, contest_id: str) -> Contest:
    if contest is None:
        raise NotFound(f"There is no contest {quoted(contest_id)}")
    return contest
