"""Banning, exporting and erasing players."""

from datetime import datetime

from chalicelib.api import wire
from chalicelib.api.routes.profiles import ProfileResult, profile_result
from chalicelib.api.routes.rewards import RewardResult, reward_result
from chalicelib.api.routes.submissions import ReasonBody, SubmissionResult, submission_result
from chalicelib.api.routing import Access, Call, Reply, Resource
from chalicelib.clock import to_datetime
from chalicelib.fantasy.teams.models import Team

resource = Resource("Moderation")

# Even with the largest metadata, this many fit in Lambda's 6 MB reply.
MAX_EXPORTED_SUBMISSIONS = 1000


class Ban(wire.Result):
    player_id: str
    banned: bool


class Erased(wire.Result):
    player_id: str
    erased: bool


class Erasure(wire.Result):
    """`erasedAt` is null for a player who was never erased. The counts show what is still to be cleared."""

    player_id: str
    erased_at: datetime | None
    in_progress: bool
    friend_lists_left: int
    contests_left: int
    boards_left: int


class BoardExport(wire.Result):
    """If `total` is more than the number listed, the board's `submissions` route has the rest."""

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
    return Ban(player_id, call.services.boards.players.cached([player_id])[player_id].banned)


@resource.route("PUT", "/api/v1/players/{player_id}/ban", Access.ADMIN, statuses=(200, 202))
def ban_player(call: Call, player_id: str, body: ReasonBody) -> Reply[Ban]:
    """Hide a player from every ranking, and refuse their scores. The reason goes in the admin log.

    202 means that the ban is stored, and that the rankings will follow.
    """
    return Reply(Ban(player_id, banned=True), _status(call.services.sanctions.ban(player_id)))


@resource.route("DELETE", "/api/v1/players/{player_id}/ban", Access.ADMIN, statuses=(200, 202))
def restore_player(call: Call, player_id: str) -> Reply[Ban]:
    """Lift a ban. The scores from before it count again."""
    return Reply(Ban(player_id, banned=False), _status(call.services.sanctions.restore(player_id)))


@resource.route("DELETE", "/api/v1/players/{player_id}", Access.ADMIN, statuses=(200, 202))
def erase_player(call: Call, player_id: str) -> Reply[Erased]:
    """Erase a player permanently: profile, scores, archives, rewards, friend lists and teams.

    202 means that the erasure is stored, and that a task is finishing it. `GET …/erasure` shows its progress.
    """
    return Reply(Erased(player_id, erased=True), _status(call.services.sanctions.erase(player_id)))


@resource.route("GET", "/api/v1/players/{player_id}/erasure", Access.ADMIN)
def get_erasure(call: Call, player_id: str) -> Erasure:
    """Read how far a player's erasure has come."""
    services = call.services
    player = services.players.store.consistent([player_id])[player_id]
    lists = sum(1 for _ in services.friends.followers(player_id)) if player.erasing else 0
    contests = len(services.fantasy.user_data.teams.indexed(player_id)) if player.erasing else 0
    erased_at = to_datetime(player.erased_at) if player.erased_at else None
    boards = services.sanctions.boards_left(player, player_id)
    return Erasure(player_id, erased_at, player.erasing or boards > 0, lists, contests, boards)


@resource.route("GET", "/api/v1/players/{player_id}/export", Access.ADMIN)
def export_player(call: Call, player_id: str) -> PlayerExport:
    """Read everything that is kept about a player."""
    boards = call.services.boards
    player, exports, room = boards.players.consistent([player_id])[player_id], [], MAX_EXPORTED_SUBMISSIONS
    for board in boards.of_player.all(player_id):
        if trail := boards.reviewer.trail(board, player_id):
            exports.append(
                BoardExport(
                    board.name, len(trail), [submission_result(board, entry) for entry in trail[:room]]
                )
            )
            room = max(0, room - len(trail))
    teams = call.services.fantasy.user_data.export(player_id)
    friends = call.services.friends
    return PlayerExport(
        player_id,
        player.banned,
        profile_result(player_id, player.profile) if player.profile else None,
        exports,
        [_team(contest_id, team) for contest_id, own in teams.items() for team in own],
        [reward_result(held) for held in call.services.boards.rewards.of(player_id)],
        friends.of(player_id),
        list(friends.followers(player_id)),
    )


def _team(contest_id: str, team: Team) -> TeamExport:
    lineup = team.lineup
    return TeamExport(
        contest_id, team.team_id, lineup.starters, lineup.bench, lineup.captain, lineup.vice, lineup.chip
    )


def _status(rankings_updated: bool) -> int:
    return 200 if rankings_updated else 202
