"""Each match's log in DynamoDB, and a copy of its latest scorecard in Redis."""

import random
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import msgspec
from cachetools import LRUCache

from chalicelib.backends.logs import Logs
from chalicelib.backends.records import KEEP_NEWER
from chalicelib.backends.redis import KEY_PREFIX, RedisClient
from chalicelib.errors import Unavailable
from chalicelib.fantasy.matches.changes import Change
from chalicelib.fantasy.matches.scorecards import Scorecard
from chalicelib.fantasy.matches.state import MatchState

# Longer than the interval of `CheckMatch`, which renews the copy while the match is in play.
COPY_SECONDS = 180
SCORECARD_KEYS = f"{KEY_PREFIX}scorecard:"

_CACHED_MATCHES = 100
_ATTEMPTS = 40
_decoder = msgspec.json.Decoder(Scorecard)


class MatchLogs:
    """Reads and appends to logs. Each match's state is cached, so only new entries are read.

    An append claims the log's next position. The loser of a race reads the winner's entry and decides again, so
    any number of functions can work on one match, and a position means the same state to all of them.
    """

    def __init__(self, logs: Logs[list[Change]]) -> None:
        self._logs = logs
        self._states: LRUCache[str, MatchState] = LRUCache(_CACHED_MATCHES)
        self._lock = threading.RLock()

    @contextmanager
    def current(self, match_id: str) -> Iterator[MatchState]:
        """The latest state. It is shared between threads, so use it only inside the block."""
        with self._lock:
            yield self._catch_up(match_id)

    @contextmanager
    def appending(
        self, match_id: str, decide: Callable[[MatchState], list[Change]], *, optimistic: bool = False
    ) -> Iterator[MatchState]:
        """Appends the changes that `decide` returns, if any, and yields the resulting state.

        `optimistic` saves a read by trying the cached state first. Use it only if `decide` never raises.
        """
        with self._lock:
            yield self._append_with_retries(match_id, decide, optimistic)

    def scorecard(self, match_id: str) -> Scorecard:
        with self.current(match_id) as state:
            return state.scorecard()

    def entries(self, match_id: str) -> Iterator[list[Change]]:
        return self._logs.after(match_id, 0)

    def evict(self, match_id: str) -> None:
        """Drops the cached state, so that the next read replays the whole log."""
        with self._lock:
            self._states.pop(match_id, None)

    def _append_with_retries(
        self, match_id: str, decide: Callable[[MatchState], list[Change]], optimistic: bool
    ) -> MatchState:
        cached = self._states.get(match_id) if optimistic else None
        if cached and (entry := decide(cached)) and self._try_append(match_id, cached, entry):
            return cached
        for attempt in range(_ATTEMPTS):
            state = self._catch_up(match_id)
            entry = decide(state)
            if not entry or self._try_append(match_id, state, entry):
                return state
            time.sleep(random.uniform(0, min(0.1, 0.002 * 2**attempt)))
        raise Unavailable("Too many changes to this match at once; try again")

    def _try_append(self, match_id: str, state: MatchState, entry: list[Change]) -> bool:
        appended = self._logs.append(match_id, state.position + 1, entry)
        if appended:
            state.apply_entry(entry)
        return appended

    def _catch_up(self, match_id: str) -> MatchState:
        # Popped, so that a failure part-way through an entry leaves nothing cached.
        state = self._states.pop(match_id, None) or MatchState()
        for entry in self._logs.after(match_id, state.position):
            state.apply_entry(entry)
        self._states[match_id] = state
        return state


@dataclass
class ScorecardCopies:
    redis: RedisClient

    def get(self, match_id: str) -> Scorecard | None:
        copy = self.redis.call("GET", _key(match_id))
        return None if copy is None else _decoder.decode(copy.partition(b":")[2])

    def put(self, card: Scorecard) -> None:
        """Does nothing if Redis holds a later version. A full Redis takes it too, or points would lag."""
        copy = b"%d:%b" % (card.version, msgspec.json.encode(card))
        self.redis.run(KEEP_NEWER.even_if_full, [_key(card.match.match_id)], [copy, COPY_SECONDS])


def _key(match_id: str) -> str:
    return SCORECARD_KEYS + match_id
