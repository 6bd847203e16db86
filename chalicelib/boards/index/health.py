"""Whether Redis still has everything that it once confirmed."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from chalicelib.boards.index.models import WriteReceipt
from chalicelib.boards.index.store.receipts import WriteReceipts
from chalicelib.boards.index.store.shards import Shards
from chalicelib.boards.model.board import Layout, ShardState
from chalicelib.clock import HOUR, Clock


@dataclass
class Integrity:
    """A shard found to have lost a write is marked damaged, and from then on refuses to be read."""

    shards: Shards
    witnesses: WriteReceipts
    clock: Clock

    def states(self, layout: Layout) -> set[ShardState]:
        return self._confirm([layout], self.witnesses.all(layout))[layout]

    def states_of_all(self, layouts: Sequence[Layout]) -> dict[Layout, set[ShardState]]:
        """`layouts` are all that are in use. Witnesses that have no more to tell are removed."""
        witnesses = self.witnesses.all()
        states = self._confirm(layouts, witnesses)
        in_use = {layout.generation for layout in layouts}
        sound = {x.generation for x in layouts if states[x] <= {ShardState.READY, ShardState.BUILDING}}
        # Redis loses only its latest writes, so a shard's newest confirmed write speaks for the earlier ones.
        newest: dict[tuple[str, int], tuple[int, tuple[str, str]]] = {}
        for witness in witnesses:
            for shard, number in witness.writes:
                own = (witness.generation, shard)
                newest[own] = max(newest.get(own, (0, witness.key)), (number, witness.key))
        needed = {key for _, key in newest.values()}
        long_ago = self.clock.wall() - HOUR
        self.witnesses.remove(
            witness
            for witness in witnesses
            if (witness.generation in sound and witness.key not in needed)
            or (witness.generation not in in_use and witness.written_at < long_ago)
        )
        return states

    def _confirm(
        self, layouts: Sequence[Layout], witnesses: list[WriteReceipt]
    ) -> dict[Layout, set[ShardState]]:
        writes: dict[str, dict[int, list[int]]] = defaultdict(lambda: defaultdict(list))
        for witness in witnesses:
            for shard, number in witness.writes:
                writes[witness.generation][shard].append(number)
        return self.shards.confirm({layout: writes[layout.generation] for layout in layouts})
