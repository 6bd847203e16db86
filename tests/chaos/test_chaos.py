"""Short chaos runs. `make chaos` is the long one."""

import subprocess
import sys
from collections import Counter
from pathlib import Path

from tests.chaos.__main__ import DIFFERENCES_FOUND, missing_faults
from tests.chaos.environment import RANDOM_FAULTS


def chaos(*options):
    command = [sys.executable, "-m", "tests.chaos", *options]
    return subprocess.run(command, capture_output=True, text=True, cwd=Path(__file__).parents[2])


def test_no_acknowledged_score_is_lost_or_counted_twice():
    run = chaos("--submissions", "1500", "--rounds", "1")

    assert run.returncode == 0, run.stdout + run.stderr
    # The clients' 1,500 submissions, 150 in format 1 and the moderator's 48.
    for evidence in ("Redis killed", "Redis emptied", "Redis rolled back", "duplicated", "1,698 submissions"):
        assert evidence in run.stdout


def test_the_run_fails_without_deduplication():
    run = chaos("--submissions", "900", "--rounds", "0", "--without-deduplication")

    assert run.returncode == DIFFERENCES_FOUND, run.stdout + run.stderr
    assert "sum {" in run.stdout


def test_a_fault_that_happened_less_often_than_planned_is_named():
    happened = Counter([*RANDOM_FAULTS, "Redis killed"])
    assert missing_faults(happened, ["Redis killed"]) == []

    del happened["calls throttled"]
    assert missing_faults(happened, ["Redis killed"] * 2) == ["calls throttled", "Redis killed"]


def test_a_rollback_that_was_never_replayed_is_named():
    happened = Counter([*RANDOM_FAULTS, "Redis rolled back"])
    assert missing_faults(happened, ["Redis rolled back"]) == ["rollbacks replayed in place"]
