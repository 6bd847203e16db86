"""The tasks that carry moderation through to the rankings."""

from chalicelib.backends.tasks.models import Task


class RecomputePlayer(Task, frozen=True, tag="recompute-player"):
    board: str
    uid: str
    player_id: str


class EnforceSanctions(Task, frozen=True, tag="enforce-sanctions"):
    """Carries a ban, its lifting or an erasure to every board and feature."""

    player_id: str
    # The cursor: the last board done among those that the ledger names, and then among all the others.
    after: str = ""
    after_other: str | None = None
