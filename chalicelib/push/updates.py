"""The one place that tells a ranking's subscriptions from a contest's."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache

from chalicelib.auth.models import Caller
from chalicelib.boards.index.service import RankingReader
from chalicelib.clock import Clock
from chalicelib.fantasy.contests.leaderboard import StandingsReader
from chalicelib.push.contest_updates import ContestNews
from chalicelib.push.models import RankingSubject, Subject, Subscription
from chalicelib.push.ranking_updates import FriendsOf, RankingNews
from chalicelib.push.sent import Memory, News
from chalicelib.push.ticker import Ticker
from chalicelib.push.viewers import Viewers


@dataclass
class UpdateBuilder:
    viewers: Viewers
    reading: RankingReader
    friends_of: FriendsOf
    standings: StandingsReader
    ticker: Ticker
    clock: Clock

    def require_readable(self, caller: Caller, subject: Subject) -> None:
        if isinstance(subject, RankingSubject):
            self.reading.top(caller, subject.selection, 1)
        elif subject.team_id is None:
            self.standings.page(subject.contest_id, 1)
        else:
            self.standings.team(caller, subject.contest_id, subject.team_id)

    def for_round(
        self, subscriptions: Sequence[Subscription], memory: Memory, version: int
    ) -> Callable[[Subscription], News]:
        """The function raises whatever the same read over HTTP would be refused with."""
        rankings = RankingNews(self.reading, self.friends_of, subscriptions, memory, version)
        contests = ContestNews(self.standings, self.ticker, memory, version, self.clock.now())
        require_valid = cache(self.viewers.require_valid)

        def news_of(subscription: Subscription) -> News:
            require_valid(subscription.viewer)
            subject = subscription.interest.subject
            if isinstance(subject, RankingSubject):
                return rankings.of(subscription, subject)
            return contests.of(subscription, subject)

        return news_of
