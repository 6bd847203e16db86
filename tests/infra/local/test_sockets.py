import asyncio
import json
import socket
from contextlib import ExitStack

import httpx
import pytest
from websockets.client import ClientProtocol
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect
from websockets.uri import parse_uri

from infra.local.socket_connection import Lifetimes, SocketConnection
from tests.infra.local.probe import ProbeStack, eventually

KB = 1024


@pytest.fixture(scope="module")
def stack(tmp_path_factory):
    with ProbeStack(tmp_path_factory.mktemp("sockets")) as running:
        yield running


@pytest.fixture(scope="module")
def management(stack):
    return stack.aws_client("apigatewaymanagementapi", stack.environment["RANKLINE_SOCKET_MANAGEMENT_URL"])


def open_socket(stack, suffix="", **options):
    return connect(stack.socket_url + suffix, proxy=None, **options)


def identify(client):
    client.send("who")
    return client.recv(30)


def close_code(client):
    with pytest.raises(ConnectionClosed) as closed:
        client.recv(30)
    return closed.value.rcvd.code


def farewell(stack, connection_id):
    return eventually(lambda: stack.notes(f"left-{connection_id[:-1]}"))


def test_a_handler_answers_its_own_client_in_order(stack):
    with open_socket(stack) as client:
        for number in range(20):
            client.send(f"é{number}")
        assert [client.recv(30) for _ in range(20)] == [f"é{number}" for number in range(20)]


def test_another_process_reaches_each_of_many_clients(stack, management):
    with ExitStack() as opened:
        clients = [opened.enter_context(open_socket(stack)) for _ in range(12)]
        ids = [identify(client) for client in clients]
        for connection_id in ids:
            management.post_to_connection(ConnectionId=connection_id, Data=f"for {connection_id}")
        assert [client.recv(30) for client in clients] == [f"for {each}" for each in ids]


def test_a_post_during_connect_finds_the_connection_gone(stack):
    with open_socket(stack, "?greet=a%20b") as client:
        assert identify(client) != "too early"
    assert stack.notes("greeting") == ["a b"]


@pytest.mark.parametrize(("suffix", "status"), [("?status=403", 403), ("?crash=1", 502), ("/other", 404)])
def test_a_connection_can_be_refused(stack, suffix, status):
    with pytest.raises(InvalidStatus) as refusal, open_socket(stack, suffix):
        pass
    assert refusal.value.response.status_code == status
    assert "message" in json.loads(refusal.value.response.body)["error"]


def test_a_failed_handler_is_reported_and_the_connection_lives_on(stack):
    with open_socket(stack) as client:
        client.send("crash")
        complaint = json.loads(client.recv(30))
        assert complaint["message"] == "Internal server error"
        assert complaint["connectionId"] == identify(client)


def test_a_client_that_left_is_gone_and_disconnect_runs_once(stack, management):
    with open_socket(stack, user_agent_header="probe") as client:
        connection_id = identify(client)
        assert management.get_connection(ConnectionId=connection_id)["Identity"]["UserAgent"] == "probe"
    assert farewell(stack, connection_id) == [1000]
    for call in (management.get_connection, management.delete_connection):
        with pytest.raises(management.exceptions.GoneException):
            call(ConnectionId=connection_id)


def test_a_function_can_close_a_connection(stack, management):
    with open_socket(stack) as client:
        management.delete_connection(ConnectionId=identify(client))
        assert close_code(client) == 1000


@pytest.mark.parametrize(
    ("message", "code"),
    [("x" * (32 * KB + 1), 1009), (["x" * 32 * KB] * 4 + ["x"], 1009), (b"\x00", 1003)],
    ids=["frame", "message", "binary"],
)
def test_what_api_gateway_refuses_closes_the_connection(stack, message, code):
    with open_socket(stack) as client, pytest.raises(ConnectionClosed) as closed:
        client.send(message)
        client.recv(30)
    assert closed.value.rcvd.code == code


def test_a_large_message_travels_in_frames_of_32_kb(stack, management):
    with open_socket(stack) as client:
        client.send(["x" * 32 * KB] * 3)
        assert [len(frame) for frame in client.recv_streaming()] == [32 * KB] * 3
        with pytest.raises(management.exceptions.PayloadTooLargeException):
            management.post_to_connection(ConnectionId=identify(client), Data="x" * (128 * KB + 1))


def test_a_client_that_does_not_read_is_dropped_and_delays_no_post(stack, management):
    with open_socket(stack, max_queue=1, close_timeout=0.1) as stalled, open_socket(stack) as healthy:
        stalled_id = identify(stalled)
        with pytest.raises(management.exceptions.GoneException):
            for _ in range(1000):
                management.post_to_connection(ConnectionId=stalled_id, Data="x" * 128 * KB)
        assert identify(healthy)
        assert farewell(stack, stalled_id) == [1006]


def test_only_the_functions_can_use_the_management_api(stack):
    url = httpx.URL(stack.environment["RANKLINE_SOCKET_MANAGEMENT_URL"])
    with open_socket(stack) as client:
        route = f"/@connections/{identify(client)}"
        assert stack.http.post(route, content="x").status_code == 404
        assert stack.http.post(url.path + route, content="x").status_code == 404
        assert stack.http.post(url.copy_with(path=route), content="x").status_code == 403


@pytest.mark.parametrize(
    ("lifetimes", "chatty"), [(Lifetimes(idle_seconds=0.05), False), (Lifetimes(total_seconds=0.05), True)]
)
def test_idle_and_old_connections_are_closed(lifetimes, chatty):
    client = ClientProtocol(parse_uri("ws://127.0.0.1/"))
    client.send_request(client.connect())

    async def run(ours):
        connection = SocketConnection(b"".join(client.data_to_send()), lifetimes)
        transport, _ = await asyncio.get_running_loop().connect_accepted_socket(lambda: connection, ours)
        assert connection.handshake_is_valid()
        connection.accept()
        async with asyncio.timeout(30):
            while connection.send(b"tick") if chatty else connection.is_open:
                await asyncio.sleep(0.01)
        transport.close()

    ours, theirs = socket.socketpair()
    with theirs:
        asyncio.run(run(ours))
        client.receive_data(theirs.recv(65536))
    assert client.close_rcvd.code == 1001
