"""A player's history, and the standings that follow from it. This is the definition of a correct ranking."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from operator import attrgetter
from typing import NamedTuple

import msgspec

from chalicelib.boards.model.id_times import id_time, is_trusted
from chalicelib.boards.model.rankings import GLOBAL_ALLTIME, Ranking
from chalicelib.boards.model.sort_key import Ordering
from chalicelib.boards.model.submission import ID_HASH_BYTES, Submission, Verdict, fingerprint_in, id_hash
from chalicelib.players.models import Player
from chalicelib.text import Choice

_RECENT_TIMED_IDS = 24
_in_order = attrgetter("sequence", "verdict")
_written_at = attrgetter("written_at")
# What tells a submission from a copy of it. A redelivery can have another verdict.
_identity = attrgetter("submission_id", "sequence", "verdict")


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


class UsedIds(NamedTuple):
    """What the id filter keeps of a player's ids."""

    # Of the ids without a trusted time, joined.
    hashes: bytes = b""
    # Of those with one, only the latest keep a hash: those after `dropped_until`.
    recent_hashes: bytes = b""
    dropped_until: int = 0
    newest: int = 0


class Summary(msgspec.Struct, gc=False):
    """A player in a checkpoint: what their earlier submissions add up to, whether or not they are banned."""

    player_id: str
    standings: dict[Ranking, bytes]
    # `UsedIds.hashes` and `UsedIds.newest`.
    id_hashes: bytes
    newest_id_time: int
    # `PlayerHistory.basis` when it was made.
    basis: tuple[int, int]


@dataclass(slots=True)
class PlayerHistory:
    player_id: str
    submissions: list[Submission] = field(default_factory=list)
    decisions: dict[str, Decision] = field(default_factory=dict)
    # If set, `submissions` holds only what came after it. Check `summary_holds` before using the history.
    summary: Summary | None = None

    def first_by_id(self, player: Player) -> dict[str, Submission]:
        """The first submission with each id, which is the one that counts. A refused one does not use up its id."""
        firsts: dict[str, Submission] = {}
        for submission in sorted(self.submissions, key=_in_order):
            if submission.verdict is not Verdict.REFUSED and submission.accepted_at > player.erased_at:
                firsts.setdefault(submission.submission_id, submission)
        return firsts

    def decision_on(self, submission_id: str, player: Player) -> Decision | None:
        decision = self.decisions.get(submission_id)
        return decision if decision and decision.decided_at > player.erased_at else None

    def counts(self, first: Submission, player: Player) -> bool:
        decision = self.decision_on(first.submission_id, player) if self.decisions else None
        return decision.outcome is Outcome.APPROVED if decision else first.verdict is Verdict.COUNTED

    def has_erased(self, player: Player) -> bool:
        return player.erased_at > 0 and any(s.accepted_at <= player.erased_at for s in self.submissions)

    def rankings(self) -> list[Ranking]:
        """Always includes global all-time, because a request ranks a score there before the ledger has it."""
        named = [GLOBAL_ALLTIME, *self.summary.standings] if self.summary else [GLOBAL_ALLTIME]
        for rankings in dict.fromkeys([submission.rankings for submission in self.submissions]):
            named += rankings
        return list(dict.fromkeys(named))

    def standings(self, ordering: Ordering, player: Player) -> dict[Ranking, bytes | None]:
        """The standing in each ranking that the player has been in. `None` means that they must be removed from it."""
        standings: dict[Ranking, bytes | None] = dict.fromkeys(self.rankings())
        if player.banned:
            return standings
        if self.summary:
            standings.update(self.summary.standings)
        # Most submissions share their rankings, so each such group is added up once.
        groups: dict[tuple[Ranking, ...], bytes] = {}
        for first in self.first_by_id(player).values():
            if self.counts(first, player):
                standing, so_far = first.standing(ordering), groups.get(first.rankings)
                groups[first.rankings] = standing if so_far is None else ordering.merge(so_far, standing)
        for rankings, standing in groups.items():
            for ranking in rankings:
                so_far = standings[ranking]
                standings[ranking] = standing if so_far is None else ordering.merge(so_far, standing)
        return standings

    def used_ids(self, player: Player) -> UsedIds:
        """Generated ids are left out."""
        summary, timed = self.summary, []
        hashes, dropped_until = ([summary.id_hashes], summary.newest_id_time) if summary else ([], 0)
        for name, first in self.first_by_id(player).items():
            if first.may_repeat and is_trusted(time := id_time(name), first):
                timed.append((time, name))
            elif first.may_repeat:
                hashes.append(id_hash(name))
        if not timed:
            return UsedIds(b"".join(hashes), b"", dropped_until, dropped_until)
        timed.sort()
        if len(timed) > _RECENT_TIMED_IDS:
            dropped_until = max(dropped_until, timed[-_RECENT_TIMED_IDS - 1][0])
        recent = b"".join(id_hash(name) for _, name in timed[-_RECENT_TIMED_IDS:])
        return UsedIds(b"".join(hashes), recent, dropped_until, max(dropped_until, timed[-1][0]))

    def basis(self, player: Player) -> tuple[int, int]:
        """Changes with every erasure and decision."""
        return player.erased_at, sum(decision.decided_at for decision in self.decisions.values()) % 2**63

    def summary_holds(self, player: Player) -> bool:
        """False if an erasure, a decision or a repeated id may have changed what the summary adds up."""
        if self.summary is None:
            return True
        if self.summary.basis != self.basis(player):
            return False
        if not self.submissions:
            return True
        used, newest = self.summary.id_hashes, self.summary.newest_id_time
        hashes = {used[at : at + ID_HASH_BYTES] for at in range(0, len(used), ID_HASH_BYTES)}
        return not any(
            id_hash(s.submission_id) in hashes
            or 0 < id_time(s.submission_id) <= newest
            or repeats_generated_id(s)
            for s in self.submissions
            if s.may_repeat
        )


def repeats_generated_id(submission: Submission) -> bool:
    """Whether it may repeat a submission that came without an id. No hash is kept of such an id."""
    name = submission.submission_id
    return name.startswith("auto-") and fingerprint_in(name) == submission.fingerprint


def histories_from(
    submissions: Iterable[Submission], decisions: Iterable[Decision] = (), summaries: Iterable[Summary] = ()
) -> dict[str, PlayerHistory]:
    """Groups by player. Of several copies of a decision, the last is kept.

    Of a submission it is the one that was written first, because a retry's copy can name other rankings.
    """
    histories = {s.player_id: PlayerHistory(s.player_id, summary=s) for s in summaries}
    for submission in submissions:
        history = histories.get(submission.player_id)
        if history is None:
            histories[submission.player_id] = PlayerHistory(submission.player_id, [submission])
        else:
            history.submissions.append(submission)
    for history in histories.values():
        if len(history.submissions) > 1:
            latest_first = sorted(history.submissions, key=_written_at, reverse=True)
            history.submissions = list({_identity(s): s for s in latest_first}.values())
    for decision in decisions:
        history = histories.setdefault(decision.player_id, PlayerHistory(decision.player_id))
        history.decisions[decision.submission_id] = decision
    return histories
