"""An entry of the admin log."""

from collections.abc import Mapping
from dataclasses import dataclass


@dataclass(frozen=True)
class AdminAction:
    # Sorts by time.
    action_id: str
    at: int
    key_id: str
    action: str
    targets: Mapping[str, str]
    body: str
    # "done", or the code of the refusal. It stays "started" if the function died.
    outcome: str = "started"
