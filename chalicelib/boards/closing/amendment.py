"""The report of a change to a closed ranking."""

from decimal import Decimal

import msgspec

from chalicelib.boards.rankings import Ranking


class Amendment(msgspec.Struct, frozen=True, kw_only=True):
    """The latest change to one player's entry in one archive."""

    ranking: Ranking
    amended_at: int
    # Whether the archive's winners now differ from those who were paid. `None` if it is too shallow to tell.
    winners_differ: bool | None
    was_ranked: bool
    # All three are `None` for an erased player.
    player_id: str | None = None
    previous_score: Decimal | None = None
    score: Decimal | None = None

    def anonymous(self) -> "Amendment":
        return msgspec.structs.replace(self, player_id=None, previous_score=None, score=None)
