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
from chalicelib.fantasy.matches.changes import Change, Stage
from chalicelib.fantasy.matches.match_logs import MatchLogs
from chalicelib.fantasy.matches.scorebook import Scorebook
from chalicelib.fantasy.standings.service import Publisher


@dataclass
class MatchLinker:
    contests: Contests
    logs: MatchLogs
    publisher: Publisher
    tasks: Tasks
    clock: Clock

    def link(self, contest: Contest) -> Contest:
        follower = contest.follower(self.clock.now(), self.clock.wall())

        def follow(book: Scorebook) -> list[Change]:
            return [] if book.knows(follower) else [follower]

        for match_id in contest.match_ids:
            with self.logs.extended(match_id, follow):
                pass
            self.tasks.run_later(CheckMatch(match_id))
        if contest.stage is Stage.LIVE:
            with suppress(RedisUnavailable):  # `CheckMatch` publishes it once Redis is back.
                self.publisher.publish(self.publisher.due([follower]))

        def commit(current: Contest) -> Contest:
            if current.epoch != contest.epoch:
                return current
            if current.state is State.REOPENING:
                current = replace(current, settlement=None, undone=current.settlement)
            state = State.LIVE if current.stage is Stage.LIVE else current.state
            return replace(current, state=state, announced=current.epoch)

        return self.contests.change(contest.contest_id, commit)

    def publish_state(self, contest: Contest) -> None:
        """Standings are shown with their contest's state, so a new state is pushed even at the same version."""
        self.publisher.announce_again(
            contest.contest_id, contest.settlement.snapshot if contest.settlement else None
        )
