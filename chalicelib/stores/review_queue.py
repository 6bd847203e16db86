"""The held scores that wait for an admin, oldest first. The ledger is the truth; this only finds them."""

from collections.abc import Iterable, Iterator

import msgspec

from chalicelib.boards.board import Board
from chalicelib.boards.submission import Submission, submission_mark
from chalicelib.stores.dynamo import Key, Table


class ReviewQueue:
    def __init__(self, table: Table) -> None:
        self._table = table

    def add(self, board: Board, submissions: Iterable[Submission]) -> None:
        keyed = ((_key(board.uid, submission), submission) for submission in submissions)
        self._table.put_many(
            {"pk": pk, "sk": sk, "doc": msgspec.json.encode(s).decode()} for (pk, sk), s in keyed
        )

    def remove(self, board: Board, submissions: Iterable[Submission]) -> None:
        self._table.delete_many(_key(board.uid, submission) for submission in submissions)

    def waiting(self, board: Board, after: str | None, page_size: int) -> Iterator[tuple[str, Submission]]:
        """Each with the value of `after` that goes on from it."""
        for item in self._table.query(_pk(board.uid), after=after, page_size=page_size):
            yield item["sk"], msgspec.json.decode(item["doc"], type=Submission)

    def purge(self, uid: str) -> None:
        self._table.delete_many((item["pk"], item["sk"]) for item in self._table.query(_pk(uid)))


def _key(uid: str, submission: Submission) -> Key:
    mark = submission_mark(submission.player_id, submission.submission_id)
    return _pk(uid), f"{submission.receipt:016x}{mark.hex()}"


def _pk(uid: str) -> str:
    return f"held#{uid}"
