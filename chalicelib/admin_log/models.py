"""An entry of the admin log."""

from collections.abc import Mapping
from dataclasses import dataclass


@dataclass(frozen=True)
class AdminAction:
    # Starts with the time, so ids sort in time order.
    action_id: str
    at: int
    key_id: str
    action: str
    targets: Mapping[str, str]
    body: str
    # "done", "failed" or the code of the refusal. It stays "started" if the function died.
    outcome: str
