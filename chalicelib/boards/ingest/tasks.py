"""The tasks that take up scores which had to wait, for a rebuild or for room in Redis."""

from chalicelib.backends.queues import Queue
from chalicelib.backends.tasks.models import Task


class RequeueScores(Task, frozen=True, tag="requeue-scores"):
    board: str
    uid: str


class ApplyWaitingScores(Task, frozen=True, tag="apply-waiting-scores"):
    queue = Queue.BULK
    board: str
    uid: str
