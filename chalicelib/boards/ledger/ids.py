"""How an id was first treated, for the checks that can't rely on Redis's idempotency records."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import compress

from chalicelib.boards.ledger.models import PlayerHistory, histories_from
from chalicelib.boards.ledger.ranges import Selection
from chalicelib.boards.ledger.service import Ledger
from chalicelib.boards.model.board import Board
from chalicelib.boards.model.submission import IdempotencyRecord, Submission
from chalicelib.players.store import PlayerStore

Records = list[IdempotencyRecord | None]


@dataclass
class IdLookup:
    """Each method returns one record for each submission, or `None` where it finds no earlier use of the id."""

    ledger: Ledger
    players: PlayerStore

    def among(self, board: Board, submissions: Sequence[Submission], suspects: Iterable[bool]) -> Records:
        """Reads the whole history of each suspect's player. Other ids are found only if they have items."""
        player_ids = list({s.player_id for s in compress(submissions, suspects) if s.may_repeat})
        return self._records(board, submissions, self.ledger.histories(board, player_ids))

    def among_recent(self, board: Board, submissions: Sequence[Submission]) -> Records:
        """Looks only in the latest segments. A repeat that this misses is stored, and does not count."""
        players = Selection.of_players({s.player_id for s in submissions if s.may_repeat})
        recent = self.ledger.stores.segments.read_recent(board, players, board.settings.log_partitions_in_use)
        return self._records(board, submissions, list(histories_from(recent).values()))

    def _records(
        self, board: Board, submissions: Sequence[Submission], histories: list[PlayerHistory]
    ) -> Records:
        records: Records = (
            self.ledger.stores.seen.get(board, submissions)
            if board.has_seen_ids
            else [None] * len(submissions)
        )
        if histories:
            players = self.players.consistent([history.player_id for history in histories])
            firsts = {
                history.player_id: history.first_by_id(players[history.player_id]) for history in histories
            }
            for position, submission in enumerate(submissions):
                first = firsts.get(submission.player_id, {}).get(submission.submission_id)
                if first and first.may_repeat and submission.may_repeat:
                    records[position] = first.idempotency_record()
        return records
