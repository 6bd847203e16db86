"""Real WebSocket clients on `rankline up`."""

import pytest
from websockets.exceptions import InvalidStatus

from tests.push.clients import RealSocket
from tests.push.journey import API, follow_a_board_to_its_end
from tests.support.local_stack import RunningStack


@pytest.fixture(scope="module")
def stack(tmp_path_factory):
    with RunningStack(tmp_path_factory.mktemp("live")) as running:
        yield running
        assert '"level":"ERROR"' not in running.function_log


def test_clients_that_apply_the_pushes_end_equal_to_top(stack):
    follow_a_board_to_its_end(stack.http, batches=6)


def test_drain_waits_for_pushes_and_moving_the_clock_resets_the_day(stack):
    with RealSocket(f"{stack.socket_url}?period=daily") as socket:
        assert socket.next_message()["entries"] == []
        stack.http.post(f"{API}/scores", json={"playerId": "A", "score": 1})
        stack.drain()
        socket.send(action="ping")
        assert [socket.next_message()["type"] for _ in range(2)] == ["rank_update", "pong"]
        stack.set_clock("2099-01-01T00:00:00Z")
        update = socket.next_message()
        assert (update["reset"], update["periodKey"], update["removed"]) == (True, "2099-01-01", ["A"])


def test_a_token_in_the_url_fails_the_handshake(stack):
    with pytest.raises(InvalidStatus, match="400"), RealSocket(f"{stack.socket_url}?token=secret"):
        pass
