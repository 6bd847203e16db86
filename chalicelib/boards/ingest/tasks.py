"""The task that queues a board's deferred scores again, once the board has been rebuilt."""

from chalicelib.backends.tasks.models import Task


class RequeueScores(Task, frozen=True, tag="requeue-scores"):
    board: str
    uid: str
