import os
import signal
import socket
import subprocess

import pytest

from infra.local.poller import IDLE_POLL_SECONDS, RETRY_SECONDS
from tests.infra.local.probe import ProbeStack, descendants, eventually, processes
from tests.support.local_stack import RunningStack, StackExited


def refusal_of(stack):
    with pytest.raises(StackExited) as exited, stack:
        pass
    assert stack.process.returncode == 1
    assert "Traceback" not in str(exited.value)
    return str(exited.value)


def test_a_taken_port_gets_a_plain_message(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"Port {port} is already in use" in refusal_of(RunningStack(tmp_path, "--port", str(port)))


def test_a_bad_setting_is_named(tmp_path):
    assert "top_cache_seconds" in refusal_of(RunningStack(tmp_path, env={"RANKLINE_TOP_CACHE_SECONDS": "9"}))


def test_an_absent_localstack_gets_a_plain_message(tmp_path, redis_server):
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        host = f"127.0.0.1:{reserved.getsockname()[1]}"
        env = {"LOCALSTACK_HOST": host, "RANKLINE_REDIS_URL": redis_server.url}
        message = refusal_of(RunningStack(tmp_path, "--aws", "localstack", env=env))
    assert host in message
    assert "Is LocalStack running?" in message


def test_damaged_state_is_refused_and_left_as_it_is(tmp_path):
    tables = tmp_path / "stack" / "aws" / "dynamodb.json"
    tables.parent.mkdir(parents=True)
    tables.write_text('{"cut short')
    assert "could not be loaded" in refusal_of(ProbeStack(tmp_path))
    assert tables.read_text() == '{"cut short'


def test_two_stacks_run_at_once_but_not_in_one_directory(tmp_path, redis_server):
    env = {"RANKLINE_REDIS_URL": redis_server.url, "RANKLINE_ADMIN_KEY": "a key of my own"}
    with ProbeStack(tmp_path / "a") as first, ProbeStack(tmp_path / "b", env=env) as second:
        assert "Another stack" in refusal_of(ProbeStack(tmp_path / "a"))
        second.send("scores", {"topic": "mine"})
        second.drain()
        assert (first.notes("mine"), len(second.notes("mine"))) == ([], 1)
        assert second.admin_key == "a key of my own"
        assert redis_server.client.exists("notes:mine")

        family = descendants(first)
        assert first.stop(signal.SIGINT) == 0
        assert not family & processes().keys()


def test_a_failed_child_gets_a_plain_message_and_leaves_no_process(tmp_path):
    with ProbeStack(tmp_path) as stack:
        family = descendants(stack)
        os.kill(stack.http.get("/clock").json()["process"], signal.SIGKILL)
        assert stack.process.wait(60) == 1
        assert "An HTTP worker was killed by signal 9" in stack.output
        assert not family & processes().keys()


@pytest.mark.parametrize("signal_number", [signal.SIGTERM, signal.SIGKILL], ids=["stopped", "killed"])
def test_work_in_flight_is_done_after_a_restart_and_no_process_survives(tmp_path, signal_number):
    with ProbeStack(tmp_path) as stack:
        stack.send("tasks", {"topic": "work", "name": "running", "gate": "work"})
        eventually(lambda: stack.notes("work"))
        stack.send("tasks", {"topic": "work", "name": "waiting"})
        family = descendants(stack)
        stack.stop(signal_number)

        stack.start()
        assert "without saving" not in stack.output
        eventually(lambda: not family & processes().keys())
        stack.http.post("/gates/work")
        stack.drain()
        assert stack.names("work") == ["running", "running", "waiting"]


def test_an_outage_of_redis_uses_up_no_retries(tmp_path, own_redis):
    with ProbeStack(tmp_path, env={"RANKLINE_REDIS_URL": own_redis.url}) as stack:
        own_redis.kill()
        stack.send("pushes", {"topic": "outage", "name": "kept"})
        eventually(lambda: '"level":"ERROR"' in stack.function_log)
        with pytest.raises(subprocess.TimeoutExpired):
            stack.process.wait(RETRY_SECONDS + IDLE_POLL_SECONDS + 1)  # Longer than a retry would take.
        assert stack.function_log.count('"level":"ERROR"') == 1
        own_redis.start()
        stack.drain()
        assert stack.names("outage") == ["kept"]
