"""The tasks that lock, settle, check and rebuild contests."""

from chalicelib.backends.queues import Queue
from chalicelib.backends.tasks.models import Task


class AdvanceContest(Task, frozen=True, tag="fantasy.advance"):
    """Finishes a lock, a settlement or an erasure that was too large for a request, or was interrupted."""

    contest_id: str


class CheckMatch(Task, frozen=True, tag="fantasy.check"):
    """Republishes any standings that lag a match's log. Repeats every minute while the match is in play."""

    match_id: str


class RebuildContest(Task, frozen=True, tag="fantasy.rebuild"):
    """Rewrites a contest's data in Redis from DynamoDB."""

    queue = Queue.BULK
    contest_id: str
