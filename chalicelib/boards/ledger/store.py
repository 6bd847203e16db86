"""The `ledger` table.

    pk                                   sk                              holds
    board ␟ uid ␟ partition              player ␟ "s" ␟ id ␟ sequence    a submission
    board ␟ uid ␟ partition              player ␟ "d" ␟ id               a decision
    board ␟ uid ␟ partition ␟ "seen"     idempotency key                 the id's idempotency record
    board ␟ uid ␟ "held"                 sequence, idempotency key       a submission that waits for review
    board ␟ uid ␟ "in-use"               partition                       nothing: the partition has items

A board is spread over partitions by player, so a player's items and a board's players are both consistent
queries. An index on the player's digest lists a player's boards. The "seen" items exist because one call can
fetch a hundred known keys, but can't run a hundred queries.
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
_decode_seen = msgspec.json.Decoder(IdempotencyRecord).decode


class Ledger:
    def __init__(self, table: Table) -> None:
        self._table = table
        self.partitions = range(PARTITIONS)
        # By board uid, the partitions that this process knows to be listed as in use.
        self._listed: LRUCache[str, set[int]] = LRUCache(10_000)

    def partitions_in_use(self, board: Board) -> set[int]:
        """So that a small board is rebuilt or verified with a few queries, and not one for each partition."""
        if not board.lists_partitions:
            return set(self.partitions)
        return {int(item["sk"]) for item in self._table.query(_pk(board.name, board.uid, _IN_USE))}

    def append(self, board: Board, submissions: Sequence[Submission]) -> None:
        self._list_partitions(board, (submission.player_id for submission in submissions))
        self._table.put_many(_item(board, s.player_id, _submission_sk(s), s) for s in submissions)
        held = [(_held_key(board, s), s) for s in submissions if s.verdict is Verdict.HELD]
        self._table.put_many({"pk": pk, "sk": sk, "doc": _encode(s).decode()} for (pk, sk), s in held)

    def lacking(self, board: Board, submissions: Sequence[Submission]) -> list[Submission]:
        keys = [(_player_pk(board, s.player_id), _submission_sk(s)) for s in submissions]
        present = self._table.get_many(keys)
        return [submission for submission, key in zip(submissions, keys, strict=True) if key not in present]

    def held(self, board: Board, after: str | None, limit: int) -> list[tuple[str, Submission]]:
        """Oldest first, each with the value of `after` that goes on from it."""
        items = self._table.query(_pk(board.name, board.uid, _HELD), after=after, page_size=limit)
        return [(item["sk"], _decode_submission(item["doc"])) for item in islice(items, limit)]

    def release(self, board: Board, submissions: Iterable[Submission]) -> None:
        """Takes them off the list of held scores."""
        self._table.delete_many(_held_key(board, s) for s in submissions if s.verdict is Verdict.HELD)

    def note_seen(self, board: Board, submissions: Iterable[Submission]) -> None:
        keyed = ((_seen_key(board, submission), submission) for submission in submissions)
        self._table.put_many(
            {"pk": pk, "sk": sk, "doc": _encode(submission.idempotency_record()).decode()}
            for (pk, sk), submission in keyed
        )

    def seen(self, board: Board, submissions: Sequence[Submission]) -> list[IdempotencyRecord | None]:
        keys = [_seen_key(board, submission) if submission.may_repeat else None for submission in submissions]
        items = self._table.get_many(key for key in keys if key)
        return [_decode_seen(items[key]["doc"]) if key in items and key else None for key in keys]

    def decide(self, board: Board, decision: Decision, replacing: Decision | None) -> bool:
        """False if another decision than `replacing` has been stored meanwhile."""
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
        """Whole histories, of about `items` items in all, and where to go on (`None` at the partition's end)."""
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
        """Names and uids. The index can lag, so whoever needs every board asks again later."""
        items = self._table.query_index("by_player", "player", player_digest(player_id).hex())
        return {(name, uid) for name, uid, _ in (item["pk"].split(SEPARATOR) for item in items)}

    def remove(self, board: Board, removed: PlayerHistory, ids_kept: set[str]) -> None:
        pk = _player_pk(board, removed.player_id)
        self.release(board, removed.submissions)
        self._table.delete_many(
            _seen_key(board, s) for s in removed.submissions if s.submission_id not in ids_kept
        )
        self._table.delete_many((pk, _decision_sk(decision)) for decision in removed.decisions.values())
        self._table.delete_many((pk, _submission_sk(submission)) for submission in removed.submissions)

    def purge(self, name: str, uid: str, partition: int) -> Iterator[None]:
        """Deletes a partition of a deleted board, and yields after each page."""
        lists = [_pk(name, uid, _HELD), _pk(name, uid, _IN_USE)] if partition == 0 else []
        for pk in (_pk(name, uid, partition), _seen_pk(name, uid, partition), *lists):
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
    # The verdict is in the key so that a message which is judged twice never overwrites what it first wrote.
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


def _seen_key(board: Board, submission: Submission) -> Key:
    mark = idempotency_key(submission.player_id, submission.submission_id)
    return _seen_pk(board.name, board.uid, spread(mark, PARTITIONS)), mark.hex()


def _held_key(board: Board, submission: Submission) -> Key:
    mark = idempotency_key(submission.player_id, submission.submission_id)
    return _pk(board.name, board.uid, _HELD), f"{submission.sequence:016x}{mark.hex()}"


def _player_pk(board: Board, player_id: str) -> str:
    return _pk(board.name, board.uid, spread(player_digest(player_id), PARTITIONS))


def _pk(name: str, uid: str, partition: int | str) -> str:
    return f"{name}{SEPARATOR}{uid}{SEPARATOR}{partition}"


def _seen_pk(name: str, uid: str, partition: int) -> str:
    return f"{_pk(name, uid, partition)}{SEPARATOR}seen"
