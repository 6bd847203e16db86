"""A player's boards are found without an item for each."""

import pytest

from chalicelib.backends.queues import Queue
from chalicelib.boards.moderation import sanctions
from chalicelib.errors import RedisUnavailable
from chalicelib.players import store as player_store
from tests.support.calls import counting_calls
from tests.support.faults import instead_of, raising
from tests.support.leaderboard import Leaderboard
from tests.support.ledger import pass_hours, stored_bytes
from tests.support.past import data_items, dead_letter, redrive


def tournaments(service, count):
    cups = [Leaderboard(service, f"cup{n}", periods=[], endsAt="2026-03-20T13:00:00Z") for n in range(count)]
    for cup in cups:
        cup.play("A1 B2")
    service.drain()
    return cups


def exported_boards(service, player):
    return [board["board"] for board in service.get(f"/api/v1/players/{player}/export").ok["boards"]]


def test_closed_tournaments_cost_a_search_nothing_after_the_first(service, redis_server):
    cups = tournaments(service, 3)
    late = dead_letter(cups[0], "C4")
    pass_hours(service, 3)
    assert exported_boards(service, "A") == ["cup0", "cup1", "cup2"]
    pass_hours(service, 1)
    redrive(service, late)

    with counting_calls(service, redis_server) as calls:
        assert service.put("/api/v1/players/stranger/ban").status == 200

    assert (calls["GetObject"], calls["Query"]) == (0, 2)
    assert (exported_boards(service, "A"), exported_boards(service, "C")) == (
        ["cup0", "cup1", "cup2"],
        ["cup0"],
    )


def test_a_ban_holds_on_open_boards_at_once_however_many_ledgers_are_left_to_read(service, set_constant):
    set_constant(sanctions, "_LEDGERS_READ_IN_A_REQUEST", 1)
    cups, board = tournaments(service, 2), Leaderboard(service)
    board.play("A1 B2")
    pass_hours(service, 3)

    assert (service.put("/api/v1/players/B/ban").status, board.top()) == (202, [(1, "A", 1)])

    service.drain()
    assert [cup.top() for cup in cups] == [[(1, "A", 1)]] * 2


def test_an_erasure_finds_a_score_that_only_the_ledger_has(service, boards):
    board = Leaderboard(service)
    with instead_of(boards.writer, "_apply", raising(RedisUnavailable("down"))):
        board.batch([{"playerId": "secret-player", "score": 2}])
        bodies = service.take(Queue.SCORES)
        assert service.deliver(Queue.SCORES, bodies) == bodies  # A dead letter, which nobody redrives.
    assert b"secret-player" in stored_bytes(board)

    service.delete("/api/v1/players/secret-player")
    for _ in range(3):
        pass_hours(service, 3)

    assert b"secret-player" not in stored_bytes(board)


@pytest.mark.parametrize("banned_by_the_last_release", [False, True])
def test_a_rebuild_of_many_players_keeps_bans_and_erasures(service, set_constant, banned_by_the_last_release):
    set_constant(player_store, "_READ_WITHOUT_THE_LIST", 2)
    board = Leaderboard(service)
    board.play("A1 B2 C3 D4 E5")
    service.put("/api/v1/players/E/ban")
    service.delete("/api/v1/players/D")
    if banned_by_the_last_release:
        service.services.data_table.delete_partition("sanctioned")
    pass_hours(service, 1)
    assert (len(data_items(service, "sanctioned-list")), len(data_items(service, "sanctioned"))) == (1, 3)

    board.rebuild()

    assert board.top() == [(1, "C", 3), (2, "B", 2), (3, "A", 1)]
