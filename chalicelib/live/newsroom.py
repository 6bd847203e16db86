"""The one place that tells a ranking's subscriptions from a contest's."""

from collections.abc import Callable, Sequence
from functools import cache

from chalicelib.access.callers import Caller
from chalicelib.boards.reading import Reading
from chalicelib.clock import Clock
from chalicelib.fantasy.standings.standings import Standings
from chalicelib.live.contest_news import ContestNews
from chalicelib.live.memory import Memory, News
from chalicelib.live.ranking_news import FriendsOf, RankingNews
from chalicelib.live.subscriptions import RankingSubject, Subject, Subscription
from chalicelib.live.ticker import Ticker
from chalicelib.live.viewers import Viewers


class Newsroom:
    def __init__(
        self,
        viewers: Viewers,
        reading: Reading,
        friends_of: FriendsOf,
        standings: Standings,
        ticker: Ticker,
        clock: Clock,
    ) -> None:
        self._viewers = viewers
        self._reading = reading
        self._friends_of = friends_of
        self._standings = standings
        self._ticker = ticker
        self._clock = clock

    def require_readable(self, caller: Caller, subject: Subject) -> None:
        if isinstance(subject, RankingSubject):
            self._reading.top(caller, subject.selection, 1)
        elif subject.team_id is None:
            self._standings.page(subject.contest_id, 1)
        else:
            self._standings.team(caller, subject.contest_id, subject.team_id)

    def for_round(
        self, subscriptions: Sequence[Subscription], memory: Memory, version: int
    ) -> Callable[[Subscription], News]:
        """The function raises whatever the same read over HTTP would be refused with."""
        rankings = RankingNews(self._reading, self._friends_of, subscriptions, memory, version)
        contests = ContestNews(self._standings, self._ticker, memory, version, self._clock.now())
        require_valid = cache(self._viewers.require_valid)

        def news_of(subscription: Subscription) -> News:
            require_valid(subscription.viewer)
            subject = subscription.interest.subject
            if isinstance(subject, RankingSubject):
                return rankings.of(subscription, subject)
            return contests.of(subscription, subject)

        return news_of
