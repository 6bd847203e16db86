"""What fantasy scoring puts on the queues."""

from chalicelib.fantasy.matches.changes import Fed
from chalicelib.messages import Message


class ScoreMatch(Message, frozen=True, tag="fantasy.score"):
    """On the feed queue: store the batch, if there is one, then bring the match's standings up to date."""

    match_id: str
    batch: Fed | None = None
    correction_id: str | None = None


class AdvanceContest(Message, frozen=True, tag="fantasy.advance"):
    """Finish a lock, a settlement or an erasure that was too large for a request."""

    contest_id: str


class CheckMatch(Message, frozen=True, tag="fantasy.check"):
    """Compare Redis with a match's log, and publish whatever is missing or behind."""

    match_id: str


class RebuildContest(Message, frozen=True, tag="fantasy.rebuild"):
    """Publish a contest afresh from DynamoDB, whatever Redis holds."""

    contest_id: str
