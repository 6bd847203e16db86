"""Entering and editing teams while a contest is open.

A request leaves a mark, checks that the contest is open, writes, and takes its mark away. A lock closes
the contest and then waits for those marks to go. So each team is either refused or in the locked matrix.
"""

import secrets
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass

from msgspec.structs import replace

from chalicelib.auth.models import Caller
from chalicelib.backends.item_sets import ItemSets
from chalicelib.clock import SECOND, Clock
from chalicelib.errors import Conflict, Forbidden, Refusal, RuleViolation, Unavailable, quoted
from chalicelib.fantasy.contests.lineups import checked_lineup
from chalicelib.fantasy.contests.models import Contest, State
from chalicelib.fantasy.contests.service import Contests
from chalicelib.fantasy.teams.models import Team
from chalicelib.fantasy.teams.store.teams import TeamStore

MOST_TEAMS_PER_PLAYER = 150
# No request lasts longer, so an older mark was left by a function that died.
LONGEST_REQUEST = 35 * SECOND

_TEAMS_PER_REQUEST = 1000
_POLL_SECONDS = 0.1


@dataclass
class TeamRegistrar:
    contests: Contests
    teams: TeamStore
    writers: ItemSets
    clock: Clock

    def enter(self, caller: Caller, contest_id: str, teams: Mapping[int, Team]) -> dict[int, Refusal]:
        """Takes teams by their index in the request, and returns the refusals."""
        for team in teams.values():
            caller.require_key_or_player(team.user_id)
        with self._while_open(contest_id) as contest:
            checked, refusals = self._checked(contest, teams)
            if caller.has_key:
                self.teams.put_many(contest_id, checked.values())
            elif caller.player_id is not None:
                refusals |= self._enter_own(contest_id, caller.player_id, checked)
        return refusals

    def wait_for_writers(self, contest_id: str, seconds: float) -> bool:
        """Whether every request that found the contest open has ended. The contest must be closed by now.

        Requests that begin later will be refused. Waiting for those too would let a crowd hold a lock back.
        """
        deadline, awaited = time.monotonic() + seconds, self._under_way(contest_id)
        while awaited:
            if time.monotonic() >= deadline:
                return False
            time.sleep(_POLL_SECONDS)
            awaited &= self._under_way(contest_id)
        return True

    def _under_way(self, contest_id: str) -> set[str]:
        abandoned = self.clock.wall() - LONGEST_REQUEST
        return {mark.name for mark in self.writers.all(contest_id) if mark.at > abandoned}

    @contextmanager
    def _while_open(self, contest_id: str) -> Iterator[Contest]:
        mark = self.writers.put(contest_id, secrets.token_hex(8))
        try:
            contest = self.contests.consistent(contest_id)
            if contest.state is not State.OPEN:
                message = f"Contest {quoted(contest_id)} is {contest.state}, so its teams are fixed"
                raise Conflict(message, code="contest_locked")
            yield contest
            if self.clock.wall() - mark.at >= LONGEST_REQUEST:
                raise Unavailable("Storing these teams took too long to be sure of them; send them again")
        finally:
            self.writers.remove(contest_id, [mark.name])

    def _checked(
        self, contest: Contest, teams: Mapping[int, Team]
    ) -> tuple[dict[int, Team], dict[int, Refusal]]:
        rules, athletes = self.contests.rules(contest), self.contests.athletes(contest.terms)
        earlier = self.teams.get_many(contest.contest_id, [team.team_id for team in teams.values()])
        entered = {team_id: team.entered for team_id, team in earlier.items()}
        first_stamp = self.clock.now() * _TEAMS_PER_REQUEST
        checked: dict[int, Team] = {}
        refusals: dict[int, Refusal] = {}
        for index, team in teams.items():
            try:
                lineup = checked_lineup(team.lineup, rules, athletes)
            except RuleViolation as refusal:
                refusals[index] = refusal
            else:
                stamp = entered.setdefault(team.team_id, first_stamp + index)
                checked[index] = replace(team, lineup=lineup, entered=stamp)
        return checked, refusals

    def _enter_own(self, contest_id: str, user_id: str, teams: Mapping[int, Team]) -> dict[int, Refusal]:
        held = set(self.teams.indexed(user_id, contest_id).get(contest_id, ()))
        refusals: dict[int, Refusal] = {}
        for index, team in teams.items():
            if team.team_id not in held and len(held) >= MOST_TEAMS_PER_PLAYER:
                message = f"A player may enter at most {MOST_TEAMS_PER_PLAYER} teams in a contest"
                refusals[index] = RuleViolation(message, field="teamId")
                continue
            held.add(team.team_id)
            if not self.teams.put_own(contest_id, team):
                refusals[index] = Forbidden(f"Team {quoted(team.team_id)} is another user's", field="teamId")
        return refusals
