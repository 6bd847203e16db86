"""Step 1 of a score's way, the check: which of a request's claims on one board go to the journal, and as what."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from chalicelib.access.callers import Caller
from chalicelib.boards.board import Board, IncompleteBoard
from chalicelib.boards.catalog import Catalog
from chalicelib.boards.claims import Claim, Drafter
from chalicelib.boards.screening import Refusals, Screening
from chalicelib.boards.settings import MAX_REGIONS
from chalicelib.boards.submission import FirstSeen, Submission, fingerprint_in, fingerprint_of
from chalicelib.errors import Conflict, RedisUnavailable, Refusal, RuleViolation, quoted
from chalicelib.players.player import Player

if TYPE_CHECKING:
    from chalicelib.stores.ledger import Ledger
    from chalicelib.stores.players import PlayerStore
    from chalicelib.stores.ranking_writer import RankingWriter


@dataclass
class Admitted:
    """The maps are by place in the request. A score that screening refused is a submission too: it is audited."""

    board: Board
    submissions: dict[int, Submission] = field(default_factory=dict)
    refusals: Refusals = field(default_factory=dict)
    # Those that came back under the id generated for them. It was given out only once they were journaled.
    stored_before: dict[int, Submission] = field(default_factory=dict)
    # False when Redis could not be asked.
    checked: bool = True


class Admission:
    def __init__(
        self,
        catalog: Catalog,
        players: PlayerStore,
        screening: Screening,
        writer: RankingWriter,
        ledger: Ledger,
    ) -> None:
        self._catalog = catalog
        self._players = players
        self._screening = screening
        self._writer = writer
        self._ledger = ledger

    def admit(self, board: Board, caller: Caller, claims: Mapping[int, Claim], now: int) -> Admitted:
        admitted, drafter = Admitted(board), Drafter(board, caller, now)
        for place, claim in claims.items():
            try:
                submission = drafter.draft(claim, place)
            except Refusal as refusal:
                admitted.refusals[place] = refusal
                continue
            generated_for = fingerprint_in(claim.submission_id) if claim.submission_id else None
            if generated_for is None:
                admitted.submissions[place] = submission
            elif generated_for == submission.fingerprint:
                admitted.stored_before[place] = submission
            else:
                admitted.refusals[place] = _used_for_another(submission)
        if admitted.submissions:
            players = self._players.get_many({s.player_id for s in admitted.submissions.values()})
            self._settle_regions(admitted, drafter, players)
            self._screen(admitted, players)
        return admitted

    def _settle_regions(self, admitted: Admitted, drafter: Drafter, players: Mapping[str, Player]) -> None:
        """A profile's region applies where the board takes it. A region that was sent has to fit."""
        from_profile = set()
        for place, submission in admitted.submissions.items():
            profile = players[submission.player_id].profile
            if submission.region is None and profile and profile.region and drafter.allows(profile.region):
                submission.region = profile.region
                from_profile.add(place)
        wanted = dict.fromkeys(s.region for s in admitted.submissions.values() if s.region)
        admitted.board = self._catalog.note_use(admitted.board, wanted)
        no_room = wanted.keys() - admitted.board.regions_in_use if wanted else ()
        for place in [place for place, s in admitted.submissions.items() if s.region in no_room]:
            if place in from_profile:
                admitted.submissions[place].region = None
            else:
                del admitted.submissions[place]
                message = f"The board already has {MAX_REGIONS} regions"
                admitted.refusals[place] = RuleViolation(message, field="region", code="too_many_regions")

    def _screen(self, admitted: Admitted, players: Mapping[str, Player]) -> None:
        board, places, submissions = (
            admitted.board,
            list(admitted.submissions),
            list(admitted.submissions.values()),
        )
        refused = self._screening.by_itself(board, submissions, players)
        try:
            known = self._recall_for_screening(board, submissions)
            new = [position for position, first in enumerate(known) if first is None]
            found = self._screening.against_board(board, [submissions[position] for position in new])
            refused |= {new[index]: refusal for index, refusal in found.items()}
            reserved = self._writer.reserve(board, [submissions[position] for position in new])
            earlier = list(known)
            for position, first in zip(new, reserved, strict=True):
                earlier[position] = first
        except (RedisUnavailable, IncompleteBoard):
            admitted.checked = False
            earlier = self._recall_without_redis(board, submissions, refused)
        for position, first in enumerate(earlier):
            place = places[position]
            if first is not None:
                self._treat_as_retry(admitted, place, first)
            elif position in refused:
                admitted.refusals[place] = refused[position]

    def _recall_for_screening(self, board: Board, submissions: list[Submission]) -> list[FirstSeen | None]:
        """A used id must not be screened as new: it would never count, yet be a step for the next jump."""
        rules = board.settings.anti_cheat
        if rules is None or rules.max_jump is None:
            return [None] * len(submissions)
        recent, older = self._writer.recall(board, submissions), self._ledger.seen(board, submissions)
        return [first or other for first, other in zip(recent, older, strict=True)]

    def _recall_without_redis(
        self, board: Board, submissions: list[Submission], refused: Refusals
    ) -> list[FirstSeen | None]:
        earlier = self._ledger.seen(board, submissions)
        in_batch: dict[tuple[str, str], FirstSeen] = {}
        for position, submission in enumerate(submissions):
            if not submission.may_repeat:  # The fan-out will judge it, and must know it again if redelivered.
                submission.fingerprint = fingerprint_of(submission.values)
            identity = (submission.player_id, submission.submission_id)
            earlier[position] = earlier[position] or in_batch.get(identity)
            if position not in refused:
                in_batch.setdefault(identity, submission.first_seen())
        return earlier

    @staticmethod
    def _treat_as_retry(admitted: Admitted, place: int, first: FirstSeen) -> None:
        """A retry is journaled again, as the first try may have failed before that, but with the first's stamp."""
        submission = admitted.submissions[place]
        if first.fingerprint == submission.fingerprint:
            submission.receipt, submission.region = first.receipt, first.region
            if submission.verdict is not first.verdict:
                submission.verdict, submission.reason = first.verdict, None
        else:
            del admitted.submissions[place]
            admitted.refusals[place] = _used_for_another(submission)


def _used_for_another(submission: Submission) -> Conflict:
    field = "ticket" if submission.ticket else "submissionId"
    return Conflict(
        f"{field} {quoted(submission.ticket or submission.submission_id)} was used for another score",
        field=field,
    )
