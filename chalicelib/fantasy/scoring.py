"""The scoring function's work: events into the log, the log into points, the points into standings."""

from collections.abc import Sequence
from dataclasses import dataclass

from chalicelib import telemetry
from chalicelib.errors import RedisUnavailable
from chalicelib.fantasy.matches.changes import ScoreMatch, Stage
from chalicelib.fantasy.matches.feed import Feed
from chalicelib.fantasy.matches.match_logs import MatchLogs
from chalicelib.fantasy.matches.scores import MatchScores
from chalicelib.fantasy.standings.notices import FantasyListener, ScoreCorrected
from chalicelib.fantasy.standings.service import Publisher
from chalicelib.fantasy.watchlist import Watchlist


@dataclass
class Scoring:
    feed: Feed
    logs: MatchLogs
    scores: MatchScores
    publisher: Publisher
    watchlist: Watchlist
    tell: FantasyListener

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
        card, followers = self.feed.store(match_id, batches)
        self.scores.share(card)
        live = [follower for follower in followers if follower.stage is Stage.LIVE]
        try:
            self.publisher.publish(self.publisher.due(live, card), card)
        except RedisUnavailable:
            # The events are safe. Failing would only send them to the dead letters during a long outage.
            telemetry.logger.warning("Standings wait for Redis; the schedule will publish them")
        self.watchlist.match_is_active(match_id)
        self.feed.acknowledge(match_id, batches)
        for message in messages:
            if message.correction_id is not None:
                with self.logs.current(match_id) as book:
                    corrected = book.corrections[message.correction_id]
                self.tell(ScoreCorrected(match_id, corrected))
