"""What the schedule looks after: matches in play, and contests with unfinished work."""

from chalicelib.backends.item_sets import ItemSets
from chalicelib.backends.queues import Message
from chalicelib.clock import HOUR, MINUTE, Clock
from chalicelib.fantasy.contests.tasks import AdvanceContest, CheckMatch

_MATCHES = "matches"
_CONTESTS = "contests"
_RENEW_AFTER = 10 * MINUTE
_IDLE_AFTER = HOUR
# The longest that a function runs. Work that is older has been abandoned.
_STALLED_AFTER = 15 * MINUTE
_REMEMBERED = 10_000


class Watchlist:
    def __init__(self, marks: ItemSets, clock: Clock) -> None:
        self._marks = marks
        self._clock = clock
        self._renewed: dict[str, int] = {}

    def match_is_active(self, match_id: str) -> None:
        if self._clock.wall() - self._renewed.get(match_id, 0) > _RENEW_AFTER:
            if len(self._renewed) >= _REMEMBERED:
                self._renewed.clear()
            self._renewed[match_id] = self._marks.put(_MATCHES, match_id).at

    def drop_match_if_idle(self, match_id: str) -> None:
        self._marks.remove_unless_renewed(_MATCHES, match_id, self._clock.wall() - _IDLE_AFTER)

    def contest_has_work(self, contest_id: str) -> int:
        """Returns a stamp for `contest_is_done`."""
        return self._marks.put(_CONTESTS, contest_id).at

    def contest_is_done(self, contest_id: str, stamp: int) -> None:
        self._marks.remove_unless_renewed(_CONTESTS, contest_id, stamp)

    def tasks_due(self) -> list[Message]:
        stalled = self._clock.wall() - _STALLED_AFTER
        return [
            *(CheckMatch(mark.name) for mark in self._marks.all(_MATCHES)),
            *(AdvanceContest(mark.name) for mark in self._marks.all(_CONTESTS) if mark.at < stalled),
        ]
