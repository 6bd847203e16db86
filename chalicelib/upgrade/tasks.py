"""The task that turns an earlier release's waiting work into tasks."""

from chalicelib.backends.tasks.models import Task


class Upgrade(Task, frozen=True, tag="upgrade"):
    # True if 0.1.0's functions were still running. They may have written to a new board without listing its partitions.
    overlapped: bool
    # The cursor: the name of the last board done.
    after: str | None = None
