"""The tasks that lock, settle, check and rebuild contests."""

from chalicelib.backends.queues import Message


class AdvanceContest(Message, frozen=True, tag="fantasy.advance"):
    """Finish a lock, a settlement or an erasure that was too large for a request."""

    contest_id: str


class CheckMatch(Message, frozen=True, tag="fantasy.check"):
    """Compare Redis with a match's log, and publish whatever is missing or behind."""

    match_id: str


class RebuildContest(Message, frozen=True, tag="fantasy.rebuild"):
    """Publish a contest afresh from DynamoDB, whatever Redis holds."""

    contest_id: str
