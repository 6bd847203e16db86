"""Posts go without a boto3 client, and no emulator checks a signature. So boto3's own request is the standard."""

import threading
from datetime import UTC, datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import boto3
import botocore.auth
import pytest

from chalicelib.backends.websockets import PostResult, Sockets
from infra.aws.permissions import PUSHES, SOCKETS, granted
from tests.support.iam import allows, requests_of


class Management(BaseHTTPRequestHandler):
    """A connection's id is the status that it gets, or `drop` for no reply at all."""

    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        signed = [
            self.headers[name] for name in ("Host", "Authorization", "X-Amz-Date", "X-Amz-Security-Token")
        ]
        self.server.requests.append((self.path, body, signed))
        if not self.path.endswith("drop"):
            self.send_response_only(int(self.path.rpartition("/")[2][:3]))
            self.end_headers()


@pytest.fixture
def management():
    with ThreadingHTTPServer(("127.0.0.1", 0), Management) as server:
        server.requests, server.url = [], f"http://127.0.0.1:{server.server_port}/api"
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


def test_a_post_is_addressed_and_signed_as_boto3_would(management, monkeypatch):
    monkeypatch.setenv("AWS_SESSION_TOKEN", "a-role's-token")
    monkeypatch.setattr(botocore.auth, "get_current_datetime", lambda: datetime(2026, 3, 20, tzinfo=UTC))
    connection_id, frame = "200_a-B+=", '{"name": "é"}'.encode()
    client = boto3.Session().client("apigatewaymanagementapi", endpoint_url=management.url)
    client.post_to_connection(ConnectionId=connection_id, Data=frame)
    assert Sockets(management.url).post_all([(connection_id, [frame])]) == [PostResult.SENT]
    theirs, ours = management.requests
    assert ours == theirs and all(ours[2])


def test_each_socket_has_its_own_outcome_and_gets_no_frame_after_a_failure(management):
    posts = [(name, [b"1", b"2"]) for name in ("200", "410", "429", "drop")]
    deliveries = Sockets(management.url).post_all(posts)
    assert deliveries == [PostResult.SENT, PostResult.GONE, PostResult.FAILED, PostResult.FAILED]
    assert [path for path, body, _ in management.requests if body == b"2"] == ["/api/@connections/200"]


@pytest.mark.parametrize("function", [PUSHES, SOCKETS])
def test_the_functions_that_post_may_do_so(function):
    [request] = requests_of("apigatewaymanagementapi", "PostToConnection", {})
    assert allows(granted(function, sockets=True), "test", *request)
