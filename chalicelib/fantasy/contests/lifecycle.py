"""What an admin may do to a contest in each state: open → live ⇄ final, or void."""

from dataclasses import dataclass

from msgspec.structs import replace

from chalicelib import telemetry
from chalicelib.auth.models import Caller
from chalicelib.clock import Clock
from chalicelib.errors import Conflict, quoted
from chalicelib.fantasy.contests.models import Action, ActionRecord, Contest, State
from chalicelib.fantasy.contests.service import Contests
from chalicelib.fantasy.contests.workflow import Workflow

MOST_ACTS = 100

_ALLOWED_FROM = {
    Action.LOCK: {State.OPEN},
    Action.FINALIZE: {State.LOCKING, State.LIVE},
    Action.REOPEN: {State.FINAL},
    Action.VOID: {State.OPEN, State.LOCKING, State.LIVE},
}
_LEADS_TO = {
    Action.LOCK: State.LOCKING,
    Action.FINALIZE: State.FINALIZING,
    Action.REOPEN: State.REOPENING,
    Action.VOID: State.VOID,
}


@dataclass
class Lifecycle:
    contests: Contests
    workflow: Workflow
    clock: Clock

    def act(self, caller: Caller, contest_id: str, action: Action, reason: str | None = None) -> Contest:
        """Repeating the last action changes nothing, and pushes on any of its work that is left."""
        caller.require_admin()
        telemetry.note(contest_id=contest_id)
        act = ActionRecord(action, self.clock.now(), caller.key_id or "", reason)
        return self.workflow.start(contest_id, lambda contest: self._after(contest, act))

    def _after(self, contest: Contest, act: ActionRecord) -> Contest:
        if contest.history and contest.history[-1].action is act.action:
            return contest
        if contest.state not in _ALLOWED_FROM[act.action]:
            raise Conflict(f"Cannot {act.action} contest {quoted(contest.contest_id)}: it is {contest.state}")
        if act.action is Action.REOPEN and len(contest.history) >= MOST_ACTS:
            raise Conflict(f"A contest cannot be reopened after {MOST_ACTS} changes of state")
        if act.action is Action.LOCK:
            contest = replace(contest, rules=self.contests.rules_to_lock(contest.terms).ref)
        return replace(
            contest, state=_LEADS_TO[act.action], history=(*contest.history, act), epoch=contest.epoch + 1
        )
