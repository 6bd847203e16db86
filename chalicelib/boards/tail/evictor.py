"""Moves entries between Redis and the tail, and keeps the histogram's buckets small.

A shard has one evictor at a time, and nothing else writes to its tail. The evictor begins a batch in Redis, writes it
to DynamoDB, and commits it in Redis. Until the commit, the players stay cached and readers ignore their items. An
evictor may therefore die at any step: the next one resumes the batch and writes the same players again.
It may also stall for any time: batches are numbered, and DynamoDB refuses a write once a later batch has written.
"""

import heapq
import secrets
from dataclasses import dataclass
from itertools import islice

from chalicelib import telemetry
from chalicelib.backends.tasks.models import RetryLater
from chalicelib.backends.tasks.runner import TIME_SLICE
from chalicelib.boards.index.store.receipts import WriteReceipts
from chalicelib.boards.tail.histogram import CountMismatch, Histogram, separator
from chalicelib.boards.tail.models import PLAYERS_PER_BATCH, EvictionBatch, EvictorLease, TailShard
from chalicelib.boards.tail.store.eviction import EvictionStore
from chalicelib.boards.tail.store.items import FencedOut, TailItems
from chalicelib.boards.tail.tasks import EvictTail
from chalicelib.clock import Clock
from chalicelib.errors import Unavailable

_RECOUNTS_PER_BATCH = 8


@dataclass
class Evictor:
    store: EvictionStore
    items: TailItems
    receipts: WriteReceipts
    clock: Clock

    def run(self, task: EvictTail) -> None:
        """Evicts for one time slice, and asks for another if it used all of it."""
        deadline = self.clock.wall() + TIME_SLICE
        if self.evict(task.shard) and self.clock.wall() > deadline:
            raise RetryLater(0)

    def evict(self, shard: TailShard, time_allowed: int = TIME_SLICE) -> bool:
        """False if another evictor has the lease, or a store failed. `CheckBoard` then starts another eviction."""
        lease, deadline = EvictorLease(shard, secrets.token_hex(8)), self.clock.wall() + time_allowed
        try:
            while True:
                batch = self.store.begin_batch(lease)
                if batch is None:
                    return False
                if not self._process(lease, batch) or self.clock.wall() > deadline:
                    self.store.release(lease)
                    return True
        except Unavailable as error:  # The lease is left to expire, which spaces out the retries.
            telemetry.logger.warning("An eviction was interrupted", exc_info=error)
        except FencedOut:
            # If this evictor still has the lease, Redis has lost the later batch.
            telemetry.logger.warning("A tail refused an outdated write", extra={"ranking": shard.ranking})
            self.store.mark_damaged(lease)
        except CountMismatch:
            telemetry.logger.error("A tail and its histogram disagree", extra={"ranking": shard.ranking})
            self.store.mark_damaged(lease)
        return False

    def _process(self, lease: EvictorLease, batch: EvictionBatch) -> bool:
        """Returns whether there may be more to do."""
        histogram, version = Histogram.unpack(batch.histogram, batch.hot), batch.version
        if batch.players:
            version = self._write_back(lease, batch, histogram)
        # With the batch committed, DynamoDB holds exactly what the histogram counts.
        runs = histogram.overfull()
        for run in runs[:_RECOUNTS_PER_BATCH]:
            histogram.recount(run, self.items.between(lease.shard, run.start, run.end))
        if runs:
            self.store.commit(lease, version, histogram.pack(), [])
        if batch.cutoff is not None and batch.hot < lease.shard.min_hot:
            self._refill(lease, batch.cutoff, min(lease.shard.max_hot - batch.hot, PLAYERS_PER_BATCH))
            return True
        return batch.resumed or len(batch.players) == PLAYERS_PER_BATCH or len(runs) > _RECOUNTS_PER_BATCH

    def _write_back(self, lease: EvictorLease, batch: EvictionBatch, histogram: Histogram) -> int:
        """Stores the standings below the cutoff, and deletes the other players' items. Returns the new version."""
        shard, cutoff = lease.shard, batch.cutoff
        writes: dict[str, bytes] = {}
        players, removed, added = [], [], []
        for player in batch.players:
            player_id, standing, stored = player
            in_tail = cutoff is not None and shard.key(player_id, standing) >= cutoff
            wanted = standing if in_tail else b""
            players.append(player._replace(stored=wanted))
            if wanted != stored or batch.resumed:
                writes[player_id] = wanted
                removed += [shard.key(player_id, stored)] if stored else []
                added += [shard.key(player_id, wanted)] if wanted else []
        if writes:
            # If Redis loses this batch it won't know of the items. The receipt lets the schedule notice that.
            self.receipts.add(None, shard.layout, [(shard.index, batch.write_number)])
            if not self.items.is_open(shard):
                self.items.open(shard, batch.number)
                # The fence may have been missing because the tail was purged. The lease is then gone too.
                self.store.require_lease(lease)
            self.items.write(shard, writes, batch.number)
            histogram.change(sorted(removed), sorted(added))
        return self.store.commit(lease, batch.version, histogram.pack(), players)

    def _refill(self, lease: EvictorLease, cutoff: bytes, count: int) -> None:
        shard = lease.shard
        keys = list(islice(heapq.merge(*self.items.stripes_from(shard, cutoff, True, count + 1)), count + 1))
        standings = self.items.get({shard: [shard.player(key) for key in keys[:count]]})[shard]
        self.store.refill(lease, standings, separator(*keys[-2:]) if len(keys) > count else None)
