"""Runs `probe_app` on the local stack."""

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


def eventually(look):
    """What `look` returns once that is true."""
    deadline = time.monotonic() + 60
    while not (seen := look()):
        assert time.monotonic() < deadline, "It never happened"
        time.sleep(0.02)
    return seen
