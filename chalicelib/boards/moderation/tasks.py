"""The tasks that apply an admin's decision to the rankings."""

from chalicelib.backends.tasks.models import Task


class RecomputePlayer(Task, frozen=True, tag="recompute-player"):
    board: str
    uid: str
    player_id: str


class EnforceSanctions(Task, frozen=True, tag="enforce-sanctions"):
    """Applies a ban, an unban or an erasure to every board and feature."""

    player_id: str
    # The cursor: the last board done.
    after_other: str | None = None
