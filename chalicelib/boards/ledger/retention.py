"""Expiry: replacing a player's old submissions with a few that add up to the same standings."""

from collections.abc import Iterable
from functools import reduce

from more_itertools import map_reduce
from msgspec.structs import replace

from chalicelib.boards.ledger.models import PlayerHistory
from chalicelib.boards.model.sort_key import Operator, Ordering
from chalicelib.boards.model.submission import EXPIRED_ID_PREFIX, Submission
from chalicelib.players.models import Player


def after_expiry(
    history: PlayerHistory,
    ordering: Ordering,
    player: Player,
    cutoff: int,
    used_elsewhere: Iterable[str] = (),
) -> list[Submission]:
    """An id's submissions expire together, once all of them and the decision on them are older than `cutoff`.

    `used_elsewhere` are the ids of the player's submissions that are not in `history`.
    """
    kept_ids = {*used_elsewhere, *(s.submission_id for s in history.submissions if s.accepted_at >= cutoff)}
    kept_ids.update(name for name, decision in history.decisions.items() if decision.decided_at >= cutoff)
    firsts = history.first_by_id(player).values()
    counted = (s for s in firsts if s.submission_id not in kept_ids and history.counts(s, player))
    totals = [
        total
        for own in map_reduce(counted, lambda s: s.rankings).values()
        for total in _fewest(own, ordering)
    ]
    return [
        *(_anonymous(total, number) for number, total in enumerate(totals)),
        # Erased submissions stay until their erasure removes them.
        *(s for s in history.submissions if s.submission_id in kept_ids or s.accepted_at <= player.erased_at),
    ]


def _fewest(submissions: list[Submission], ordering: Ordering) -> list[Submission]:
    """The submission whose time and metadata the standing has, and for a sum one more with the rest of the amount."""
    compared_from = ordering.tie_width if ordering.operator is Operator.SUM else 0
    standing = reduce(ordering.merge, (s.standing(ordering) for s in submissions))[compared_from:]
    main = next(s for s in submissions if s.standing(ordering)[compared_from:] == standing)
    rest = [s for s in submissions if s is not main and any(s.values)]
    if ordering.operator is not Operator.SUM or not rest:
        return [main]
    values = tuple(map(sum, zip(*(s.values for s in rest), strict=True)))
    fits = all(-(2**63) <= value < 2**63 for value in values)
    return [main, replace(rest[0], values=values, metadata=None)] if fits else [main, *rest]


def _anonymous(submission: Submission, number: int) -> Submission:
    return Submission(
        submission.player_id,
        f"{EXPIRED_ID_PREFIX}{number}",
        submission.values,
        submission.sequence,
        achieved_at=submission.achieved_at,
        metadata=submission.metadata,
        rankings=submission.rankings,
    )
