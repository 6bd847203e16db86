"""The keeper: moves entries between Redis and the tail, and keeps the histogram's buckets small.

A part has one keeper at a time, and nothing else writes to its tail. A move is *claim* (Redis), write (DynamoDB),
*commit* (Redis). Until the commit, the players stay resident and readers ignore their items, so a keeper may die
at any step: the next one inherits the claim and writes the same players again.
"""

import heapq
import secrets
from dataclasses import dataclass
from itertools import islice

from chalicelib import telemetry
from chalicelib.backends.tasks.models import RetryLater
from chalicelib.backends.tasks.runner import TIME_SLICE
from chalicelib.boards.index.store.receipts import WriteReceipts
from chalicelib.boards.tail.histogram import Histogram, Miscounted, separator
from chalicelib.boards.tail.models import LEASE, PLAYERS_PER_CLAIM, EvictionBatch, Lease, Part
from chalicelib.boards.tail.store.items import TailItems
from chalicelib.boards.tail.store.leases import Leases
from chalicelib.boards.tail.tasks import EvictTail
from chalicelib.clock import Clock
from chalicelib.errors import Unavailable

# The rest of the lease is for a call that has begun to end, however often it is retried.
_WRITING_TIME = LEASE // 3
_RECOUNTS_PER_ROUND = 8


@dataclass
class Evictor:
    leases: Leases
    items: TailItems
    receipts: WriteReceipts
    clock: Clock

    def run(self, task: EvictTail) -> None:
        """One time slice. While a backlog is left, writes and `CheckBoard` start the task again."""
        deadline = self.clock.wall() + TIME_SLICE
        if self.evict(task.part, TIME_SLICE) and self.clock.wall() > deadline:
            raise RetryLater(0)

    def evict(self, part: Part, time_allowed: int) -> bool:
        """False if another keeper has the part, or a store failed. The schedule then asks again."""
        lease, deadline = Lease(part, secrets.token_hex(8)), self.clock.wall() + time_allowed
        try:
            while True:
                write_by = self.clock.wall() + _WRITING_TIME
                claim = self.leases.claim(lease)
                if claim is None:
                    return False
                if not self._round(lease, claim, write_by) or self.clock.wall() > deadline:
                    self.leases.release(lease)
                    return True
        except Unavailable as error:  # The lease is left to run out: a write may still be on its way.
            telemetry.logger.warning("A tail was left untended", exc_info=error)
        except Miscounted:
            telemetry.logger.error("A tail and its histogram disagree", extra={"ranking": part.ranking})
            self.leases.condemn(lease)
        return False

    def _round(self, lease: Lease, claim: EvictionBatch, write_by: int) -> bool:
        """Whether there may be more to do."""
        histogram, version = Histogram.unpack(claim.histogram, claim.hot), claim.version
        if claim.residents:
            version = self._settle(lease, claim, histogram, write_by)
        # Nothing is claimed now, so DynamoDB holds exactly what the histogram counts.
        runs = histogram.overfull()
        for run in runs[:_RECOUNTS_PER_ROUND]:
            histogram.recount(run, self.items.between(lease.part, run.start, run.end))
        if runs:
            self.leases.commit(lease, version, histogram.pack(), [])
        if claim.floor is not None and claim.hot < lease.part.fewest_hot:
            self._refill(lease, claim.floor, min(lease.part.most_hot - claim.hot, PLAYERS_PER_CLAIM))
            return True
        return claim.inherited or len(claim.residents) == PLAYERS_PER_CLAIM or len(runs) > _RECOUNTS_PER_ROUND

    def _settle(self, lease: Lease, claim: EvictionBatch, histogram: Histogram, write_by: int) -> int:
        """Gives DynamoDB the standings below the floor, and takes from it those that have risen or are gone."""
        part, floor = lease.part, claim.floor
        settled = []
        writes: dict[str, bytes] = {}
        removed, added = [], []
        for resident in claim.residents:
            player_id, standing, stored = resident
            in_tail = floor is not None and part.key(player_id, standing) >= floor
            wanted = standing if in_tail else b""
            settled.append(resident._replace(stored=wanted))
            if wanted != stored or claim.inherited:
                writes[player_id] = wanted
                removed += [part.key(player_id, stored)] if stored else []
                added += [part.key(player_id, wanted)] if wanted else []
        if writes:
            # A Redis that forgets this claim would not know of the items, so it must be found out.
            self.receipts.add(None, part.layout, [(part.shard, claim.write)])
            if not any(histogram.counts):
                self.items.register(part)
            self.items.write(part, writes, write_by)
            histogram.change(sorted(removed), sorted(added))
        return self.leases.commit(lease, claim.version, histogram.pack(), settled)

    def _refill(self, lease: Lease, floor: bytes, count: int) -> None:
        part = lease.part
        keys = list(islice(heapq.merge(*self.items.stripes_from(part, floor, True, count + 1)), count + 1))
        standings = self.items.get({part: [part.player(key) for key in keys[:count]]})[part]
        self.leases.refill(lease, standings, separator(*keys[-2:]) if len(keys) > count else None)
