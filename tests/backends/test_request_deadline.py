"""Time is made up here: each attempt that a client makes moves it on, and nothing waits."""

import time
from functools import partial
from io import BytesIO
from types import SimpleNamespace

import pytest
from botocore.awsrequest import AWSResponse
from botocore.exceptions import EndpointConnectionError, ReadTimeoutError

from chalicelib.backends.aws import ATTEMPTS, READ_SECONDS, AwsClients, request_deadline
from chalicelib.backends.dynamodb import Table
from chalicelib.backends.queues import Queue, Queues
from chalicelib.errors import Unavailable
from tests.support.faults import Fault

GATEWAY_SECONDS = 29
SILENT = (READ_SECONDS, ReadTimeoutError(endpoint_url=""))
REFUSING = (0, EndpointConnectionError(endpoint_url=""))


class Network:
    def __init__(self, monkeypatch):
        self.now, self.attempts = 0.0, 0
        self.aws = AwsClients()
        self.table = Table(self.aws, "data")
        monkeypatch.setattr("botocore.endpoint.time", SimpleNamespace(sleep=self.wait, time=time.time))
        monkeypatch.setattr("chalicelib.backends.direct.time", SimpleNamespace(sleep=self.wait))
        monkeypatch.setattr("botocore.retries.standard.ExponentialBackoff.delay_amount", longest_backoff)

    def wait(self, seconds):
        self.now += seconds

    def request(self):
        return request_deadline(lambda: self.now)

    def answers(self, service, *outcomes, aws=None):
        """Each outcome is the seconds that an attempt takes, and its error if any. The last one repeats."""
        coming = list(outcomes)

        def attempt(**_):
            seconds, error = coming.pop(0) if len(coming) > 1 else coming[0]
            self.attempts += 1
            self.wait(seconds)
            if error:
                raise error
            return AWSResponse("", 200, {}, SimpleNamespace(stream=lambda: BytesIO(b"{}")))

        event = f"before-send.{service}"
        (aws or self.aws).client(service).meta.events.register_first(event, Fault(event, attempt))

    def read(self):
        return self.table.get(("a", "b"))

    def send(self):
        Queues(self.aws, "http://127.0.0.1:1/").send_bodies(Queue.SCORES, [b"{}"])


def longest_backoff(_, context):
    return 2 ** (context.attempt_number - 1)


@pytest.fixture
def network(monkeypatch):
    return Network(monkeypatch)


@pytest.mark.parametrize("outage", [SILENT, REFUSING], ids=["silent", "refusing"])
@pytest.mark.parametrize(("service", "call"), [("dynamodb", Network.read), ("sqs", Network.send)])
def test_an_outage_costs_a_request_one_timeout_however_many_calls_it_makes(network, outage, service, call):
    network.answers(service, outage)
    with network.request():
        for _ in range(100):
            with pytest.raises(Unavailable):
                call(network)
    assert 0 < network.now <= READ_SECONDS


def test_a_quick_failure_is_still_retried(network):
    network.answers("dynamodb", REFUSING, (0, None))
    with network.request():
        assert network.read() is None
    assert network.attempts == 2


def test_an_outage_is_held_against_neither_another_service_nor_the_next_request(network):
    network.answers("dynamodb", SILENT, (0, None))
    network.answers("sqs", (0, None))
    with network.request():
        with pytest.raises(Unavailable):
            network.read()
        network.send()
    with network.request():
        assert network.read() is None


def test_slow_answers_end_a_request_before_api_gateway_does(network):
    network.answers("dynamodb", (READ_SECONDS - 0.1, None))
    with network.request(), pytest.raises(Unavailable):
        for _ in range(100):
            network.read()
    assert network.now < GATEWAY_SECONDS - READ_SECONDS


def test_a_queue_function_keeps_every_retry(network):
    network.answers("dynamodb", SILENT)
    with pytest.raises(Unavailable):
        network.read()
    assert network.attempts == ATTEMPTS


@pytest.mark.parametrize(
    ("silent", "path", "body"),
    [
        ("sqs", "/api/v1/leaderboard/scores/batch", {"scores": [{"playerId": "a", "score": 1}] * 50}),
        ("dynamodb", "/api/v1/keys", {"role": "server"}),
    ],
)
def test_a_route_answers_503_after_one_timeout(service, network, monkeypatch, silent, path, body):
    monkeypatch.setattr(
        "chalicelib.api.routing.request_deadline", partial(request_deadline, lambda: network.now)
    )
    network.answers(silent, SILENT, aws=service.services.aws)
    reply = service.post(path, body)
    assert (reply.status, reply.headers["Retry-After"], network.now) == (503, "1", READ_SECONDS)
