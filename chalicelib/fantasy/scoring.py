"""The scoring function's work: events into the log, the log into points, the points into standings."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from chalicelib import telemetry
from chalicelib.errors import RedisUnavailable
from chalicelib.fantasy.matches.changes import Stage
from chalicelib.fantasy.messages import ScoreMatch
from chalicelib.fantasy.notices import Listener, ScoreCorrected

if TYPE_CHECKING:
    from chalicelib.fantasy.matches.feed import Feed
    from chalicelib.fantasy.matches.match_logs import MatchLogs
    from chalicelib.fantasy.matches.scores import MatchScores
    from chalicelib.fantasy.standings.publishing import Publisher
    from chalicelib.fantasy.watchlist import Watchlist


class Scoring:
    def __init__(
        self,
        feed: Feed,
        logs: MatchLogs,
        scores: MatchScores,
        publisher: Publisher,
        watchlist: Watchlist,
        tell: Listener,
    ) -> None:
        self._feed = feed
        self._logs = logs
        self._scores = scores
        self._publisher = publisher
        self._watchlist = watchlist
        self._tell = tell

    def score(self, messages: Sequence[ScoreMatch]) -> None:
        """A burst of messages for one match makes one snapshot."""
        by_match: dict[str, list[ScoreMatch]] = {}
        for message in messages:
            by_match.setdefault(message.match_id, []).append(message)
        for match_id, its_messages in by_match.items():
            self._score_match(match_id, its_messages)

    def _score_match(self, match_id: str, messages: list[ScoreMatch]) -> None:
        telemetry.note(match_id=match_id)
        batches = [message.batch for message in messages if message.batch]
        card, followers = self._feed.store(match_id, batches)
        self._scores.share(card)
        live = [follower for follower in followers if follower.stage is Stage.LIVE]
        try:
            self._publisher.publish(self._publisher.due(live, card), card)
        except RedisUnavailable:
            # The events are safe. Failing would only send them to the dead letters during a long outage.
            telemetry.logger.warning("Standings wait for Redis; the schedule will publish them")
        self._watchlist.match_is_active(match_id)
        self._feed.acknowledge(match_id, batches)
        for message in messages:
            if message.correction_id is not None:
                with self._logs.current(match_id) as book:
                    corrected = book.corrections[message.correction_id]
                self._tell(ScoreCorrected(match_id, corrected))
