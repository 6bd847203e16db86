"""The step that links a contest to its matches. Their logs then score it or, once it is final, refuse corrections."""

from contextlib import suppress
from dataclasses import dataclass

from msgspec.structs import replace

from chalicelib.backends.tasks.service import Tasks
from chalicelib.clock import Clock
from chalicelib.errors import RedisUnavailable
from chalicelib.fantasy.contests.models import Contest, State
from chalicelib.fantasy.contests.service import Contests
from chalicelib.fantasy.contests.tasks import CheckMatch
from chalicelib.fantasy.matches.changes import Change, LinkStage
from chalicelib.fantasy.matches.match_logs import MatchLogs
from chalicelib.fantasy.matches.state import MatchState
from chalicelib.fantasy.standings.service import SnapshotPublisher


@dataclass
class MatchLinker:
    contests: Contests
    logs: MatchLogs
    publisher: SnapshotPublisher
    tasks: Tasks
    clock: Clock

    def link(self, contest: Contest) -> Contest:
        link = contest.link(self.clock.now(), self.clock.wall())

        def follow(state: MatchState) -> list[Change]:
            return [] if state.knows(link) else [link]

        for match_id in contest.match_ids:
            with self.logs.appending(match_id, follow):
                pass
            self.tasks.run_later(CheckMatch(match_id))
        if contest.stage is LinkStage.LIVE:
            with suppress(RedisUnavailable):  # `CheckMatch` publishes it once Redis is back.
                self.publisher.publish(self.publisher.due([link]))

        def commit(current: Contest) -> Contest:
            if current.epoch != contest.epoch:
                return current
            if current.state is State.REOPENING:
                current = replace(current, settlement=None, reverted=current.settlement)
            state = State.LIVE if current.stage is LinkStage.LIVE else current.state
            return replace(current, state=state, linked_epoch=current.epoch)

        return self.contests.change(contest.contest_id, commit)

    def publish_state(self, contest: Contest) -> None:
        """Standings are shown with their contest's state, so a new state is pushed even at the same version."""
        self.publisher.announce_again(
            contest.contest_id, contest.settlement.snapshot if contest.settlement else None
        )
