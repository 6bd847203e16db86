"""Banning, exporting and erasing players."""

from chalicelib.api import wire
from chalicelib.api.routes.players import ProfileResult, profile_result
from chalicelib.api.routes.rewards import RewardResult, reward_result
from chalicelib.api.routes.submissions import ReasonBody, SubmissionResult, submission_result
from chalicelib.api.routing import Access, Call, Reply, Resource
from chalicelib.fantasy.teams.models import Team
from chalicelib.wiring.boards import Boards
from chalicelib.wiring.closing import Periods
from chalicelib.wiring.fantasy import Fantasy
from chalicelib.wiring.friends import Friendships
from chalicelib.wiring.moderation import Moderation

resource = Resource("Moderation")

# With the largest metadata, still inside Lambda's 6 MB.
MOST_EXPORTED_SUBMISSIONS = 1000


class Ban(wire.Result):
    player_id: str
    banned: bool


class Erased(wire.Result):
    player_id: str
    erased: bool


class BoardExport(wire.Result):
    """Where `total` is more than is listed, the board's `submissions` route has the rest."""

    board: str
    total: int
    submissions: list[SubmissionResult]


class TeamExport(wire.Result):
    contest_id: str
    team_id: str
    players: tuple[str, ...]
    bench: tuple[str, ...]
    captain_id: str | None
    vice_captain_id: str | None
    chip: str | None


class PlayerExport(wire.Result):
    player_id: str
    banned: bool
    profile: ProfileResult | None
    boards: list[BoardExport]
    teams: list[TeamExport]
    rewards: list[RewardResult]
    friends: list[str]
    listed_by: list[str]


@resource.route("GET", "/api/v1/players/{player_id}/ban", Access.SERVER)
def get_ban(call: Call, player_id: str) -> Ban:
    """Read whether a player is banned."""
    return Ban(player_id, call.services.area(Boards).players.get_many([player_id])[player_id].banned)


@resource.route("PUT", "/api/v1/players/{player_id}/ban", Access.ADMIN, statuses=(200, 202))
def ban_player(call: Call, player_id: str, body: ReasonBody) -> Reply[Ban]:
    """Hide a player from every ranking, and refuse their scores. The reason goes in the admin log.

    202 means that the ban is stored, and that the rankings will follow.
    """
    return Reply(
        Ban(player_id, banned=True), _status(call.services.area(Moderation).sanctions.ban(player_id))
    )


@resource.route("DELETE", "/api/v1/players/{player_id}/ban", Access.ADMIN, statuses=(200, 202))
def restore_player(call: Call, player_id: str) -> Reply[Ban]:
    """Lift a ban. The scores from before it count again."""
    return Reply(
        Ban(player_id, banned=False), _status(call.services.area(Moderation).sanctions.restore(player_id))
    )


@resource.route("DELETE", "/api/v1/players/{player_id}", Access.ADMIN, statuses=(200, 202))
def erase_player(call: Call, player_id: str) -> Reply[Erased]:
    """Erase a player for good: profile, scores, archives, rewards, friend lists and teams."""
    return Reply(
        Erased(player_id, erased=True), _status(call.services.area(Moderation).sanctions.erase(player_id))
    )


@resource.route("GET", "/api/v1/players/{player_id}/export", Access.ADMIN)
def export_player(call: Call, player_id: str) -> PlayerExport:
    """Read everything that is kept about a player."""
    boards, moderation = call.services.area(Boards), call.services.area(Moderation)
    player, exports, room = boards.players.get_durable([player_id])[player_id], [], MOST_EXPORTED_SUBMISSIONS
    for name, uid in moderation.sanctions.boards_of(player_id):
        board = boards.catalog.current(name, uid)
        if board and (trail := moderation.reviewing.trail(board, player_id)):
            exports.append(
                BoardExport(name, len(trail), [submission_result(board, entry) for entry in trail[:room]])
            )
            room = max(0, room - len(trail))
    teams = call.services.area(Fantasy).user_data.export(player_id)
    friends = call.services.area(Friendships).friends
    return PlayerExport(
        player_id,
        player.banned,
        profile_result(player_id, player.profile) if player.profile else None,
        exports,
        [_team(contest_id, team) for contest_id, own in teams.items() for team in own],
        [reward_result(held) for held in call.services.area(Periods).rewards.of(player_id)],
        friends.of(player_id),
        list(friends.followers(player_id)),
    )


def _team(contest_id: str, team: Team) -> TeamExport:
    lineup = team.lineup
    return TeamExport(
        contest_id, team.team_id, lineup.starters, lineup.bench, lineup.captain, lineup.vice, lineup.chip
    )


def _status(shown: bool) -> int:
    return 200 if shown else 202
