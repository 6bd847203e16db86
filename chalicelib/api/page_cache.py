"""Keeps finished pages for up to a second, and tells HTTP caches how much of that second is left."""

from collections.abc import Callable, Hashable
from typing import TypeVar

from chalicelib.api import wire
from chalicelib.api.routing import Reply
from chalicelib.auth.models import PUBLIC, Caller
from chalicelib.expiring import ExpiringCache
from chalicelib.wiring.boards import Boards
from chalicelib.wiring.services import Services

T = TypeVar("T")

_MOST_PAGES = 256
_LARGEST_PAGE = 256 * 1024


class PageCache:
    def __init__(self, services: Services) -> None:
        self._seconds = services.settings.top_cache_seconds
        self._clock = services.clock
        self._catalog = services.area(Boards).catalog
        self._pages: ExpiringCache[Hashable, str] = ExpiringCache(services.clock, self._seconds, _MOST_PAGES)

    def reply(self, caller: Caller, board_name: str, query: Hashable, read: Callable[[], T]) -> Reply[T]:
        """Pages are kept apart by kind of caller, so that one never gets what only another may see."""
        if not self._seconds:
            return Reply(read())
        board, anonymous = self._catalog.recent(board_name), caller == PUBLIC
        key = (board.uid, board.revision, query, anonymous, caller.has_key)
        headers = {"Cache-Control": f"{'public' if anonymous else 'private'}, max-age={int(self._seconds)}"}
        page = self._pages.get(key)
        if page is not None:
            # Age counts whole seconds. Rounding up keeps all caches together within the one second.
            return Reply(page, headers={**headers, "Age": "1"})
        read_at = self._clock.cache_seconds()
        page = wire.encode(read()).decode()
        if len(page) <= _LARGEST_PAGE:
            self._pages.put(key, page, read_at)
        return Reply(page, headers=headers)
