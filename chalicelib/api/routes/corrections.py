"""Admins' corrections to a match, and their audit log."""

from datetime import datetime

from chalicelib import telemetry
from chalicelib.amounts import unscale
from chalicelib.api import wire
from chalicelib.api.fantasy.events import EventBody, EventResult, event_from, event_result
from chalicelib.api.fantasy.paging import PageQuery
from chalicelib.api.routing import Access, Call, Resource
from chalicelib.clock import to_datetime
from chalicelib.errors import InvalidInput
from chalicelib.fantasy.matches.changes import Correction, CorrectionRecord
from chalicelib.fantasy.matches.events import EventChecker
from chalicelib.fantasy.rules.models import STAT_DECIMALS
from chalicelib.text import checked_id, checked_text

MAX_REASON_BYTES = 1000

resource = Resource("Corrections")


class CorrectionBody(wire.Body):
    """Either `event`, or `playerId` with `adjustment`."""

    correction_id: wire.Id
    match_id: wire.Id
    reason: str
    event: EventBody | None = None
    player_id: wire.Id | None = None
    adjustment: wire.Amount | None = None


class PlayerChange(wire.Result):
    player_id: str
    before: wire.Number
    after: wire.Number


class CorrectionResult(wire.Result):
    """`affectedTeams` counts the teams, in live contests, that hold a player whose points changed."""

    correction_id: str
    match_id: str
    reason: str
    key_id: str
    at: datetime
    players: list[PlayerChange]
    affected_teams: int
    event: EventResult | None = None
    replaced: EventResult | None = None
    player_id: str | None = None
    adjustment: wire.Number = None


class CorrectionList(wire.Result):
    corrections: list[CorrectionResult]
    total: int


@resource.route("POST", "/api/v3/scores/correct", Access.ADMIN)
def correct_score(call: Call, body: CorrectionBody) -> CorrectionResult:
    """Replace or void an event, or adjust a player's points. A repeated `correctionId` counts once."""
    match_id, fantasy = checked_id(body.match_id, "matchId"), call.services.fantasy
    telemetry.add_fields(match_id=match_id)
    correction = _correction(body, fantasy.matches.checker(match_id))
    return _result(match_id, fantasy.corrections.correct(call.caller, match_id, correction))


@resource.route("GET", "/api/v3/matches/{match_id}/corrections", Access.ADMIN)
def list_corrections(call: Call, match_id: str, query: PageQuery) -> CorrectionList:
    """Read a match's corrections, newest first: who, why, before, after and the teams affected."""
    log = call.services.fantasy.corrections.audit_log(call.caller, match_id)
    return CorrectionList([_result(match_id, corrected) for corrected in query.of(log)], len(log))


def _correction(body: CorrectionBody, checker: EventChecker) -> Correction:
    correction_id = checked_id(body.correction_id, "correctionId")
    reason = checked_text(" ".join(body.reason.split()), "reason", MAX_REASON_BYTES)
    if body.event is not None and body.player_id is None and body.adjustment is None:
        try:
            return Correction(correction_id, reason, event_from(body.event, checker))
        except InvalidInput as refusal:
            raise InvalidInput(refusal.message, field=f"event.{refusal.field}", code=refusal.code) from None
    if body.event is None and body.player_id is not None and body.adjustment is not None:
        athlete_id = checker.athlete(str(body.player_id), "playerId")
        return Correction(correction_id, reason, None, athlete_id, checker.adjustment(body.adjustment))
    half_given = body.event is None and (body.player_id is None) != (body.adjustment is None)
    field = ("playerId" if body.player_id is None else "adjustment") if half_given else "event"
    raise InvalidInput("A correction needs either event, or playerId with adjustment", field=field)


def _result(match_id: str, corrected: CorrectionRecord) -> CorrectionResult:
    correction, decimals = corrected.correction, corrected.decimals
    return CorrectionResult(
        correction.correction_id,
        match_id,
        correction.reason,
        corrected.key_id,
        to_datetime(corrected.at),
        [
            PlayerChange(p.athlete_id, unscale(p.before, decimals), unscale(p.after, decimals))
            for p in corrected.points
        ],
        corrected.affected_teams,
        event_result(correction.event) if correction.event else None,
        event_result(corrected.replaced) if corrected.replaced else None,
        correction.athlete_id,
        None if correction.event else unscale(correction.adjustment, STAT_DECIMALS),
    )
