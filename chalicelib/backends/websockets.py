"""Posting to WebSockets through API Gateway's management API."""

from __future__ import annotations

import time
from collections import Counter
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from enum import Enum, auto
from functools import cached_property, partial
from http import HTTPStatus
from typing import TYPE_CHECKING
from urllib.parse import quote

from chalicelib import telemetry

if TYPE_CHECKING:
    from chalicelib.backends.signed_http import SignedHttp


class PostResult(Enum):
    SENT = auto()
    GONE = auto()
    # It may have arrived, in whole or in part.
    FAILED = auto()


# A connection's id, and the frames for it.
Post = tuple[str, Sequence[bytes]]

_THREADS = 16
# A post that starts later could time out twice and outlast the function.
_DEADLINE_SECONDS = 10
_DELIVERIES: dict[int | None, PostResult] = {HTTPStatus.OK: PostResult.SENT, HTTPStatus.GONE: PostResult.GONE}


class Sockets:
    def __init__(self, management_url: str | None) -> None:
        self._url = management_url

    def post_all(self, posts: Sequence[Post]) -> list[PostResult]:
        """Posts in parallel, so that a slow socket delays only its own thread. A socket's frames go in order."""
        if not posts:
            return []
        with ThreadPoolExecutor(_THREADS) as pool:
            statuses = list(pool.map(partial(_post, self._http, time.monotonic() + _DEADLINE_SECONDS), posts))
        if failures := Counter(str(status) for status in statuses if status not in _DELIVERIES):
            telemetry.logger.warning("Some pushes failed", extra={"statuses": failures})
            telemetry.count("FailedPushes", failures.total())
        return [_DELIVERIES.get(status, PostResult.FAILED) for status in statuses]

    @cached_property
    def _http(self) -> SignedHttp:
        from chalicelib.backends.signed_http import SignedHttp  # Imported late, because it imports botocore.

        if self._url is None:
            raise RuntimeError("Pushes need RANKLINE_SOCKET_MANAGEMENT_URL")
        return SignedHttp(self._url, "execute-api", _THREADS)


def _post(http: SignedHttp, deadline: float, post: Post) -> int | None:
    connection_id, frames = post
    path = f"/@connections/{quote(connection_id, safe='')}"
    for frame in frames:
        status = http.post(path, frame) if time.monotonic() < deadline else None
        if status != HTTPStatus.OK:
            return status
    return HTTPStatus.OK
