"""From what a caller claims to a submission: everything that can be checked without asking a store."""

import secrets
from dataclasses import dataclass
from decimal import Decimal

from chalicelib.access.callers import Caller
from chalicelib.amounts import scale
from chalicelib.boards.board import Board
from chalicelib.boards.ordering import PLACE_BITS, Operator
from chalicelib.boards.settings import Writers
from chalicelib.boards.submission import Submission, fingerprint_of, generated_id
from chalicelib.boards.tickets import ticket_submission_id
from chalicelib.clock import MINUTE, SECOND
from chalicelib.errors import Forbidden, InvalidInput, RuleViolation, quoted

MOST_AHEAD = 5 * MINUTE


@dataclass(slots=True)
class Claim:
    board: str
    player_id: str
    score: Decimal | int
    subscores: list[Decimal] | None = None
    region: str | None = None
    metadata: str | None = None
    submission_id: str | None = None
    achieved_at: int | None = None
    ticket: str | None = None


class Drafter:
    """Drafts the submissions of one request to one board."""

    def __init__(self, board: Board, caller: Caller, now: int) -> None:
        self._settings = settings = board.settings
        self._caller = caller
        self._now = now
        self._request_token = secrets.token_hex(8)
        self._regions = None if settings.regions is None else {region.code for region in settings.regions}
        self._is_tournament = bool(settings.starts_at or settings.ends_at)
        self._needs_ticket = bool(settings.anti_cheat and settings.anti_cheat.tickets)

    def allows(self, region: str) -> bool:
        return self._regions is None or region in self._regions

    def draft(self, claim: Claim, place: int) -> Submission:
        if not self._caller.has_key:
            self._check_player_may_send(claim)
        values = self._values(claim)
        if claim.achieved_at is not None and not 0 <= claim.achieved_at <= self._now + MOST_AHEAD:
            raise InvalidInput("achievedAt must be from 1970 to 5 minutes from now", field="achievedAt")
        if self._is_tournament:
            self._check_in_time(claim)
        if claim.region is not None and not self.allows(claim.region):
            message = f"The board has no region {quoted(claim.region)}"
            raise RuleViolation(message, field="region", code="region_not_allowed")
        chosen_id = self._chosen_id(claim)
        fingerprint = fingerprint_of(values, claim.region, claim.metadata, claim.achieved_at)
        return Submission(
            claim.player_id,
            chosen_id or generated_id(self._request_token, place, fingerprint),
            values,
            self._now << PLACE_BITS | place,
            fingerprint if chosen_id else b"",
            claim.achieved_at,
            claim.region,
            claim.metadata,
            claim.ticket if self._needs_ticket else None,
            self._caller.key_id,
        )

    def _check_player_may_send(self, claim: Claim) -> None:
        self._caller.require_key_or_player(claim.player_id)
        if self._settings.writers is not Writers.PLAYERS:
            raise Forbidden("This board takes scores from game servers only")
        for field, value in (("region", claim.region), ("achievedAt", claim.achieved_at)):
            if value is not None:
                raise Forbidden(f"Only an API key may set {field}", field=field)

    def _check_in_time(self, claim: Claim) -> None:
        """A score achieved before the end may still arrive during the grace time."""
        settings = self._settings
        achieved_at = self._now if claim.achieved_at is None else claim.achieved_at
        if min(achieved_at, self._now) < settings.start:
            message = f"The board takes scores from {settings.starts_at:%Y-%m-%dT%H:%M:%SZ}"
            raise RuleViolation(message, field="board", code="board_not_started")
        if max(achieved_at, self._now - settings.grace_seconds * SECOND) >= settings.end:
            message = f"The board takes no scores after {settings.ends_at:%Y-%m-%dT%H:%M:%SZ}"
            raise RuleViolation(message, field="board", code="board_ended")

    def _values(self, claim: Claim) -> tuple[int, ...]:
        decimals, expected = self._settings.decimals, self._settings.subscores
        score = scale(claim.score, decimals, "score")
        if not expected and not claim.subscores:
            return (score,)
        if len(claim.subscores or ()) != len(expected):
            names = ", ".join(quoted(subscore.name) for subscore in expected) or "none"
            raise InvalidInput(f"subscores must hold the board's subscores: {names}", field="subscores")
        return (score, *(scale(s, decimals, f"subscores[{i}]") for i, s in enumerate(claim.subscores or ())))

    def _chosen_id(self, claim: Claim) -> str | None:
        if claim.ticket is not None and self._needs_ticket:
            ticket_id = ticket_submission_id(claim.ticket)
            if claim.submission_id not in (None, ticket_id):
                raise InvalidInput(
                    "submissionId must be the ticket's own, or be left out", field="submissionId"
                )
            return ticket_id
        if claim.submission_id is None and self._settings.operator is Operator.SUM:
            message = "submissionId is required on a sum board, so that a retry is not added twice"
            raise InvalidInput(message, field="submissionId")
        return claim.submission_id
