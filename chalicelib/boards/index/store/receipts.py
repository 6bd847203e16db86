"""Write receipts, which show whether Redis has lost a write, and how to replay it. They are in the `data` table.

A failover or a restore loses the latest writes, and the rest still looks complete. So a shard numbers and logs
each write. The number is stored here before the queue message is acknowledged, and looked up in the log later.

    pk                        sk                 holds
    witness#0 to witness#7    generation#id      a receipt that the minute's check has yet to confirm
    confirmed#generation      writes             the newest confirmed write of each shard
    confirmed#generation      a random name      the receipts that one check confirmed, for up to an hour
"""

import random
import secrets
import zlib
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass

import msgspec
from more_itertools import constrained_batches
from msgspec.structs import replace

from chalicelib.backends.dynamodb import EXPIRY_ATTRIBUTE, Key, Table
from chalicelib.backends.records import revise
from chalicelib.boards.index.models import Write, Writes
from chalicelib.boards.ledger.planning import REPLAY_TIME
from chalicelib.boards.ledger.store.segments import SegmentId
from chalicelib.boards.model.board import Layout
from chalicelib.clock import SECOND, Clock

# No shard gives this number, so a receipt for it can never be confirmed.
LOST = 2**53
_PARTITIONS = 8
_BYTES_PER_ITEM = 350_000

# For each shard, a write's number.
Newest = dict[int, int]


class Replay(msgspec.Struct, frozen=True, omit_defaults=True):
    """How to make a write again: apply these segments, or recompute the players with these digests."""

    # When the write was made, and up to when the board was then sealed.
    at: int
    sealed_until: int
    segments: list[SegmentId] = []
    players: list[bytes] = []


class WriteReceipt(msgspec.Struct, frozen=True):
    key: Key
    generation: str
    writes: Writes
    # `None` in receipts of release 0.1.0 and of evictions.
    board: str | None
    has_tail: bool
    # `None` if only a rebuild can make up for the write.
    replay: Replay | None


class Confirmed(msgspec.Struct, frozen=True, omit_defaults=True):
    """Redis loses only its latest writes, so a shard that has a write also has all those before it."""

    newest: Newest = {}
    # The receipts of the writes after these are kept, in the items named by `older` and `newer`.
    replayable_after: Newest = {}
    older: list[str] = []
    newer: list[str] = []
    # When `newer` was begun, and what `newest` then was.
    newer_since: int = 0
    newer_after: Newest = {}


_Kept = tuple[Writes, Replay]
_decode_confirmed = msgspec.json.Decoder(Confirmed).decode


@dataclass
class WriteReceipts:
    table: Table
    clock: Clock

    def add(self, board: str | None, layout: Layout, writes: Writes, replay: Replay | None = None) -> None:
        if writes:
            pk, sk = f"witness#{random.randrange(_PARTITIONS)}", f"{layout.generation}#{secrets.token_hex(8)}"
            item = {"pk": pk, "sk": sk, "doc": _text(writes)}
            owner = {} if board is None else {"board": board, "has_tail": bool(layout.hot_limit)}
            # A tail in DynamoDB does not go back in time with Redis, so the two could disagree after a replay.
            source = {"replay": _text(replay)} if replay and not layout.hot_limit else {}
            self.table.put({**item, **owner, **source})

    def add_missed(self, board: str, layout: Layout) -> None:
        """Records a write that the layout could not take. The layout is then rebuilt, even if Redis recovers."""
        self.add(board, layout, [(0, LOST)])

    def pending(self, layout: Layout | None = None) -> list[WriteReceipt]:
        prefix = f"{layout.generation}#" if layout else ""
        return [
            WriteReceipt(
                (item["pk"], item["sk"]),
                item["sk"].partition("#")[0],
                msgspec.json.decode(item["doc"], type=Writes),
                item.get("board"),
                item.get("has_tail", False),
                msgspec.json.decode(item.get("replay", "null"), type=Replay | None),
            )
            for partition in range(_PARTITIONS)
            for item in self.table.query(f"witness#{partition}", prefix)
        ]

    def delete(self, receipts: Iterable[WriteReceipt]) -> None:
        self.table.delete_many(receipt.key for receipt in receipts)

    def confirmed(self, generations: Collection[str]) -> dict[str, Confirmed]:
        items = self.table.get_many(map(_confirmed_key, generations))
        return {g: _decode_confirmed(items.get(_confirmed_key(g), {}).get("doc", "{}")) for g in generations}

    def confirm(self, generation: str, receipts: Sequence[WriteReceipt]) -> Newest:
        """Records that the shards have these writes, and returns the newest of each. The receipts may then go."""
        newest, now = _raised({}, (write for r in receipts for write in r.writes)), self.clock.wall()
        names = self._keep(generation, [(r.writes, r.replay) for r in receipts if r.replay], now)
        unreplayable = [write for r in receipts if r.replay is None for write in r.writes]
        dropped: list[str] = []

        def with_these(old: Confirmed) -> Confirmed:
            dropped.clear()
            if now - old.newer_since >= REPLAY_TIME:  # The board was idle, so its receipts may expire.
                dropped.extend((*old.older, *old.newer))
                old = Confirmed(
                    old.newest, _raised(old.replayable_after, old.newest.items()), [], [], now, old.newest
                )
            elif now - old.newer_since >= REPLAY_TIME // 2:
                dropped.extend(old.older)
                replayable_after = _raised(old.replayable_after, old.newer_after.items())
                old = Confirmed(old.newest, replayable_after, old.newer, [], now, old.newest)
            return replace(
                old,
                newest=_raised(old.newest, newest.items()),
                replayable_after=_raised(old.replayable_after, unreplayable),
                newer=[*old.newer, *names],
            )

        if newest:
            self._change(generation, with_these)
            self.table.delete_many((_confirmed_pk(generation), name) for name in dropped)
        return newest

    def confirm_as_lost(self, generation: str) -> None:
        """The layout is then rebuilt, even if Redis recovers."""
        self._change(generation, lambda old: replace(old, replayable_after=old.replayable_after | {0: LOST}))

    def kept(self, generation: str, confirmed: Confirmed) -> list[_Kept] | None:
        """The confirmed receipts. `None` if some have expired."""
        keys = [(_confirmed_pk(generation), name) for name in (*confirmed.older, *confirmed.newer)]
        items = self.table.get_many(keys)
        if len(items) < len(set(keys)):
            return None
        packed = (zlib.decompress(item["receipts"]) for item in items.values())
        return [kept for content in packed for kept in msgspec.msgpack.decode(content, type=list[_Kept])]

    def forget_lost(self, generation: str, lost: Collection[Write], present: Newest) -> None:
        """After a replay, puts a write that the shard has in place of each confirmed one that it lost."""

        def mended(newest: Newest) -> Newest:
            return {shard: present[shard] if (shard, n) in lost else n for shard, n in newest.items()}

        self._change(
            generation,
            lambda old: replace(old, newest=mended(old.newest), newer_after=mended(old.newer_after)),
        )

    def delete_confirmed(self, generation: str) -> None:
        self.table.delete_partition(_confirmed_pk(generation))

    def _keep(self, generation: str, receipts: list[_Kept], now: int) -> list[str]:
        encoded = (msgspec.Raw(msgspec.msgpack.encode(receipt)) for receipt in receipts)
        items = {
            secrets.token_hex(6): zlib.compress(msgspec.msgpack.encode(some), 1)
            for some in constrained_batches(encoded, _BYTES_PER_ITEM)
        }
        # The expiry is for a board that goes idle, and so is not checked again.
        shared = {"pk": _confirmed_pk(generation), EXPIRY_ATTRIBUTE: (now + 2 * REPLAY_TIME) // SECOND}
        self.table.put_many({**shared, "sk": name, "receipts": content} for name, content in items.items())
        return list(items)

    def _change(self, generation: str, edit: Callable[[Confirmed], Confirmed]) -> None:
        revise(
            self.table, _confirmed_key(generation), lambda doc: _text(edit(_decode_confirmed(doc or "{}")))
        )


def _raised(newest: Mapping[int, int], writes: Iterable[Write]) -> Newest:
    raised = dict(newest)
    for shard, number in writes:
        if number > raised.get(shard, 0):
            raised[shard] = number
    return raised


def _confirmed_pk(generation: str) -> str:
    return f"confirmed#{generation}"


def _confirmed_key(generation: str) -> Key:
    return _confirmed_pk(generation), "writes"


def _text(value: object) -> str:
    return msgspec.json.encode(value).decode()
