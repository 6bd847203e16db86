"""Does whatever a contest's record says is left, one step at a time.

Each step works outside the record and then commits by compare-and-set, so it may be interrupted or run
twice. A request runs the steps itself while they are quick, and leaves the rest to a task.
"""

from collections.abc import Callable
from dataclasses import dataclass

from chalicelib.backends.tasks.models import AFTER_REQUEST, Steps
from chalicelib.backends.tasks.service import Tasks
from chalicelib.clock import SECOND
from chalicelib.errors import Unavailable
from chalicelib.fantasy.contests.linking import MatchLinker
from chalicelib.fantasy.contests.locking import ContestLocker
from chalicelib.fantasy.contests.models import Contest
from chalicelib.fantasy.contests.registration import LONGEST_REQUEST, TeamRegistrar
from chalicelib.fantasy.contests.service import Contests
from chalicelib.fantasy.contests.settlement import ContestSettler, ResultDelivery
from chalicelib.fantasy.contests.tasks import AdvanceContest
from chalicelib.fantasy.matches.changes import LinkStage

TEAMS_IN_A_REQUEST = 10_000
_WAIT_IN_A_REQUEST = 3

Step = Callable[[Contest], Contest]


@dataclass
class Workflow:
    contests: Contests
    entries: TeamRegistrar
    locking: ContestLocker
    linker: MatchLinker
    settling: ContestSettler
    delivery: ResultDelivery
    tasks: Tasks

    def start(self, contest_id: str, edit: Step) -> Contest:
        """Changes the record, and does or schedules the work that follows."""
        edit(self.contests.consistent(contest_id))  # A change that is refused needs no task.
        task = AdvanceContest(contest_id)
        self.tasks.run_later(task, AFTER_REQUEST)
        contest = self.contests.change(contest_id, edit)
        while step := self._next_step(contest):
            if not self._is_quick(step, contest):
                self.tasks.run_soon(task)
                return contest
            contest = step(contest)
        self.linker.publish_state(contest)
        return contest

    def advance(self, task: AdvanceContest) -> Steps:
        contest = self.contests.consistent(task.contest_id)
        while step := self._next_step(contest):
            if contest.matrix is None and not self.entries.wait_for_writers(
                task.contest_id, 2 * LONGEST_REQUEST / SECOND
            ):
                raise Unavailable("Teams are still being entered")
            contest = step(contest)
            yield task
        self.linker.publish_state(contest)

    def _next_step(self, contest: Contest) -> Step | None:
        if contest.rules is None:  # It was never locked.
            return None
        if contest.matrix is None:
            return self.locking.pack
        if contest.erased_users:
            return self.locking.redact
        if contest.linked_epoch < contest.epoch:
            return self.linker.link
        if contest.old_matrices:
            return self.locking.delete_old_matrices
        if contest.stage is LinkStage.LIVE:
            return None
        if contest.settlement is None:
            return self.settling.freeze
        return None if contest.settlement.delivered else self.delivery.deliver

    def _is_quick(self, step: Step, contest: Contest) -> bool:
        if contest.matrix is not None:
            publishes_nothing = step == self.linker.link and contest.stage is not LinkStage.LIVE
            return publishes_nothing or contest.matrix.teams <= TEAMS_IN_A_REQUEST
        if not self.entries.wait_for_writers(contest.contest_id, _WAIT_IN_A_REQUEST):
            return False
        return not self.entries.teams.seem_more_than(contest.contest_id, TEAMS_IN_A_REQUEST)
