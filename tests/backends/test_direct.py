import json
from types import SimpleNamespace
from urllib.parse import urlsplit

import pytest
from botocore.auth import SigV4Auth
from botocore.awsrequest import AWSRequest, AWSResponse
from botocore.credentials import Credentials

from chalicelib.backends.aws import ATTEMPTS, AwsClients
from chalicelib.backends.queues import Queue, Queues
from chalicelib.backends.signing import Signer
from chalicelib.errors import Unavailable

HEADERS = {"Content-Type": "application/x-amz-json-1.0", "X-Amz-Target": "A.B", "X-Amzn-Trace-Id": "Root=1"}
THROTTLED = (400, b'{"__type": "com.amazonaws.sqs#RequestThrottled"}')
TAKEN = (200, b'{"Successful": [{"Id": "0"}]}')


@pytest.mark.parametrize("token", [None, "a/session+token=="])
@pytest.mark.parametrize(
    "url", ["https://sqs.example/", "https://sqs.example:443/", "http://127.0.0.1:4566/a%20b/"]
)
def test_the_signature_is_botocores(url, token):
    credentials, body = Credentials("id", "secret", token), '{"é": 1}'.encode()

    ours = Signer(credentials, "eu-west-1", "sqs", urlsplit(url)).signed(HEADERS, body)

    request = AWSRequest("POST", url, HEADERS, body)
    request.context["timestamp"] = ours["X-Amz-Date"]
    auth = SigV4Auth(credentials, "sqs", "eu-west-1")
    auth._modify_request_before_signing(request)
    text = auth.string_to_sign(request, auth.canonical_request(request))
    auth._inject_signature_to_request(request, auth.signature(text, request))
    assert ours["Authorization"] == request.headers["Authorization"]


class Sqs:
    """Gives these answers in place of the network. The last one repeats."""

    def __init__(self, *answers):
        self.requests, self._answers, self._aws = [], list(answers), AwsClients()
        self._aws.client("sqs").meta.events.register_first("before-send.sqs", self._answer)

    def send(self, *bodies):
        Queues(self._aws, "http://127.0.0.1:1/").send_bodies(Queue.SCORES, list(bodies))

    def _answer(self, request, **_):
        self.requests.append(request)
        status, body = self._answers.pop(0) if len(self._answers) > 1 else self._answers[0]
        return AWSResponse("", status, {}, SimpleNamespace(stream=lambda: [body]))


@pytest.fixture(autouse=True)
def no_backoff(monkeypatch):
    monkeypatch.setattr("chalicelib.backends.direct.time", SimpleNamespace(sleep=lambda _: None))


@pytest.mark.parametrize("failure", [THROTTLED, (503, b"<html>Busy</html>")])
def test_a_passing_failure_is_retried(failure):
    sqs = Sqs(failure, TAKEN)
    sqs.send(b"a")
    assert len(sqs.requests) == 2


@pytest.mark.parametrize(
    ("failure", "attempts"),
    [(THROTTLED, ATTEMPTS), ((400, b'{"__type": "x#QueueDoesNotExist"}'), 1), ((200, b"<html>"), 1)],
)
def test_a_lasting_failure_is_an_outage(failure, attempts):
    sqs = Sqs(failure)
    with pytest.raises(Unavailable):
        sqs.send(b"a")
    assert len(sqs.requests) == attempts


def test_only_failed_entries_are_sent_again():
    sqs = Sqs((200, b'{"Failed": [{"Id": "1"}]}'), TAKEN)
    sqs.send(b"a", b"b")
    assert [entry["MessageBody"] for entry in json.loads(sqs.requests[1].body)["Entries"]] == ["b"]


def test_a_call_goes_to_the_services_own_endpoint_with_lambdas_trace_id(monkeypatch):
    monkeypatch.setenv("AWS_ENDPOINT_URL", "http://127.0.0.1:1")
    monkeypatch.setenv("AWS_ENDPOINT_URL_SQS", "http://127.0.0.1:2")
    monkeypatch.setenv("AWS_LAMBDA_FUNCTION_NAME", "api")
    monkeypatch.setenv("_X_AMZN_TRACE_ID", "Root=1")
    sqs = Sqs(TAKEN)

    sqs.send(b"a")

    [request] = sqs.requests
    assert (request.url, request.headers["X-Amzn-Trace-Id"]) == ("http://127.0.0.1:2/", "Root=1")
