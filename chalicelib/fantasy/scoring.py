"""The scoring function's work: events into the log, the log into points, the points into standings."""

from collections.abc import Sequence
from dataclasses import dataclass

from cachetools import TTLCache

from chalicelib import telemetry
from chalicelib.backends.tasks.service import Tasks
from chalicelib.clock import Clock
from chalicelib.errors import RedisUnavailable
from chalicelib.fantasy.contests.tasks import CheckMatch
from chalicelib.fantasy.matches.changes import LinkStage, ScoreMatch
from chalicelib.fantasy.matches.feed import Feed
from chalicelib.fantasy.matches.match_logs import MatchLogs
from chalicelib.fantasy.matches.scores import MatchScores
from chalicelib.fantasy.standings.notifications import FantasyListener, ScoreCorrected
from chalicelib.fantasy.standings.service import SnapshotPublisher

# `CheckMatch` goes on for an hour after the last event, so asking for it this often is enough.
_RENEW_CHECK_SECONDS = 600


@dataclass
class MatchScorer:
    feed: Feed
    logs: MatchLogs
    scores: MatchScores
    publisher: SnapshotPublisher
    tasks: Tasks
    clock: Clock
    listener: FantasyListener

    def __post_init__(self) -> None:
        self._checked: TTLCache[str, bool] = self.clock.cache(_RENEW_CHECK_SECONDS, size=10_000)

    def score(self, messages: Sequence[ScoreMatch]) -> None:
        """The messages are all of one match, and together make one snapshot."""
        match_id = messages[0].match_id
        telemetry.note(match_id=match_id)
        batches = [message.batch for message in messages if message.batch]
        card, links = self.feed.store(match_id, batches)
        self.scores.share(card)
        live = [link for link in links if link.stage is LinkStage.LIVE]
        try:
            self.publisher.publish(self.publisher.due(live, card), card)
        except RedisUnavailable:
            # The events are safe. Failing would only send them to the dead letters during a long outage.
            telemetry.logger.warning("Standings wait for Redis; the schedule will publish them")
        if match_id not in self._checked:
            self.tasks.run_later(CheckMatch(match_id))
            self._checked[match_id] = True
        self.feed.acknowledge(match_id, batches)
        for message in messages:
            if message.correction_id is not None:
                with self.logs.current(match_id) as state:
                    corrected = state.corrections[message.correction_id]
                self.listener(ScoreCorrected(match_id, corrected))
