"""Keeps finished pages for up to a second, and tells HTTP caches how much of that second is left."""

from collections.abc import Callable, Hashable
from typing import TypeVar

from chalicelib.api import wire
from chalicelib.api.routing import Call, Reply
from chalicelib.auth.models import PUBLIC

T = TypeVar("T")

_LARGEST_PAGE = 256 * 1024


def cached_page(call: Call, board_name: str, query: Hashable, read: Callable[[], T]) -> Reply[T]:
    """Pages are kept apart by kind of caller, so that one never gets what only another may see."""
    pages = call.services.page_cache
    if not pages.ttl:
        return Reply(read())
    board, anonymous = call.services.boards.catalog.in_memory(board_name), call.caller == PUBLIC
    key = (board.uid, board.revision, query, anonymous, call.caller.has_key)
    headers = {"Cache-Control": f"{'public' if anonymous else 'private'}, max-age={int(pages.ttl)}"}
    with pages.timer:  # The page's second counts from before it is read.
        page = pages.get(key)
        if page is not None:
            # Age counts whole seconds. Rounding up keeps all caches together within the one second.
            return Reply(page, headers={**headers, "Age": "1"})
        page = wire.encode(read()).decode()
        if len(page) <= _LARGEST_PAGE:
            pages[key] = page
    return Reply(page, headers=headers)
