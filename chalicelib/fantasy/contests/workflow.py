"""Does whatever a contest's record says is left, one step at a time.

Each step works outside the record and then commits by compare-and-set, so it may be interrupted or run
twice. A request runs the steps itself while they are quick, and otherwise hands them to the task queue.
"""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

from msgspec.structs import replace

from chalicelib.backends.queues import Queue, Queues
from chalicelib.clock import SECOND, Clock
from chalicelib.errors import RedisUnavailable, Unavailable
from chalicelib.fantasy.contests.entries import LONGEST_REQUEST, Entries
from chalicelib.fantasy.contests.locking import Locking
from chalicelib.fantasy.contests.models import Contest, State
from chalicelib.fantasy.contests.service import Contests
from chalicelib.fantasy.contests.settling import Settling
from chalicelib.fantasy.contests.tasks import AdvanceContest
from chalicelib.fantasy.matches.changes import Change, Stage
from chalicelib.fantasy.matches.match_logs import MatchLogs
from chalicelib.fantasy.matches.scorebook import Scorebook
from chalicelib.fantasy.standings.service import Publisher
from chalicelib.fantasy.teams.store.teams import TeamStore
from chalicelib.fantasy.watchlist import Watchlist

TEAMS_IN_A_REQUEST = 10_000
_WAIT_IN_A_REQUEST = 3

Step = Callable[[Contest], Contest]


@dataclass
class Workflow:
    contests: Contests
    entries: Entries
    teams: TeamStore
    locking: Locking
    settling: Settling
    logs: MatchLogs
    publisher: Publisher
    watchlist: Watchlist
    queues: Queues
    clock: Clock

    def start(self, contest_id: str, edit: Step) -> Contest:
        """Changes the record, and sees to the work that follows."""
        edit(self.contests.get_durable(contest_id))  # A refusal leaves nothing for the schedule.
        stamp = self.watchlist.contest_has_work(contest_id)
        contest = self.contests.change(contest_id, edit)
        while step := self._next_step(contest):
            if not self._is_quick(step, contest):
                self.queues.send(Queue.TASKS, [AdvanceContest(contest_id)])
                return contest
            contest = step(contest)
        self._finish(contest, stamp)
        return contest

    def advance(self, contest_id: str) -> None:
        stamp = self.watchlist.contest_has_work(contest_id)
        contest = self.contests.get_durable(contest_id)
        while step := self._next_step(contest):
            if contest.sheet is None and not self.entries.wait_for_writers(
                contest_id, 2 * LONGEST_REQUEST / SECOND
            ):
                raise Unavailable("Teams are still being entered")
            contest = step(contest)
        self._finish(contest, stamp)

    def _finish(self, contest: Contest, stamp: int) -> None:
        self.publisher.tell_of_state(contest)
        self.watchlist.contest_is_done(contest.contest_id, stamp)

    def _next_step(self, contest: Contest) -> Step | None:
        if contest.rules is None:  # Never locked.
            return None
        if contest.sheet is None:
            return self.locking.pack
        if contest.erased_users:
            return self.locking.redact
        if contest.announced < contest.epoch:
            return self._announce
        if contest.old_sheets:
            return self.locking.delete_old_sheets
        if contest.stage is Stage.LIVE:
            return None
        if contest.settlement is None:
            return self.settling.freeze
        return None if contest.settlement.delivered else self.settling.deliver

    def _is_quick(self, step: Step, contest: Contest) -> bool:
        if contest.sheet is not None:
            only_seals = step == self._announce and contest.stage is not Stage.LIVE
            return only_seals or contest.sheet.teams <= TEAMS_IN_A_REQUEST
        if not self.entries.wait_for_writers(contest.contest_id, _WAIT_IN_A_REQUEST):
            return False
        return not self.teams.seem_more_than(contest.contest_id, TEAMS_IN_A_REQUEST)

    def _announce(self, contest: Contest) -> Contest:
        """Tells the matches' logs, which is what makes them score the contest or refuse corrections."""
        follower = contest.follower(self.clock.now(), self.clock.wall())

        def follow(book: Scorebook) -> list[Change]:
            return [] if book.knows(follower) else [follower]

        for match_id in contest.match_ids:
            with self.logs.extended(match_id, follow):
                pass
            self.watchlist.match_is_active(match_id)
        if contest.stage is Stage.LIVE:
            with suppress(RedisUnavailable):  # The schedule publishes it once Redis is back.
                self.publisher.publish(self.publisher.due([follower]))

        def commit(current: Contest) -> Contest:
            if current.epoch != contest.epoch:
                return current
            if current.state is State.REOPENING:
                current = replace(current, settlement=None, undone=current.settlement)
            state = State.LIVE if current.stage is Stage.LIVE else current.state
            return replace(current, state=state, announced=current.epoch)

        return self.contests.change(contest.contest_id, commit)
