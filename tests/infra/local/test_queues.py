import json
import time
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

from infra.local.functions import Function, FunctionFailed
from infra.local.poller import IDLE_POLL_SECONDS, RETRY_SECONDS, reported_failures
from tests.infra.local.probe import ProbeStack, eventually


@pytest.fixture(scope="module")
def stack(tmp_path_factory):
    with ProbeStack(tmp_path_factory.mktemp("queues")) as running:
        yield running


def test_batches_are_no_larger_than_the_function_asks_for(stack):
    stack.send("scores", *({"topic": "sizes", "name": name} for name in range(8)))
    stack.drain()
    assert stack.names("sizes") == list(range(8))
    assert max(note["batch"] for note in stack.notes("sizes")) == 3


def test_drain_waits_for_the_work_that_work_causes(stack):
    for round_number in range(1, 6):
        stack.send("pushes", {"topic": "chain", "then": ["tasks", "scores", "pushes", "scores"]})
        stack.drain()
        assert len(stack.notes("chain")) == 5 * round_number


def test_failures_are_retried_alone_and_end_as_dead_letters(stack):
    stack.send("tasks", {"topic": "raising", "name": "once", "raises": 1})
    orders = {"fine": 0, "flaky": 1, "poison": 99}
    stack.send("pushes", *({"topic": "retries", "name": n, "fails": fails} for n, fails in orders.items()))
    stack.drain()

    assert stack.names("raising") == ["once", "once"]
    assert stack.names("retries") == ["fine", "flaky", "flaky", "poison", "poison", "poison"]
    dead_letters = stack.environment["RANKLINE_QUEUE_URL_PREFIX"] + "pushes-dead"
    dead = stack.aws_client("sqs").receive_message(QueueUrl=dead_letters, MaxNumberOfMessages=10)["Messages"]
    assert [json.loads(message["Body"])["name"] for message in dead] == ["poison"]


def test_a_long_task_holds_up_only_the_drain(stack):
    stack.send("tasks", {"topic": "long", "gate": "long"})
    eventually(lambda: stack.notes("long"))
    with ThreadPoolExecutor() as background:
        draining = background.submit(stack.drain)
        stack.send("scores", {"topic": "quick", "then": ["pushes"]})
        eventually(lambda: len(stack.notes("quick")) == 2)
        finished_early = draining.done()
        stack.http.post("/gates/long")
        draining.result()
    assert not finished_early


def test_a_slow_message_is_kept_from_the_queues_other_poller(stack):
    stack.send("scores", {"topic": "slow", "gate": "slow"})
    eventually(lambda: stack.notes("slow"))
    time.sleep(RETRY_SECONDS + IDLE_POLL_SECONDS + 0.5)
    stack.http.post("/gates/slow")
    stack.drain()
    assert len(stack.notes("slow")) == 1


def test_a_delayed_message_from_outside_the_stack_is_drained_too(stack):
    url = stack.environment["RANKLINE_QUEUE_URL_PREFIX"] + "tasks"
    stack.aws_client("sqs").send_message(QueueUrl=url, MessageBody='{"topic": "late"}', DelaySeconds=1)
    stack.drain()
    assert len(stack.notes("late")) == 1


def test_the_clock_moves_in_every_worker_and_runs_each_schedule_once(stack):
    def readings():
        with ThreadPoolExecutor(4) as clients, httpx.Client(base_url=stack.url, trust_env=False) as http:
            return list(clients.map(lambda _: http.get("/clock").json(), range(12)))

    before = readings()
    stack.set_clock("2099-03-14T06:00:00Z")
    assert [moment[:15] for moment in stack.notes("daily") if moment > "2099"] == ["2099-03-14T06:0"]
    moved = readings()
    stack.drain()
    drained = readings()

    assert min(reading["now"] for reading in moved) >= 4_077_151_200_000_000
    assert max(reading["wall"] for reading in moved) <= time.time_ns() // 1000
    for earlier, later in ((before, moved), (moved, drained)):
        assert min(r["cache"] for r in later) > max(r["cache"] for r in earlier) + 3600


def test_a_schedule_runs_by_itself_when_its_time_comes(stack):
    stack.set_clock("2099-03-20T23:59:59.5Z")
    eventually(lambda: any(moment.startswith("2099-03-21T00:0") for moment in stack.notes("daily")))


@pytest.mark.parametrize(
    ("report", "failed"),
    [
        (None, set()),
        ({"batchItemFailures": None}, set()),
        ({"batchItemFailures": [{"itemIdentifier": "a"}]}, {"a"}),
        ({"batchItemFailures": [{"itemIdentifier": "unknown"}]}, {"a", "b"}),
        ({"batchItemFailures": [{"wrongKey": "a"}]}, {"a", "b"}),
    ],
)
def test_a_report_that_lambda_could_not_follow_fails_the_whole_batch(report, failed):
    assert reported_failures(report, {"a", "b"}) == failed


def test_a_function_is_stopped_at_its_timeout():
    with pytest.raises(FunctionFailed):
        Function("slow", lambda _event, _context: time.sleep(30), timeout_seconds=0.01).invoke({})
