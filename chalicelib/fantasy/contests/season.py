"""Season tables. Each is a `sum` board to which finalized contests add their teams' totals, by user.

A contest that is reopened and finalized again submits only the difference. One that is reopened and voided
subtracts what it had added.
"""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass

from more_itertools import sliced

from chalicelib import telemetry
from chalicelib.amounts import unscale
from chalicelib.auth.models import Caller, KeyRole
from chalicelib.boards.catalog import Catalog
from chalicelib.boards.ingest.models import ScoreRequest
from chalicelib.boards.ingest.service import ScoreSubmitter
from chalicelib.boards.model.sort_key import Operator
from chalicelib.errors import InvalidInput, NotFound, quoted
from chalicelib.fantasy.contests.models import Contest, State
from chalicelib.fantasy.rules.engine import Rules
from chalicelib.fantasy.standings.rankings import SnapshotReader
from chalicelib.fantasy.teams.matrix import MatrixReader
from chalicelib.text import SEPARATOR

_TEAMS_PER_BATCH = 1000


@dataclass
class SeasonTables:
    catalog: Catalog
    submitter: ScoreSubmitter
    matrices: MatrixReader
    reader: SnapshotReader

    def check_board(self, name: str, rules: Rules) -> None:
        try:
            settings = self.catalog.cached(name).settings
        except NotFound:
            raise InvalidInput(f"There is no board {quoted(name)}", field="seasonBoard") from None
        places = rules.places_in_totals
        if settings.operator is not Operator.SUM or settings.decimals < places or settings.subscores:
            message = f"seasonBoard must be a sum board with at least {places} decimals and no subscores"
            raise InvalidInput(message, field="seasonBoard")

    def submit_totals(self, contest: Contest, rules: Rules) -> int:
        """Returns how many totals the board refused. Submission ids make it safe to run twice."""
        if contest.terms.season_board is None or (contest.state is State.VOID and contest.reverted is None):
            return 0
        assert contest.matrix is not None
        caller, refused = Caller(KeyRole.SERVER, contest.history[-1].key_id), 0
        for rows in sliced(range(contest.matrix.teams), _TEAMS_PER_BATCH):
            if requests := self._requests(contest, rules, rows):
                refused += len(self.submitter.submit_batch(caller, dict(enumerate(requests))).refusals)
        if refused:
            telemetry.logger.error("A season board refused totals", extra={"teams": refused})
        return refused

    def _requests(self, contest: Contest, rules: Rules, rows: Sequence[int]) -> list[ScoreRequest]:
        board, matrix, settlement = contest.terms.season_board, contest.matrix, contest.settlement
        assert board is not None and matrix is not None and settlement is not None
        requests = []
        for team_id, user_id, lineup in zip(
            self.matrices.team_ids(matrix, rows),
            self.matrices.user_ids(matrix, rows),
            self.matrices.lineups(matrix, rows[0], rows[-1] + 1),
            strict=True,
        ):
            points = 0
            if contest.state is not State.VOID:
                points += self.reader.total(lineup, settlement.snapshot, matrix, rules)
            if contest.reverted:
                points -= self.reader.total(lineup, contest.reverted.snapshot, matrix, rules)
            if user_id and (points or not contest.reverted):
                team = hashlib.blake2s(f"{contest.contest_id}{SEPARATOR}{team_id}".encode(), digest_size=16)
                submission_id = f"contest-{team.hexdigest()}-{settlement.number}"
                score = unscale(points, rules.total_decimals)
                requests.append(ScoreRequest(board, user_id, score, submission_id=submission_id))
        return requests
