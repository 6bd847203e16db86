"""Short chaos runs. `make chaos` is the long one."""

import subprocess
import sys
from pathlib import Path

from tests.chaos.__main__ import DIFFERENCES_FOUND
from tests.chaos.tally import STAGE_FAULTS, STEADY_FAULTS, Tally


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


def tally_of(*parts):
    tally = Tally(submissions=5000 * len(parts))
    for number, faults in enumerate(parts):
        tally.advance_to(number / len(parts))
        for fault in faults:
            tally.add(fault)
    return tally


def test_a_fault_that_happened_less_often_than_planned_is_named():
    tally = tally_of([*STEADY_FAULTS, *STAGE_FAULTS, "Redis killed"])
    assert tally.missing(["Redis killed"]) == []
    assert tally.missing(["Redis killed"] * 2) == ["Redis killed"]
    assert tally_of(STEADY_FAULTS).missing([]) == [*STAGE_FAULTS]


def test_a_steady_fault_that_happened_only_early_is_named():
    later = set(STEADY_FAULTS) - {"S3 calls refused"}
    assert tally_of([*STEADY_FAULTS, *STAGE_FAULTS], later).missing([]) == ["S3 calls refused"]


def test_a_rollback_that_was_never_replayed_is_named():
    tally = tally_of([*STEADY_FAULTS, *STAGE_FAULTS, "Redis rolled back"])
    assert tally.missing(["Redis rolled back"]) == ["losses replayed in place"]
