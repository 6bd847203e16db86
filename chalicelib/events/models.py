"""Outbound events: what each one says. docs/reference/events.md is the schema."""

from collections.abc import Iterator, Mapping, Sequence
from hashlib import blake2b
from typing import Any

import msgspec

from chalicelib.amounts import text_if_beyond_double, unscale
from chalicelib.boards.archive.models import PeriodClosed, RewardsGranted
from chalicelib.boards.index.models import RankingChange
from chalicelib.boards.model.submission import Submission, Verdict
from chalicelib.boards.rewards.models import Reward
from chalicelib.clock import to_datetime
from chalicelib.fantasy.rules.models import STAT_DECIMALS
from chalicelib.fantasy.standings.notifications import ContestFinalized, FantasyNotification, ScoreCorrected

EVENT_FORMAT = 1
# For an event's lists. SNS takes 256 KiB; the rest is for the other fields and for escapes.
MAX_LIST_BYTES = 100_000

Json = dict[str, Any]

_encode = msgspec.json.Encoder(decimal_format="number").encode


class OutboundEvent(msgspec.Struct, frozen=True):
    id: str
    type: str
    data: msgspec.Raw

    def body(self, now: int) -> bytes:
        envelope = {"id": self.id, "type": self.type, "version": EVENT_FORMAT, "time": to_datetime(now)}
        return _encode(envelope | {"data": self.data})


def of_ranking_change(change: RankingChange, now: int) -> list[OutboundEvent]:
    decimals = change.board.settings.decimals
    scores = [_score(one, decimals) for one in change.submissions if one.verdict is Verdict.COUNTED]
    if not scores and not change.recomputed:
        return []
    # Nothing else tells a player's ban from its lifting, and the second must not pass for a repeat.
    identity = (change.board.uid, now if change.recomputed else None)
    lists: dict[str, Sequence[Any]] = {"scores": scores, "recomputedPlayers": list(change.recomputed)}
    return _events("scores.updated", {"board": change.board.name}, lists, identity)


def of_closing(notice: PeriodClosed | RewardsGranted) -> list[OutboundEvent]:
    board, ranking = notice.board, notice.ranking
    fields = {
        "board": board.name,
        "period": ranking.period,
        "periodKey": ranking.key,
        "region": ranking.region,
    }
    if isinstance(notice, RewardsGranted):
        rewards = [_reward(reward) for reward in notice.rewards]
        return _events("reward.granted", fields, {"rewards": rewards}, board.uid) if rewards else []
    totals = {"endedAt": to_datetime(notice.ends_at), "total": notice.total, "rewards": notice.rewards}
    return [OutboundEvent(notice.event_id, "period.closed", msgspec.Raw(_encode(fields | totals)))]


def of_fantasy_notice(notice: FantasyNotification) -> list[OutboundEvent]:
    if isinstance(notice, ScoreCorrected):
        return _score_corrected(notice)
    if isinstance(notice, ContestFinalized):
        fields = {
            "contestId": notice.contest_id,
            "standingsVersion": notice.version,
            "settlement": notice.settlement,
            "teams": notice.teams,
            "prizesPaid": notice.prizes_paid,
        }
        return _events("contest.finalized", fields, {})
    return []


def _score(submission: Submission, decimals: int) -> Json:
    score, *subscores = (unscale(value, decimals) for value in submission.values)
    achieved_at = submission.accepted_at if submission.achieved_at is None else submission.achieved_at
    optional = {
        "scoreText": text_if_beyond_double(score),
        "subscores": subscores,
        "region": submission.region,
    }
    return {
        "playerId": submission.player_id,
        "submissionId": submission.submission_id,
        "score": score,
        "achievedAt": to_datetime(achieved_at),
        **{name: value for name, value in optional.items() if value},
    }


def _reward(reward: Reward) -> Json:
    return {
        "rewardId": reward.reward_id,
        "playerId": reward.player_id,
        "rank": reward.rank,
        "type": reward.type,
        "value": reward.value,
    }


def _score_corrected(notice: ScoreCorrected) -> list[OutboundEvent]:
    corrected, correction = notice.corrected, notice.corrected.correction
    fields = {
        "matchId": notice.match_id,
        "correctionId": correction.correction_id,
        "reason": correction.reason,
        "keyId": corrected.key_id,
        "correctedAt": to_datetime(corrected.at),
        "eventId": correction.event.event_id if correction.event else None,
        "playerId": correction.athlete_id,
        "adjustment": None if correction.event else unscale(correction.adjustment, STAT_DECIMALS),
        "affectedTeams": corrected.affected_teams,
    }
    players = [
        {
            "playerId": change.athlete_id,
            "before": unscale(change.before, corrected.decimals),
            "after": unscale(change.after, corrected.decimals),
        }
        for change in corrected.points
    ]
    return _events("score.corrected", fields, {"players": players})


def _events(
    kind: str, fields: Json, lists: Mapping[str, Sequence[Any]], identity: object = None
) -> list[OutboundEvent]:
    """As many as the lists need. An id is a digest of the content, so the same news has the same id."""
    events = []
    for share in _shares(lists):
        data = _encode(fields | share)
        event_id = blake2b(_encode((kind, identity)) + data, digest_size=16).hexdigest()
        events.append(OutboundEvent(event_id, kind, msgspec.Raw(data)))
    return events


def _shares(lists: Mapping[str, Sequence[Any]]) -> Iterator[dict[str, list[msgspec.Raw]]]:
    share: dict[str, list[msgspec.Raw]] = {name: [] for name in lists}
    size = 0
    for name, items in lists.items():
        for encoded in map(_encode, items):
            if size + len(encoded) > MAX_LIST_BYTES:
                yield share
                share, size = {name: [] for name in lists}, 0
            share[name].append(msgspec.Raw(encoded))
            size += len(encoded) + 1
    yield share
