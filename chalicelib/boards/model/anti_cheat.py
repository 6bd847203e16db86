"""A board's anti-cheat settings. `ingest/anti_cheat.py` applies them."""

from decimal import Decimal
from typing import Annotated, Self

import msgspec
from msgspec import Meta

from chalicelib.amounts import scale, unscale
from chalicelib.errors import InvalidInput

MAX_TICKET_SECONDS = 24 * 3600


class _Rules(msgspec.Struct, frozen=True, rename="camel", forbid_unknown_fields=True):
    pass


class TicketRule(_Rules, frozen=True):
    """Every score needs a play ticket that is from `min_seconds` to `max_seconds` old."""

    min_seconds: Annotated[int, Meta(ge=0, le=MAX_TICKET_SECONDS)] = 0
    max_seconds: Annotated[int, Meta(ge=1, le=MAX_TICKET_SECONDS)] = 3600


class OutlierRule(_Rules, frozen=True):
    """Holds a score beyond q99 + `tolerance` × (q99 − q90), where q99 and q90 are percentiles of the board."""

    tolerance: Annotated[int, Meta(ge=1, le=1000)] = 6
    min_players: Annotated[int, Meta(ge=100, le=10**9)] = 200


class AntiCheat(_Rules, frozen=True, omit_defaults=True):
    min_score: Decimal | None = None
    max_score: Decimal | None = None
    max_jump: Decimal | None = None
    max_per_hour: Annotated[int, Meta(ge=1, le=100_000)] | None = None
    tickets: TicketRule | None = None
    outliers: OutlierRule | None = None

    def checked(self, decimals: int) -> Self:
        def exact(limit: Decimal | None, name: str) -> Decimal | None:
            if limit is None:
                return None
            return Decimal(unscale(scale(limit, decimals, f"antiCheat.{name}"), decimals))

        low, high = exact(self.min_score, "minScore"), exact(self.max_score, "maxScore")
        jump = exact(self.max_jump, "maxJump")
        if low is not None and high is not None and low > high:
            raise InvalidInput("antiCheat.minScore is above maxScore", field="antiCheat.minScore")
        if jump is not None and jump <= 0:
            raise InvalidInput("antiCheat.maxJump must be above 0", field="antiCheat.maxJump")
        if self.tickets and self.tickets.min_seconds >= self.tickets.max_seconds:
            field = "antiCheat.tickets.minSeconds"
            raise InvalidInput(f"{field} must be below maxSeconds", field=field)
        return msgspec.structs.replace(self, min_score=low, max_score=high, max_jump=jump)
