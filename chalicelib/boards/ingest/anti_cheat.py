"""Gives each submission its verdict: counted, held for review, or refused."""

from collections.abc import Callable, Sequence
from functools import cache

from cachetools import TTLCache

from chalicelib.amounts import LARGEST, SMALLEST, scale
from chalicelib.boards.index.store.reader import LiveViews
from chalicelib.boards.ingest.deferred import DeferredScores
from chalicelib.boards.ingest.models import Refusals, mark_refused
from chalicelib.boards.ingest.store import RateLimiter
from chalicelib.boards.ingest.tickets import Tickets
from chalicelib.boards.model.anti_cheat import AntiCheat, OutlierRule, TicketRule
from chalicelib.boards.model.board import Board, IncompleteBoard
from chalicelib.boards.model.rankings import GLOBAL_ALLTIME
from chalicelib.boards.model.sort_key import Operator, Order
from chalicelib.boards.model.submission import Submission, Verdict
from chalicelib.clock import SECOND, Clock
from chalicelib.errors import Refusal, RuleViolation, TooManyRequests

_NO_RULES = AntiCheat()


class AntiCheatChecks:
    """Both methods set verdicts, and return the refusals by position. Messages never reveal a limit."""

    def __init__(
        self, views: LiveViews, deferred: DeferredScores, limiter: RateLimiter, tickets: Tickets, clock: Clock
    ) -> None:
        self._views = views
        self._deferred = deferred
        self._limiter = limiter
        self._tickets = tickets
        # Cached for boards with a tail: a quantile there takes many DynamoDB queries, and changes slowly.
        self._tail_thresholds: TTLCache[tuple[str, int], int] = clock.cache(seconds=10, size=256)

    def without_redis(self, board: Board, rules: AntiCheat, submissions: Sequence[Submission]) -> Refusals:
        """Checks bounds and tickets."""
        found = (self._broken_rule(board, rules, submission) for submission in submissions)
        return mark_refused(
            submissions, {position: refusal for position, refusal in enumerate(found) if refusal}
        )

    def against_board(
        self, board: Board, submissions: Sequence[Submission], *, late: bool = False
    ) -> Refusals:
        """The checks that ask Redis. Nothing is recorded unless all of them could run.

        `late` scores arrive in any order, so a jump may only mean that an earlier score is still queued. It is held.
        Raises `IncompleteBoard` in place of judging a jump against a standing that is known to lack scores.
        """
        rules = board.settings.anti_cheat or _NO_RULES
        refusals: Refusals = {}
        if rules.max_per_hour:
            for position, wait in enumerate(self._limiter.take(board, submissions, rules.max_per_hour)):
                if wait:
                    message = "The player has sent too many scores in the last hour"
                    refusals[position] = TooManyRequests(message, retry_after=wait, code="rate_limited")
        if rules.max_jump or rules.outliers or board.settings.operator is Operator.SUM:
            self._compare_with_standings(board, rules, submissions, refusals, late)
        return mark_refused(submissions, refusals)

    def _broken_rule(self, board: Board, rules: AntiCheat, submission: Submission) -> Refusal | None:
        score, decimals = submission.values[0], board.settings.decimals
        too_low = rules.min_score is not None and score < scale(rules.min_score, decimals, "minScore")
        if too_low or (rules.max_score is not None and score > scale(rules.max_score, decimals, "maxScore")):
            return RuleViolation(
                "score is outside the board's bounds", field="score", code="score_out_of_bounds"
            )
        return self._ticket_refusal(board, rules.tickets, submission) if rules.tickets else None

    def _ticket_refusal(self, board: Board, rule: TicketRule, submission: Submission) -> Refusal | None:
        if submission.ticket is None:
            code, message = "ticket_required", "This board needs a play ticket with each score"
        elif (issued_at := self._tickets.issued_at(board, submission.player_id, submission.ticket)) is None:
            code, message = "ticket_invalid", "The ticket was not issued for this player on this board"
        elif submission.accepted_at < issued_at + rule.min_seconds * SECOND:
            code, message = "played_too_fast", "The score came too soon after its ticket"
        elif submission.accepted_at > issued_at + rule.max_seconds * SECOND:
            code, message = "ticket_expired", "The ticket has expired"
        else:
            return None
        return RuleViolation(message, field="ticket", code=code)

    def _compare_with_standings(
        self,
        board: Board,
        rules: AntiCheat,
        submissions: Sequence[Submission],
        refusals: Refusals,
        late: bool,
    ) -> None:
        """Each score is compared with the standing after the batch's earlier scores, as if they came one by one."""
        ordering, summing = board.ordering, board.settings.operator is Operator.SUM
        sign = 1 if board.settings.order is Order.DESC else -1
        max_jump = rules.max_jump and scale(rules.max_jump, board.settings.decimals, "maxJump")
        standings = self._standings(board, submissions)
        confirm_standing = self._standing_check(board, submissions, dict(standings))
        threshold = self._threshold(board, rules.outliers, sign) if rules.outliers else None
        checked: set[tuple[str, str]] = set()
        for position, submission in enumerate(submissions):
            identity = (submission.player_id, submission.submission_id)
            if position in refusals or submission.verdict is not Verdict.COUNTED or identity in checked:
                continue
            old, new = standings.get(submission.player_id), submission.standing(ordering)
            new = new if old is None else ordering.merge(old, new)
            signed_score = sign * submission.values[0]
            gain = (
                signed_score
                if summing
                else None
                if old is None
                else signed_score - sign * ordering.score(old)
            )
            too_far = bool(max_jump and gain is not None and gain > max_jump)
            if too_far:
                confirm_standing(submission)
            if summing and _leaves_64_bits(ordering.values(new), submission.values):
                message = "score would take the player's total beyond 64 bits"
                refusals[position] = RuleViolation(message, field="score", code="total_out_of_range")
            elif too_far and not late:
                message = "score is too far beyond the player's standing"
                refusals[position] = RuleViolation(message, field="score", code="jump_too_large")
            elif too_far or (
                threshold is not None and signed_score > threshold and (gain is None or gain > 0)
            ):
                submission.verdict = Verdict.HELD
                submission.reason = "jump_too_large" if too_far else "outlier"
                checked.add(identity)
            else:
                standings[submission.player_id] = new
                checked.add(identity)

    def _standings(self, board: Board, submissions: Sequence[Submission]) -> dict[str, bytes]:
        return self._views.open(board, GLOBAL_ALLTIME).standings(list({s.player_id for s in submissions}))

    def _standing_check(
        self, board: Board, submissions: Sequence[Submission], standings: dict[str, bytes]
    ) -> Callable[[Submission], None]:
        """The check raises if a player's standing may lack earlier scores. It reads nothing until it is called."""
        ranked_until = cache(lambda: self._deferred.ranked_until(board))
        # The missing scores may have been ranked just after the first read.
        read_again = cache(lambda: self._standings(board, submissions))

        def confirm(submission: Submission) -> None:
            player_id = submission.player_id
            if ranked_until() < submission.accepted_at or read_again().get(player_id) != standings.get(
                player_id
            ):
                raise IncompleteBoard

        return confirm

    def _threshold(self, board: Board, rule: OutlierRule, sign: int) -> int | None:
        key = (board.uid, board.revision)
        if (recent := self._tail_thresholds.get(key)) is not None:
            return recent
        view = self._views.open(board, GLOBAL_ALLTIME)

        def score_at(offset: int) -> int:
            window = view.window(offset, 1, 1, with_metadata=False)
            return sign * board.ordering.score(window.keys[-1]) if window and window.keys else 0

        threshold = outlier_threshold(rule, view.count_before([]).total, score_at)
        if board.live.hot_limit and threshold is not None:
            self._tail_thresholds[key] = threshold
        return threshold


def outlier_threshold(rule: OutlierRule, total: int, score_at: Callable[[int], int]) -> int | None:
    """The best score that is not held, signed so that more is better. `None` on a small board.

        threshold = q99 + tolerance × (q99 − q90)

    q99 and q90 are the scores 1% and 10% of the way down the ranking. Cheats would distort a mean and a deviation,
    so it uses quantiles. Scores are rarely symmetric, so it uses those near the top.
    """
    if total < rule.min_players:
        return None
    top = score_at(total // 100)
    # If the top tenth is all tied, a wider part of the board is measured.
    width = top - score_at(total // 10) or top - score_at(total // 2) or max(abs(top), 1)
    return top + rule.tolerance * width


def overflows(board: Board, standing: bytes | None, submission: Submission) -> bool:
    """Whether the score would take a sum with this standing beyond 64 bits."""
    if standing is None or board.settings.operator is not Operator.SUM:
        return False
    totals = [old + new for old, new in zip(board.ordering.values(standing), submission.values, strict=True)]
    return _leaves_64_bits(totals, submission.values)


def _leaves_64_bits(totals: Sequence[int], amounts: Sequence[int]) -> bool:
    """A total that overflowed during an outage may still take scores that bring it back."""
    pairs = zip(totals, amounts, strict=True)
    return any(
        (total > LARGEST and amount > 0) or (total < SMALLEST and amount < 0) for total, amount in pairs
    )
