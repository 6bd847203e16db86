"""Cutting a page from a list that is read lazily."""

from collections.abc import Iterable
from itertools import islice
from typing import TypeVar

T = TypeVar("T")


def page_of(found: Iterable[tuple[str, T]], limit: int) -> tuple[list[T], str | None]:
    """Each item comes with the cursor that follows it. Returns the page, and its cursor if more is to come."""
    pairs = list(islice(found, limit + 1))
    return [item for _, item in pairs[:limit]], pairs[limit - 1][0] if len(pairs) > limit else None
