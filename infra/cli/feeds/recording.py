"""What a file says happened in a match, in the API's own words."""

from dataclasses import dataclass, field
from typing import Any

Json = dict[str, Any]


@dataclass
class Recording:
    """Event ids come from places in the file, so playing it twice counts once."""

    rule_set: str | None  # The built-in set that suits the file, if one does.
    players: list[Json] = field(default_factory=list)
    events: list[Json] = field(default_factory=list)
    # For each event, where a user would look for it.
    places: list[str] = field(default_factory=list)
    faults: list[str] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)
