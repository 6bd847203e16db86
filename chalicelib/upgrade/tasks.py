"""The task that turns an earlier release's waiting work into tasks."""

from chalicelib.backends.tasks.models import Task


class Upgrade(Task, frozen=True, tag="upgrade"):
    # Whether the earlier release was seen at work, and so may have written to boards that this one created.
    overlapped: bool
    # The cursor: the name of the last board done.
    after: str | None = None
