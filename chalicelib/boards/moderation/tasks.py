"""The tasks that carry moderation through to the rankings."""

from chalicelib.backends.queues import Message


class RecomputePlayer(Message, frozen=True, tag="recompute-player"):
    board: str
    uid: str
    player_id: str


class EnforceSanctions(Message, frozen=True, tag="enforce-sanctions"):
    player_id: str
