"""Everything that contests hold about one user: exported, or erased."""

from __future__ import annotations

from typing import TYPE_CHECKING

from msgspec.structs import replace

from chalicelib.fantasy.contests.contest import Contest
from chalicelib.fantasy.contests.lineups import Team

if TYPE_CHECKING:
    from chalicelib.fantasy.contests.workflow import Workflow
    from chalicelib.stores.fantasy.teams import TeamStore


class UserData:
    def __init__(self, teams: TeamStore, workflow: Workflow) -> None:
        self._teams = teams
        self._workflow = workflow

    def export(self, user_id: str) -> dict[str, list[Team]]:
        """The user's teams, by contest."""
        held = {c: self._owned(user_id, c, team_ids) for c, team_ids in self._teams.indexed(user_id).items()}
        return {contest_id: teams for contest_id, teams in held.items() if teams}

    def erase(self, user_id: str) -> None:
        """No message carries a team and every rebuild starts from the sheet, so nothing brings one back.

        The index goes last: an erasure that was cut short finds its contests again.
        """

        def mark(contest: Contest) -> Contest:
            if contest.rules is None or user_id in contest.erased_users:
                return contest
            return replace(contest, erased_users=(*contest.erased_users, user_id))

        for contest_id, team_ids in self._teams.indexed(user_id).items():
            self._teams.delete(
                contest_id, [team.team_id for team in self._owned(user_id, contest_id, team_ids)]
            )
            self._workflow.start(contest_id, mark)
            self._teams.unindex(user_id, contest_id, team_ids)

    def _owned(self, user_id: str, contest_id: str, team_ids: list[str]) -> list[Team]:
        teams = self._teams.get_many(contest_id, team_ids)
        return [teams[name] for name in team_ids if name in teams and teams[name].user_id == user_id]
