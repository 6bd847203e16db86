"""The task that holds scores back while their board is rebuilt."""

from chalicelib.backends.tasks.models import Task
from chalicelib.boards.ingest.models import ScoreBatch


class RequeueScores(Task, frozen=True, tag="requeue-scores"):
    """Puts back on the queue scores whose anti-cheat checks need a ranking that was being rebuilt."""

    batch: ScoreBatch
