"""Reads and extends matches' logs, keeping each fold warm so that only new entries are read.

A write claims the log's next position. Whoever loses that race reads what the winner wrote and decides
again, so any number of functions can work on one match and a position means the same state to all.
"""

import random
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from chalicelib.backends.logs import Logs
from chalicelib.errors import Unavailable
from chalicelib.fantasy.matches.changes import Change
from chalicelib.fantasy.matches.scorebook import Scorebook
from chalicelib.fantasy.matches.scorecards import Scorecard

WARM_MATCHES = 100

_ATTEMPTS = 40


class MatchLogs:
    def __init__(self, logs: Logs[list[Change]]) -> None:
        self._logs = logs
        self._books: dict[str, Scorebook] = {}
        self._lock = threading.RLock()

    @contextmanager
    def current(self, match_id: str) -> Iterator[Scorebook]:
        """The book, up to date. It is the caller's only within the block."""
        with self._lock:
            yield self._catch_up(match_id)

    @contextmanager
    def extended(
        self, match_id: str, decide: Callable[[Scorebook], list[Change]], *, hopeful: bool = False
    ) -> Iterator[Scorebook]:
        """The book after appending what `decide` returns, which may be nothing.

        `hopeful` saves a read by trying the warm book first. It suits a `decide` that never refuses.
        """
        with self._lock:
            yield self._extend(match_id, decide, hopeful)

    def scorecard(self, match_id: str) -> Scorecard:
        with self.current(match_id) as book:
            return book.scorecard()

    def entries(self, match_id: str) -> Iterator[list[Change]]:
        return self._logs.after(match_id, 0)

    def forget(self, match_id: str) -> None:
        """The next use folds the log from its start."""
        with self._lock:
            self._books.pop(match_id, None)

    def _extend(self, match_id: str, decide: Callable[[Scorebook], list[Change]], hopeful: bool) -> Scorebook:
        warm = self._books.get(match_id) if hopeful else None
        if warm and (entry := decide(warm)) and self._append(match_id, warm, entry):
            return warm
        for attempt in range(_ATTEMPTS):
            book = self._catch_up(match_id)
            entry = decide(book)
            if not entry or self._append(match_id, book, entry):
                return book
            time.sleep(random.uniform(0, min(0.1, 0.002 * 2**attempt)))
        raise Unavailable("Too many changes to this match at once; try again")

    def _append(self, match_id: str, book: Scorebook, entry: list[Change]) -> bool:
        appended = self._logs.append(match_id, book.position + 1, entry)
        if appended:
            book.enter(entry)
        return appended

    def _catch_up(self, match_id: str) -> Scorebook:
        book = self._books.pop(match_id, None) or Scorebook()
        for entry in self._logs.after(match_id, book.position):
            book.enter(entry)
        if len(self._books) >= WARM_MATCHES:
            del self._books[next(iter(self._books))]
        self._books[match_id] = book
        return book
