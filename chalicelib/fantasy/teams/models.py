"""A team and its lineup, as entered."""

import msgspec


class Lineup(msgspec.Struct, frozen=True, array_like=True, gc=False):
    starters: tuple[str, ...]
    bench: tuple[str, ...] = ()
    captain: str | None = None
    vice: str | None = None
    chip: str | None = None


class Team(msgspec.Struct, frozen=True, gc=False):
    team_id: str
    user_id: str
    lineup: Lineup
    entered: int = 0  # Orders tied teams. Editing the team doesn't change it.
