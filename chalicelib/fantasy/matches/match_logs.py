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
from chalicelib.fantasy.matches.scorecards import Scorecard
from chalicelib.fantasy.matches.state import MatchState

WARM_MATCHES = 100

_ATTEMPTS = 40


class MatchLogs:
    def __init__(self, logs: Logs[list[Change]]) -> None:
        self._logs = logs
        self._states: dict[str, MatchState] = {}
        self._lock = threading.RLock()

    @contextmanager
    def current(self, match_id: str) -> Iterator[MatchState]:
        """The state, up to date. It is the caller's only within the block."""
        with self._lock:
            yield self._catch_up(match_id)

    @contextmanager
    def appending(
        self, match_id: str, decide: Callable[[MatchState], list[Change]], *, optimistic: bool = False
    ) -> Iterator[MatchState]:
        """The state after appending what `decide` returns, which may be nothing.

        `optimistic` saves a read by trying the warm state first. It suits a `decide` that never refuses.
        """
        with self._lock:
            yield self._extend(match_id, decide, optimistic)

    def scorecard(self, match_id: str) -> Scorecard:
        with self.current(match_id) as state:
            return state.scorecard()

    def entries(self, match_id: str) -> Iterator[list[Change]]:
        return self._logs.after(match_id, 0)

    def forget(self, match_id: str) -> None:
        """The next use folds the log from its start."""
        with self._lock:
            self._states.pop(match_id, None)

    def _extend(
        self, match_id: str, decide: Callable[[MatchState], list[Change]], optimistic: bool
    ) -> MatchState:
        warm = self._states.get(match_id) if optimistic else None
        if warm and (entry := decide(warm)) and self._append(match_id, warm, entry):
            return warm
        for attempt in range(_ATTEMPTS):
            state = self._catch_up(match_id)
            entry = decide(state)
            if not entry or self._append(match_id, state, entry):
                return state
            time.sleep(random.uniform(0, min(0.1, 0.002 * 2**attempt)))
        raise Unavailable("Too many changes to this match at once; try again")

    def _append(self, match_id: str, state: MatchState, entry: list[Change]) -> bool:
        appended = self._logs.append(match_id, state.position + 1, entry)
        if appended:
            state.enter(entry)
        return appended

    def _catch_up(self, match_id: str) -> MatchState:
        state = self._states.pop(match_id, None) or MatchState()
        for entry in self._logs.after(match_id, state.position):
            state.enter(entry)
        if len(self._states) >= WARM_MATCHES:
            del self._states[next(iter(self._states))]
        self._states[match_id] = state
        return state
