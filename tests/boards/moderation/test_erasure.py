"""An erasure that is too much for one request."""

import json
from base64 import b64encode

from chalicelib.backends.queues import Queue
from chalicelib.boards.moderation import sanctions
from chalicelib.players.models import player_digest
from tests.fantasy.game import Game, stat, team
from tests.support.faults import before_each
from tests.support.leaderboard import Leaderboard

USER = "/api/v1/players/user"


def progress(service):
    erasure = service.get(f"{USER}/erasure").ok
    return erasure["inProgress"], erasure["contestsLeft"], erasure["friendListsLeft"]


def friends_of(service, player):
    return service.get(f"/api/v1/players/{player}/friends").ok["friends"]


def test_a_user_in_many_final_contests_is_erased_by_a_task_that_shows_its_progress(service):
    game, board = Game(service), Leaderboard(service)
    board.submit("user", 5)
    game.match()
    game.play(stat("A", 2))
    contests = [f"c{number}" for number in range(5)]
    for contest in contests:
        game.contest([team("mine", "A", userId="user")], contest=contest)
        assert game.act("finalize", contest).ok
    service.drain()
    assert service.get(f"{USER}/erasure").ok["erasedAt"] is None
    before_each(game.fantasy.workflow, "start", lambda: service.clock.wait(31))

    assert service.delete(USER).status == 202
    assert (progress(service), board.top()) == ((True, 4, 0), [])
    service.deliver(Queue.TASKS, service.take(Queue.TASKS))
    assert progress(service) == (True, 2, 0)
    service.drain()

    assert progress(service) == (False, 0, 0)
    assert [game.page(contest).ok["entries"][0]["teamId"][:7] for contest in contests] == ["erased-"] * 5


def test_an_erasure_is_in_progress_until_its_last_board_is_cleared(service, set_constant):
    set_constant(sanctions, "_BOARDS_IN_A_REQUEST", 1)
    boards = [Leaderboard(service, name, periods=[]) for name in "abc"]
    for board in boards:
        board.submit("user", 5)
    service.drain()

    def left():
        erasure = service.get(f"{USER}/erasure").ok
        return erasure["inProgress"], erasure["boardsLeft"]

    assert (service.delete(USER).status, left()) == (202, (True, 2))
    service.drain()
    boards[0].submit("user", 7)
    service.drain()

    assert left() == (False, 0)
    assert [board.top() for board in boards] == [[(1, "user", 7)], [], []]


def test_a_player_just_added_to_a_long_friend_list_is_erased_from_it(service):
    others = [f"p{number}" for number in range(101)]
    service.put("/api/v1/players/fan/friends", {"friends": ["user", *others]})
    assert service.delete(USER).status == 200
    service.drain()
    assert friends_of(service, "fan") == others


def test_a_task_of_the_last_release_keeps_a_friend_who_was_added_after_their_erasure(service):
    service.delete(USER)
    service.move_clock("2026-03-22T12:00:00Z")
    service.services.friends.store.change("fan", lambda _: ["user"])
    digests = [b64encode(player_digest("user")).decode()]
    body = json.dumps({"type": "index-follower", "v": 1, "player_id": "fan", "digests": digests})

    assert service.deliver(Queue.TASKS, [body]) == []
    service.drain()

    assert (friends_of(service, "fan"), list(service.services.friends.followers("user"))) == (
        ["user"],
        ["fan"],
    )


def test_a_player_who_is_added_again_after_their_erasure_stays_a_friend(service):
    service.put("/api/v1/players/fan/friends", {"friends": ["user"]})
    service.delete(USER)
    assert friends_of(service, "fan") == []
    service.put("/api/v1/players/fan/friends", {"friends": ["user"]})
    service.move_clock("2026-03-20T13:00:00Z")
    assert friends_of(service, "fan") == ["user"]
