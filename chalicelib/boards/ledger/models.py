"""A player's history, and the standings that follow from it. This is the definition of a correct ranking."""

from dataclasses import dataclass, field

import msgspec

from chalicelib.boards.model.rankings import GLOBAL_ALLTIME, Ranking
from chalicelib.boards.model.sort_key import Ordering
from chalicelib.boards.model.submission import Submission, Verdict
from chalicelib.players.models import Player
from chalicelib.text import Choice


class Outcome(Choice):
    APPROVED = "approved"
    REJECTED = "rejected"
    RETRACTED = "retracted"


class Decision(msgspec.Struct, frozen=True):
    """An admin's decision on one submission. It is a separate item, so that a redelivery can't overwrite it."""

    player_id: str
    submission_id: str
    outcome: Outcome
    decided_at: int
    key_id: str | None
    reason: str | None = None


@dataclass(slots=True)
class PlayerHistory:
    player_id: str
    submissions: list[Submission] = field(default_factory=list)
    decisions: dict[str, Decision] = field(default_factory=dict)

    def first_by_id(self, player: Player) -> dict[str, Submission]:
        """The first submission with each id, which is the one that counts. A refused one does not use up its id."""
        firsts: dict[str, Submission] = {}
        for submission in sorted(self.submissions, key=lambda submission: submission.sequence):
            if submission.verdict is not Verdict.REFUSED and submission.accepted_at > player.erased_at:
                firsts.setdefault(submission.submission_id, submission)
        return firsts

    def decision_on(self, submission_id: str, player: Player) -> Decision | None:
        decision = self.decisions.get(submission_id)
        return decision if decision and decision.decided_at > player.erased_at else None

    def counts(self, first: Submission, player: Player) -> bool:
        decision = self.decision_on(first.submission_id, player)
        return decision.outcome is Outcome.APPROVED if decision else first.verdict is Verdict.COUNTED

    def rankings(self) -> list[Ranking]:
        """Always includes global all-time, because a request ranks a score there before the ledger has it."""
        named = (ranking for submission in self.submissions for ranking in submission.rankings)
        return list(dict.fromkeys((GLOBAL_ALLTIME, *named)))

    def standings(self, ordering: Ordering, player: Player) -> dict[Ranking, bytes | None]:
        """The standing in each ranking that the player has been in. `None` means that they must be removed from it."""
        standings: dict[Ranking, bytes | None] = dict.fromkeys(self.rankings())
        if player.banned:
            return standings
        for first in self.first_by_id(player).values():
            if self.counts(first, player):
                standing = first.standing(ordering)
                for ranking in first.rankings:
                    so_far = standings[ranking]
                    standings[ranking] = standing if so_far is None else ordering.merge(so_far, standing)
        return standings
