"""Replay: making again, in place, the writes that a failover or a rollback took from a board's shards.

A shard loses a score's standings, idempotency record and id hash together. So applying a segment again adds exactly
the scores that are missing, even to a sum. The board stays readable, and no period closes meanwhile.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from more_itertools import sliced

from chalicelib import telemetry
from chalicelib.boards.catalog import Catalog
from chalicelib.boards.index.applier import Recorded, ScoreApplier
from chalicelib.boards.index.models import RankingChange, RankingListener, Write
from chalicelib.boards.index.store.receipts import Replay
from chalicelib.boards.index.store.shards import Shards
from chalicelib.boards.ledger.planning import REPLAY_TIME
from chalicelib.boards.ledger.service import Ledger
from chalicelib.boards.model.board import Board, Conversion, ShardState
from chalicelib.clock import Clock

_SEGMENTS_AT_ONCE = 50
# A replay must fit in one function's time.
_MOST_SEGMENTS = 20_000


@dataclass
class Replayer:
    catalog: Catalog
    shards: Shards
    ledger: Ledger
    applier: ScoreApplier
    clock: Clock
    listener: RankingListener

    def begin(self, board: Board) -> Board:
        def catching_up(current: Board) -> dict[str, Any]:
            # Redis may have lost some of its list of queued batches too.
            untracked_until = max(current.untracked_until, self.clock.now())
            return {} if current.catching_up else {"catching_up": True, "untracked_until": untracked_until}

        begun = self.catalog.change(board, catching_up)
        self.listener(RankingChange(begun))  # So that sockets are told.
        return begun

    def catch_up(self, board: Board) -> bool:
        """Returns false if only a rebuild can restore the live layout."""
        board, receipts = self.begin(board), self.shards.receipts
        while True:
            pending = receipts.pending(board.live)
            inspection = self.shards.inspect(board.live, pending)
            if inspection.states == {ShardState.READY}:
                self.listener(RankingChange(self.catalog.change(board, _caught_up), rebuilt=True))
                telemetry.count("Replays")
                return True
            if inspection.states != {ShardState.READY, ShardState.BEHIND}:
                return False
            lost = [receipt for receipt in pending if not inspection.lost.isdisjoint(receipt.writes)]
            lost_writes = set(inspection.lost)
            confirmed = self._lost_after_confirming(board, lost_writes)
            if confirmed is None or not self._replay(
                board, [*confirmed, *(r.replay for r in lost if r.replay)]
            ):
                return False
            receipts.forget_lost(board.live.generation, lost_writes, inspection.latest)
            receipts.delete(lost)

    def _lost_after_confirming(self, board: Board, lost: set[Write]) -> list[Replay] | None:
        """For a rollback past the minute's check. Adds to `lost` the confirmed writes that are gone."""
        generation, receipts = board.live.generation, self.shards.receipts
        confirmed = receipts.confirmed([generation])[generation]
        if lost.isdisjoint(confirmed.newest.items()):
            return []
        kept = receipts.kept(generation, confirmed)
        if kept is None:
            return None
        asked = [*confirmed.newer_after.items(), *(write for writes, _ in kept for write in writes)]
        lost |= self.shards.lost_among(generation, asked)
        return [replay for writes, replay in kept if not lost.isdisjoint(writes)]

    def _replay(self, board: Board, replays: Sequence[Replay]) -> bool:
        segments = sorted({segment for replay in replays for segment in replay.segments})
        digests = {digest for replay in replays for digest in replay.players}
        if len(segments) > _MOST_SEGMENTS or not all(self._can_replay(board, replay) for replay in replays):
            return False
        self.applier.players.copy_some(digests)  # The copy of a ban may have been lost with it.
        for some in sliced(segments, _SEGMENTS_AT_ONCE):
            submissions = self.ledger.stores.segments.find(board, some)
            if submissions is None:
                return False
            known = range(len(submissions)) if board.has_seen_ids else ()
            self.applier.apply(board, Recorded(submissions, some, known))
        self.applier.recomputer.recompute(board, self.ledger.by_digests(board, digests))
        telemetry.logger.info("Replayed lost writes", extra={"board": board.name, "segments": len(segments)})
        return True

    def _can_replay(self, board: Board, replay: Replay) -> bool:
        # The write may belong in a sealed ranking. That must not change, because its archive may be half written.
        if max(replay.sealed_until, board.archived_until) < board.sealed_until:
            return False
        # A digest finds no item of format 1, and no erased submission once compaction has removed it.
        can_find = board.conversion is not Conversion.PENDING and replay.at > self.clock.now() - REPLAY_TIME
        return can_find or not replay.players


def _caught_up(_: Board) -> dict[str, Any]:
    return {"catching_up": False}
