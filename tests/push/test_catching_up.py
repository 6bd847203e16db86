"""What subscribers are sent while lost writes are replayed."""

import pytest

from tests.support.leaderboard import rows


@pytest.fixture
def redis_server(own_redis):
    return own_redis


def test_lists_say_so_from_the_start_of_a_replay_to_its_end(gateway, board, redis_server):
    board.play("A10 B20")
    gateway.next_minute()
    socket = gateway.following(board="game", limit=1)
    assert "catchingUp" not in socket.latest
    redis_server.client.save()
    board.play("C5")  # Below the list, so only the flag changes.
    gateway.settle()
    redis_server.kill()
    redis_server.start()
    gateway.service.restart()

    gateway.service.services.boards.health.check()  # Without the rest of the schedule, which runs a round anyway.
    gateway.push()

    begun = socket.one()
    assert (begun["type"], begun["catchingUp"], rows(begun)) == ("rank_update", True, [(1, "B", 20)])
    assert gateway.following(board="game").latest["catchingUp"] is True
    gateway.settle()
    ended = socket.one()
    assert ("catchingUp" in ended, ended["total"], ended["removed"]) == (False, 3, [])
