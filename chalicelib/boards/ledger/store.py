"""The `ledger` table.

    pk                                   sk                              holds
    board ␟ uid ␟ partition              player ␟ "s" ␟ id ␟ sequence    a submission
    board ␟ uid ␟ partition              player ␟ "d" ␟ id               a decision
    board ␟ uid ␟ partition ␟ "seen"     idempotency key                 the id's idempotency record
    board ␟ uid ␟ "held"                 sequence, idempotency key       a submission that waits for review
    board ␟ uid ␟ "in-use"               partition                       nothing: the partition has items

A board is spread over partitions by player, so a player's items and a board's players are both consistent
queries. An index on the player's digest lists a player's boards. Idempotency records are items of their own, so
that one call can fetch a hundred of them by key.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, islice

import msgspec
from cachetools import LRUCache

from chalicelib.backends.dynamodb import ConditionFailed, Item, Key, Table
from chalicelib.boards.ledger.models import Decision, PlayerHistory
from chalicelib.boards.model.board import Board
from chalicelib.boards.model.submission import IdempotencyRecord, Submission, Verdict, idempotency_key
from chalicelib.players.models import player_digest, spread
from chalicelib.text import SEPARATOR

# DynamoDB takes 1,000 writes a second to a partition key.
PARTITIONS = 128

_SUBMISSION, _DECISION, _HELD, _IN_USE = "s", "d", "held", "in-use"
_encode = msgspec.json.Encoder().encode
_decode_submission = msgspec.json.Decoder(Submission).decode
_decode_decision = msgspec.json.Decoder(Decision).decode
_decode_record = msgspec.json.Decoder(IdempotencyRecord).decode


class Ledger:
    def __init__(self, table: Table) -> None:
        self._table = table
        self.partitions = range(PARTITIONS)
        # By board uid, the partitions that this process knows to be listed as in use.
        self._listed: LRUCache[str, set[int]] = LRUCache(10_000)

    def partitions_in_use(self, board: Board) -> set[int]:
        """Lets a small board be rebuilt or verified with a few queries, and not one for each partition."""
        if not board.lists_partitions:
            return set(self.partitions)
        return {int(item["sk"]) for item in self._table.query(_pk(board.name, board.uid, _IN_USE))}

    def append(self, board: Board, submissions: Sequence[Submission]) -> None:
        self._list_partitions(board, (submission.player_id for submission in submissions))
        self._table.put_many(_item(board, s.player_id, _submission_sk(s), s) for s in submissions)
        held = [(_held_key(board, s), s) for s in submissions if s.verdict is Verdict.HELD]
        self._table.put_many({"pk": pk, "sk": sk, "doc": _encode(s).decode()} for (pk, sk), s in held)

    def missing(self, board: Board, submissions: Sequence[Submission]) -> list[Submission]:
        keys = [(_player_pk(board, s.player_id), _submission_sk(s)) for s in submissions]
        present = self._table.get_many(keys)
        return [submission for submission, key in zip(submissions, keys, strict=True) if key not in present]

    def held(self, board: Board, after: str | None, limit: int) -> list[tuple[str, Submission]]:
        """Oldest first. Each comes with the cursor to pass as `after` to continue from it."""
        items = self._table.query(_pk(board.name, board.uid, _HELD), after=after, page_size=limit)
        return [(item["sk"], _decode_submission(item["doc"])) for item in islice(items, limit)]

    def remove_from_held(self, board: Board, submissions: Iterable[Submission]) -> None:
        self._table.delete_many(_held_key(board, s) for s in submissions if s.verdict is Verdict.HELD)

    def put_idempotency_records(self, board: Board, submissions: Iterable[Submission]) -> None:
        keyed = ((_record_key(board, submission), submission) for submission in submissions)
        self._table.put_many(
            {"pk": pk, "sk": sk, "doc": _encode(submission.idempotency_record()).decode()}
            for (pk, sk), submission in keyed
        )

    def idempotency_records(
        self, board: Board, submissions: Sequence[Submission]
    ) -> list[IdempotencyRecord | None]:
        keys = [
            _record_key(board, submission) if submission.may_repeat else None for submission in submissions
        ]
        items = self._table.get_many(key for key in keys if key)
        return [_decode_record(items[key]["doc"]) if key in items and key else None for key in keys]

    def decide(self, board: Board, decision: Decision, replacing: Decision | None) -> bool:
        """Stores the decision in place of `replacing`. Returns false if a different one was stored meanwhile."""
        self._list_partitions(board, [decision.player_id])
        item = _item(board, decision.player_id, _decision_sk(decision), decision)
        try:
            if replacing is None:
                self._table.put(item, "attribute_not_exists(pk)")
            else:
                self._table.put(item, "doc = :seen", {"seen": _encode(replacing).decode()})
        except ConditionFailed:
            return False
        return True

    def history(self, board: Board, player_id: str) -> PlayerHistory:
        return _history(player_id, self._table.query(_player_pk(board, player_id), player_id + SEPARATOR))

    def scan(
        self, board: Board, partition: int, after: str | None, items: int
    ) -> tuple[list[PlayerHistory], str | None]:
        """Whole histories with about `items` items in total, and the next cursor (`None` at the partition's end)."""
        histories: list[PlayerHistory] = []
        found = self._table.query(_pk(board.name, board.uid, partition), after=after, page_size=items + 1)
        for player_id, group in groupby(found, key=lambda item: item["sk"].partition(SEPARATOR)[0]):
            if items <= 0:
                return histories, after
            own = list(group)
            histories.append(_history(player_id, own))
            items, after = items - len(own), own[-1]["sk"]
        return histories, None

    def boards_of(self, player_id: str) -> set[tuple[str, str]]:
        """Each board's name and uid. The index can lag, so a caller that needs every board must ask again later."""
        items = self._table.query_index("by_player", "player", player_digest(player_id).hex())
        return {(name, uid) for name, uid, _ in (item["pk"].split(SEPARATOR) for item in items)}

    def remove(self, board: Board, removed: PlayerHistory, ids_kept: set[str]) -> None:
        pk = _player_pk(board, removed.player_id)
        self.remove_from_held(board, removed.submissions)
        self._table.delete_many(
            _record_key(board, s) for s in removed.submissions if s.submission_id not in ids_kept
        )
        self._table.delete_many((pk, _decision_sk(decision)) for decision in removed.decisions.values())
        self._table.delete_many((pk, _submission_sk(submission)) for submission in removed.submissions)

    def purge(self, name: str, uid: str, partition: int) -> Iterator[None]:
        """Deletes a partition of a deleted board, and yields after each page."""
        lists = [_pk(name, uid, _HELD), _pk(name, uid, _IN_USE)] if partition == 0 else []
        for pk in (_pk(name, uid, partition), _records_pk(name, uid, partition), *lists):
            yield from self._table.delete_pages(pk)

    def _list_partitions(self, board: Board, player_ids: Iterable[str]) -> None:
        """Called before a write, so that no partition holds items without being listed."""
        if not board.lists_partitions:
            return
        if board.uid not in self._listed:
            self._listed[board.uid] = self.partitions_in_use(board)
        listed = self._listed[board.uid]
        if len(listed) < PARTITIONS:
            new = {spread(player_digest(player_id), PARTITIONS) for player_id in player_ids} - listed
            self._table.put_many(
                {"pk": _pk(board.name, board.uid, _IN_USE), "sk": str(number)} for number in new
            )
            listed |= new


def _history(player_id: str, items: Iterable[Item]) -> PlayerHistory:
    history = PlayerHistory(player_id)
    for item in items:
        if item["sk"].split(SEPARATOR)[1] == _SUBMISSION:
            history.submissions.append(_decode_submission(item["doc"]))
        else:
            decision = _decode_decision(item["doc"])
            history.decisions[decision.submission_id] = decision
    return history


def _item(board: Board, player_id: str, sk: str, content: msgspec.Struct) -> Item:
    digest = player_digest(player_id)
    pk = _pk(board.name, board.uid, spread(digest, PARTITIONS))
    return {"pk": pk, "sk": sk, "player": digest.hex(), "doc": _encode(content).decode()}


def _submission_sk(submission: Submission) -> str:
    # The verdict is in the key, so that a redelivery with another verdict does not overwrite the first item.
    verdict = "" if submission.verdict is Verdict.COUNTED else f"-{submission.verdict:d}"
    parts = (
        submission.player_id,
        _SUBMISSION,
        submission.submission_id,
        f"{submission.sequence:016x}{verdict}",
    )
    return SEPARATOR.join(parts)


def _decision_sk(decision: Decision) -> str:
    return SEPARATOR.join((decision.player_id, _DECISION, decision.submission_id))


def _record_key(board: Board, submission: Submission) -> Key:
    key = idempotency_key(submission.player_id, submission.submission_id)
    return _records_pk(board.name, board.uid, spread(key, PARTITIONS)), key.hex()


def _held_key(board: Board, submission: Submission) -> Key:
    key = idempotency_key(submission.player_id, submission.submission_id)
    return _pk(board.name, board.uid, _HELD), f"{submission.sequence:016x}{key.hex()}"


def _player_pk(board: Board, player_id: str) -> str:
    return _pk(board.name, board.uid, spread(player_digest(player_id), PARTITIONS))


def _pk(name: str, uid: str, partition: int | str) -> str:
    return f"{name}{SEPARATOR}{uid}{SEPARATOR}{partition}"


def _records_pk(name: str, uid: str, partition: int) -> str:
    return f"{_pk(name, uid, partition)}{SEPARATOR}seen"
