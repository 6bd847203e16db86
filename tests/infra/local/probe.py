"""Runs `probe_app` on the local stack."""

import subprocess
import time

from tests.support.local_stack import RunningStack


class ProbeStack(RunningStack):
    def __init__(self, directory, **options):
        super().__init__(
            directory, "--app-module", "tests.infra.local.probe_app", "--workers", "2", **options
        )

    def send(self, queue, *orders):
        self.http.post(f"/queues/{queue}", json=orders).raise_for_status()

    def notes(self, topic):
        return self.http.get(f"/notes/{topic}").raise_for_status().json()

    def names(self, topic):
        return sorted(note["name"] for note in self.notes(topic))


def processes():
    """Each living process's parent, by id."""
    listing = subprocess.check_output(["ps", "-A", "-o", "pid=,ppid=,stat="], text=True)
    rows = (line.split() for line in listing.splitlines())
    return {int(pid): int(parent) for pid, parent, status in rows if not status.startswith("Z")}


def descendants(stack):
    parents, family = processes(), {stack.process.pid}
    while more := {pid for pid, parent in parents.items() if parent in family} - family:
        family |= more
    assert len(family) > 5
    return family - {stack.process.pid}


def eventually(look):
    """What `look` returns once that is true."""
    deadline = time.monotonic() + 60
    while not (seen := look()):
        assert time.monotonic() < deadline, "It never happened"
        time.sleep(0.02)
    return seen
