"""The query that pages through a list."""

from collections.abc import Sequence
from typing import Annotated, TypeVar

from msgspec import Meta

from chalicelib.api import wire

T = TypeVar("T")

Limit = Annotated[int, Meta(ge=1, le=wire.MAX_BATCH)]


class PageQuery(wire.Query, frozen=True, kw_only=True):
    limit: Limit = 100
    offset: Annotated[int, Meta(ge=0, le=2**62)] = 0

    def of(self, values: Sequence[T]) -> Sequence[T]:
        return values[self.offset : self.offset + self.limit]
