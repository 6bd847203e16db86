"""Writing one file of a job's output. The files are independent, so they can be written in any order, or twice."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from more_itertools import map_reduce
from msgspec.structs import replace

from chalicelib.boards.ledger.models import PlayerHistory, Summary, histories_from
from chalicelib.boards.ledger.ranges import EVERYONE, Range, Selection
from chalicelib.boards.ledger.retention import after_expiry
from chalicelib.boards.ledger.store.all import LedgerStores
from chalicelib.boards.ledger.store.manifest import Job, JobKind, Manifest
from chalicelib.boards.ledger.store.runs import Run
from chalicelib.boards.model.board import Board
from chalicelib.boards.model.rankings import Ranking, is_archived
from chalicelib.boards.model.submission import Submission
from chalicelib.players.store import PlayerStore

_SAMPLE_ROWS = 5000


@dataclass
class RunMerger:
    stores: LedgerStores
    players: PlayerStore

    def write_file(self, board: Board, manifest: Manifest, job: Job, file: int) -> None:
        output, inputs = job.output, [run for run in manifest.runs if run.name in job.inputs]
        players = output.players.part(file, output.files)
        if job.kind is JobKind.CHECKPOINT:
            summaries = self._summaries(board, manifest, inputs, players)
            self.stores.runs.write_summaries(board, output, file, summaries)
            return
        selection = Selection.of_range(players)
        found = self.stores.erasures.applied(
            board, players, output.erased_until, self.stores.runs.submissions(board, inputs, selection)
        )
        if job.kind is JobKind.MERGE:
            merged = [s for history in histories_from(found).values() for s in history.submissions]
        else:
            merged = self._after_expiry(board, job, selection, found)
        self.stores.runs.write_submissions(board, output, file, merged)

    def count_players(self, board: Board, runs: Sequence[Run]) -> int:
        """An estimate, from the players at the start of the range."""
        sample = EVERYONE.first_page(sum(run.rows for run in runs), _SAMPLE_ROWS)
        found = {
            submission.player_id
            for submission in self.stores.runs.submissions(board, runs, Selection.of_range(sample))
        }
        return len(found) * EVERYONE.stop // sample.stop

    def _after_expiry(
        self, board: Board, job: Job, players: Selection, found: list[Submission]
    ) -> list[Submission]:
        histories = histories_from(found, self.stores.decisions.read(board, players))
        records, later = self.players.sanctions(histories), self._ids_outside(board, job, players)
        kept = [
            submission
            for name, history in histories.items()
            for submission in after_expiry(
                history, board.ordering, records[name], job.cutoff, later.get(name, ())
            )
        ]
        if board.has_seen_ids:
            ids = {(s.player_id, s.submission_id) for s in kept}
            self.stores.seen.remove(board, (s for s in found if (s.player_id, s.submission_id) not in ids))
        return kept

    def _ids_outside(self, board: Board, job: Job, players: Selection) -> dict[str, list[str]]:
        """By player, the ids in the log and in the runs that were added after the job was planned."""
        stores = self.stores
        in_log = stores.segments.read(board, players, stores.manifests.get(board).log_partitions)
        runs = [run for run in stores.manifests.get(board).runs if run.name not in job.inputs]
        found = [*in_log, *self.stores.runs.submissions(board, runs, players)]
        return map_reduce(found, lambda s: s.player_id, lambda s: s.submission_id)

    def _summaries(
        self, board: Board, manifest: Manifest, inputs: list[Run], players: Range
    ) -> list[Summary]:
        """The old checkpoint with the inputs added. Where a summary no longer holds, it is made from the runs."""
        selection, old = Selection.of_range(players), manifest.checkpoint
        decisions = self.stores.decisions.read(board, selection)
        earlier = self.stores.runs.summaries(board, old, selection) if old else ()
        histories = histories_from(self.stores.runs.submissions(board, inputs, selection), decisions, earlier)
        records = self.players.sanctions(histories)
        if changed := [
            name for name, history in histories.items() if not history.summary_holds(records[name])
        ]:
            runs = [*(run for run in manifest.runs if run.checkpointed), *inputs]
            whole = histories_from(
                self.stores.runs.submissions(board, runs, Selection.of_players(changed)), decisions
            )
            histories |= {name: whole.get(name) or PlayerHistory(name) for name in changed}

        @cache
        def is_open(ranking: Ranking) -> bool:
            return not is_archived(board, ranking)

        summaries = []
        for player_id, history in histories.items():
            player = replace(records[player_id], banned=False)
            standings = {
                r: s for r, s in history.standings(board.ordering, player).items() if s and is_open(r)
            }
            # A summary with no standings still says that a later approval must read the runs.
            if history.summary or history.first_by_id(player):
                ids = history.used_ids(player)
                summaries.append(Summary(player_id, standings, ids.hashes, ids.newest, history.basis(player)))
        return summaries
