"""A team and its score, as replies show them."""

from chalicelib.amounts import text_if_beyond_double, unscale
from chalicelib.api import wire
from chalicelib.fantasy.contests.leaderboard import TeamScore
from chalicelib.fantasy.rules.models import MULTIPLIER_DECIMALS


class PlayerBreakdown(wire.Result):
    """`multiplier` is 0 for a player who does not count: on the bench, or substituted."""

    player_id: str
    base_score: wire.Number
    multiplier: wire.Number
    adjusted_score: wire.Number
    is_captain: bool
    is_vice_captain: bool
    on_bench: bool = False


class TeamResult(wire.Result):
    """`rank` is null until the contest is locked."""

    team_id: str
    total_score: wire.Number
    rank: int | None
    player_breakdowns: list[PlayerBreakdown]
    user_id: str | None = None
    chip: str | None = None
    version: int | None = None
    prize: int | None = None
    score_text: str | None = None


def team_result(team: TeamScore, *, show_owner: bool) -> TeamResult:
    lineup, rules, standing = team.lineup, team.rules, team.standing
    players = []
    for athlete_id in (*lineup.starters, *lineup.bench):
        points, multiplier = team.tally.points.get(athlete_id, 0), team.multipliers.get(athlete_id, 0)
        players.append(
            PlayerBreakdown(
                athlete_id,
                unscale(points, rules.decimals),
                unscale(multiplier, MULTIPLIER_DECIMALS),
                unscale(points * multiplier, rules.total_decimals),
                athlete_id == lineup.captain,
                athlete_id == lineup.vice,
                athlete_id in lineup.bench,
            )
        )
    total = unscale(team.score, rules.total_decimals)
    return TeamResult(
        team.team_id,
        total,
        standing.rank if standing else None,
        players,
        user_id=team.user_id if show_owner and team.user_id else None,
        chip=lineup.chip,
        version=standing.version if standing else None,
        prize=standing.prize if standing else None,
        score_text=text_if_beyond_double(total),
    )
