"""What is kept, and what the restart says, when the stack ends without saving."""

import os
import re
import signal
import time
import uuid
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

import pytest

from infra.local.recovery import recover
from infra.local.saved_state import SavedState
from infra.local.state_directory import StateDirectory
from tests.infra.local.probe import descendants, eventually, processes
from tests.support.local_stack import RunningStack

LEADERBOARD = "/api/v1/leaderboard"
WARNING = "The last run ended without saving"


def saving_stack(directory, seconds):
    return RunningStack(directory, "--workers", "1", "--save-every", str(seconds), env={"TZ": "UTC"})


def kill_everything(stack):
    family = descendants(stack) | {stack.process.pid}
    for signal_number in (signal.SIGSTOP, signal.SIGKILL):  # Stopped first, or the last to die would save.
        for process in family:
            with suppress(ProcessLookupError):
                os.kill(process, signal_number)
    stack.stop()
    eventually(lambda: not family & processes().keys())


def wait_for_a_save(stack):
    now = time.time()
    eventually(lambda: SavedState(stack.directory / "aws").unsaved_since() > now)


def submit(stack, player, score):
    body = {"playerId": player, "score": score, "submissionId": uuid.uuid4().hex}
    stack.http.post(f"{LEADERBOARD}/scores", json=body).raise_for_status()


def top(stack):
    def look():
        stack.drain()
        return stack.http.get(f"{LEADERBOARD}/top").json().get("entries")

    return {entry["playerId"]: entry["score"] for entry in eventually(look)}


def test_a_kill_loses_only_what_came_after_the_last_save_and_the_restart_says_when_that_was(tmp_path):
    with saving_stack(tmp_path, 1) as stack:
        stack.http.put("/api/v1/boards/default", json={"operator": "sum"}).raise_for_status()
        submit(stack, "ada", 1)
        stack.restart()  # Redis now has a snapshot, which the next scores leave behind.
        assert WARNING not in stack.output
        stack.bucket().put("saved", b"saved")
        for _ in range(20):
            submit(stack, "ada", 1)
        acknowledged = datetime.now(UTC).replace(microsecond=0)
        wait_for_a_save(stack)
        kill_everything(stack)

    with saving_stack(tmp_path, 3600) as stack:
        [since] = re.findall(
            rf"{WARNING}\. Scores and other changes made after (.+) UTC are lost", stack.output
        )
        assert acknowledged <= datetime.fromisoformat(f"{since}Z") <= datetime.now(UTC)
        assert top(stack) == {"ada": 21}
        submit(stack, "bo", 5)
        stack.drain()
        stack.bucket().delete_many(["saved"])
        stack.bucket().put("unsaved", b"unsaved")
        kill_everything(stack)

        stack.start()
        assert WARNING in stack.output
        assert top(stack) == {"ada": 21}
        assert stack.bucket().get("saved") == b"saved"
        assert list(stack.bucket().keys("unsaved")) == []


def test_an_idle_stack_is_not_saved_again(tmp_path):
    with saving_stack(tmp_path, 1) as stack:
        tables = stack.directory / "aws" / "dynamodb.json"
        submit(stack, "ada", 1)
        for _ in range(2):  # The first runs of the schedule find work to do.
            stack.set_clock(datetime.now(UTC).isoformat())
            stack.drain()
        wait_for_a_save(stack)
        written = tables.stat().st_mtime_ns
        stack.set_clock(datetime.now(UTC).isoformat())
        assert top(stack) == {"ada": 1}
        wait_for_a_save(stack)
        assert tables.stat().st_mtime_ns == written


def test_a_save_that_fails_keeps_the_earlier_one_and_is_tried_again(tmp_path):
    with saving_stack(tmp_path, 1) as stack:
        saved, log = SavedState(stack.directory / "aws"), stack.directory / "logs" / "aws.log"
        stack.restart()
        saved.draft.touch()  # A file where the folder should go.
        submit(stack, "ada", 1)
        eventually(lambda: "the state was not saved" in log.read_text())
        assert (saved.latest / "dynamodb.json").exists()
        saved.draft.unlink()
        wait_for_a_save(stack)
        assert stack.stop() == 0

        stack.start()
        saved.draft.touch()
        assert stack.stop() == 1
        assert "The state could not be saved" in stack.output


@pytest.fixture
def crashed(tmp_path, monkeypatch):
    """A folder with one save, and a newer object and Redis snapshot."""
    monkeypatch.delenv("RANKLINE_REDIS_URL", raising=False)
    state = StateDirectory(tmp_path)
    saved = SavedState(state.aws)
    for folder in (state.redis, saved.objects):
        folder.mkdir()
    write_draft(saved, "first")
    saved.commit()
    saved.mark_running()
    (saved.objects / "newer").touch()
    (state.redis / "dump.rdb").touch()
    return state, saved


def write_draft(saved, name):
    (saved.objects / name).touch()
    saved.begin_draft()
    (saved.draft / "dynamodb.json").write_text(name)


def contents(saved):
    return (saved.latest / "dynamodb.json").read_text(), sorted(path.name for path in saved.objects.iterdir())


def test_a_kill_during_a_save_keeps_the_earlier_one_and_redis_starts_empty(crashed):
    state, saved = crashed
    write_draft(saved, "second")
    assert WARNING in recover(state, [])
    assert contents(saved) == ("first", ["first"])
    assert list(state.redis.iterdir()) == []


def test_a_kill_between_removing_the_old_save_and_renaming_the_new_one_keeps_the_new_one(crashed):
    state, saved = crashed
    write_draft(saved, "second")
    rename = Path.rename

    def killed_before_the_last_step(source, target):
        if target == saved.latest:
            raise KeyboardInterrupt
        return rename(source, target)

    with pytest.MonkeyPatch.context() as patches, pytest.raises(KeyboardInterrupt):
        patches.setattr(Path, "rename", killed_before_the_last_step)
        saved.commit()
    recover(state, [])
    assert contents(saved) == ("second", ["first", "newer", "second"])


def test_objects_are_not_rolled_back_when_localstack_has_kept_the_tables(crashed):
    state, saved = crashed
    assert recover(state, ["dynamodb", "sns", "sqs"]) is None
    assert contents(saved) == ("first", ["first", "newer"])


def test_the_owner_of_an_external_redis_is_told_to_empty_it(crashed, monkeypatch):
    monkeypatch.setenv("RANKLINE_REDIS_URL", "redis://127.0.0.1:1")
    assert "Empty it" in recover(crashed[0], [])
