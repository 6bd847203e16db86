"""A contest's teams."""

from typing import Annotated

import msgspec

from chalicelib.amounts import unscale
from chalicelib.api import wire
from chalicelib.api.fantasy.teams import TeamResult, team_result
from chalicelib.api.routing import Access, Call, Resource
from chalicelib.fantasy.teams.models import Lineup, Team
from chalicelib.text import checked_id

resource = Resource("Teams")

Picks = Annotated[tuple[wire.Id, ...], msgspec.Meta(max_length=100)]


class TeamBody(wire.Body):
    team_id: wire.Id
    user_id: wire.Id
    players: Picks
    captain_id: wire.Id | None = None
    vice_captain_id: wire.Id | None = None
    bench: Picks | None = None
    chip: str | None = None


class RawTeams(wire.Body):
    teams: list[msgspec.Raw]


class TeamsBody(wire.Body):
    teams: Annotated[list[TeamBody], msgspec.Meta(max_length=wire.MAX_BATCH)]


class PlayerShare(wire.Result):
    """`percent` of the contest's teams hold this player, rounded down to 2 places."""

    player_id: str
    teams: int
    percent: wire.Number
    captains: int
    vice_captains: int


class OwnershipResult(wire.Result):
    players: list[PlayerShare]
    total: int


@resource.route("POST", "/api/v3/contests/{contest_id}/teams", Access.TOKEN, documented_body=TeamsBody)
def enter_teams(call: Call, contest_id: str, body: RawTeams) -> wire.BatchResult:
    """Enter or edit up to 1,000 teams, until the lock. A player's token enters that player's own."""
    teams, refusals = wire.decode_batch(body.teams, TeamBody, "teams", _team)
    refusals |= call.services.fantasy.registrar.enter(call.caller, contest_id, teams)
    return wire.batch_result(len(body.teams), refusals)


@resource.route("GET", "/api/v3/contests/{contest_id}/teams/{team_id}", Access.PUBLIC)
def get_team(call: Call, contest_id: str, team_id: str) -> TeamResult:
    """Read a team's lineup and points. Until the lock, only its owner or an API key may."""
    team = call.services.fantasy.standings.lineup(call.caller, contest_id, team_id)
    return team_result(team, show_owner=call.caller.has_key or call.caller.player_id == team.user_id)


@resource.route("GET", "/api/v3/contests/{contest_id}/ownership", Access.PUBLIC)
def get_ownership(call: Call, contest_id: str) -> OwnershipResult:
    """Read how many teams picked each player, from the lock on."""
    total, shares = call.services.fantasy.standings.ownership(contest_id)
    players = [
        PlayerShare(athlete_id, teams, unscale(10_000 * teams // (total or 1), 2), captains, vices)
        for athlete_id, teams, captains, vices in shares
    ]
    return OwnershipResult(players, total)


def _team(body: TeamBody) -> Team:
    lineup = Lineup(
        tuple(map(str, body.players)),
        tuple(map(str, body.bench or ())),
        None if body.captain_id is None else str(body.captain_id),
        None if body.vice_captain_id is None else str(body.vice_captain_id),
        body.chip,
    )
    return Team(checked_id(body.team_id, "teamId"), checked_id(body.user_id, "userId"), lineup)
