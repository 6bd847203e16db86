"""Keeping archives equal to the ledger: late scores, retractions, bans and erasure. Rewards are never changed.

An amendment sets a player's entry to what the ledger gives, and never adds to it, so it may run any number of times.
"""

from collections import defaultdict
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal

from msgspec.structs import replace

from chalicelib import telemetry
from chalicelib.amounts import unscale
from chalicelib.backends.chores import Chores
from chalicelib.backends.queues import Queue, Queues
from chalicelib.boards.archive.clean_up import ArchiveCleaner
from chalicelib.boards.archive.edit import ArchiveEdit, EntryChange
from chalicelib.boards.archive.models import Amendment, Archive, Payout
from chalicelib.boards.archive.store.amendments import AmendmentStore
from chalicelib.boards.archive.store.archives import ArchiveStore
from chalicelib.boards.archive.tasks import AmendArchives
from chalicelib.boards.archive.view import ArchivedRanking
from chalicelib.boards.catalog import Catalog
from chalicelib.boards.index.models import RankingChange
from chalicelib.boards.ledger.models import Outcome, PlayerHistory
from chalicelib.boards.ledger.store import Ledger
from chalicelib.boards.model.board import Board, StaleBoard
from chalicelib.boards.model.rankings import Ranking, end_of, is_archived, is_sealed
from chalicelib.boards.model.rewards import contenders, fingerprint_of_wins, rules_for
from chalicelib.clock import Clock
from chalicelib.players.store import PlayerStore

_PLAYERS_PER_TASK = 250
_RANKINGS_PER_TASK = 20
_ROUNDS = 5
# Most rankings close within these. For the rest, the schedule takes over.
_WAIT_SECONDS = (0, 1, 2, 4)


def amendment_tasks(board: Board, players: Mapping[Ranking, set[str]]) -> list[AmendArchives]:
    """Rankings that concern the same players share a task, and so their reads of the ledger."""
    rankings_of = defaultdict(list)
    for ranking, player_ids in players.items():
        rankings_of[tuple(sorted(player_ids))].append(ranking)
    return [
        AmendArchives(
            board.name, board.uid, rankings[r : r + _RANKINGS_PER_TASK], list(ids[p : p + _PLAYERS_PER_TASK])
        )
        for ids, rankings in rankings_of.items()
        for r in range(0, len(rankings), _RANKINGS_PER_TASK)
        for p in range(0, len(ids), _PLAYERS_PER_TASK)
    ]


@dataclass
class ArchiveAmender:
    catalog: Catalog
    ledger: Ledger
    players: PlayerStore
    archives: ArchiveStore
    amendments: AmendmentStore
    sweeping: ArchiveCleaner
    queues: Queues
    chores: Chores
    clock: Clock
    on_amended: Callable[[Board], None]

    def notice(self, change: RankingChange) -> None:
        """Hears of every batch. Its submissions share a few tuples of rankings, so each is looked at once."""
        board = change.board
        groups = {id(submission.rankings): submission.rankings for submission in change.submissions}
        touched = (r for rankings in (*groups.values(), *change.recomputed.values()) for r in rankings)
        if sealed := {ranking for ranking in touched if is_sealed(board, ranking)}:
            players = {r: ids for r, ids in change.players_by_ranking().items() if r in sealed}
            self.queues.send(Queue.TASKS, amendment_tasks(board, players))

    def amend(self, task: AmendArchives) -> None:
        """Goes round until nothing differs, so that a slower function can't leave an older standing behind."""
        board = self.catalog.current(task.board, task.uid)
        if board is None:
            return
        still_closing = [ranking for ranking in task.rankings if not is_archived(board, ranking)]
        rankings = [ranking for ranking in task.rankings if ranking not in still_closing]
        for _ in range(_ROUNDS):
            with suppress(StaleBoard):
                rankings = rankings and self._round(board, rankings, task.player_ids)
        if later := still_closing + rankings:
            self._put_back(replace(task, rankings=later))

    def _put_back(self, task: AmendArchives) -> None:
        if task.waits < len(_WAIT_SECONDS):
            self.queues.send(Queue.TASKS, [replace(task, waits=task.waits + 1)], _WAIT_SECONDS[task.waits])
        else:
            self.chores.add(Queue.TASKS, [task])

    def _round(self, board: Board, rankings: list[Ranking], player_ids: list[str]) -> list[Ranking]:
        """Returns the rankings that differed."""
        histories = {player_id: self.ledger.history(board, player_id) for player_id in player_ids}
        players = self.players.get_durable(player_ids)
        standings = {p: history.standings(board.ordering, players[p]) for p, history in histories.items()}
        differed = []
        for ranking in rankings:
            wanted = {player_id: standings[player_id].get(ranking) for player_id in player_ids}
            erased = {p for p, standing in wanted.items() if players[p].erased_at and standing is None}
            stored = self.archives.get(board.uid, ranking)
            archive = stored if stored and stored.closed_at else self._empty_archive(board, ranking)
            self.amendments.make_anonymous(board.uid, archive, erased)
            edit = ArchiveEdit(self.archives, board.ordering, archive, wanted)
            if edit.changes:
                differed.append(ranking)
                amended = edit.write(self.sweeping.new_batch(board, ranking, edit.most_blobs, edit.replaced))
                # Reported first: a report may come twice, but none may be lost.
                self._report(board, amended, edit.changes, erased)
                late = [
                    c for c in edit.changes if c.standing and not _retracted(histories[c.player_id], ranking)
                ]
                telemetry.count("LateScores", len(late))
                self.archives.replace(board.uid, stored, replace(amended, updated_at=self.clock.now()))
        if differed:
            self.on_amended(board)
        return differed

    def _empty_archive(self, board: Board, ranking: Ranking) -> Archive:
        """Of a ranking that had no entries when it closed, and so paid nobody."""
        now, rules = self.clock.now(), rules_for(board.settings.rewards, ranking.period, ranking.region)
        return Archive(
            ranking=ranking,
            ends_at=end_of(board, ranking),
            begun_at=now,
            rules=rules,
            payout=Payout(),
            closed_at=now,
        )

    def _report(self, board: Board, archive: Archive, changes: list[EntryChange], erased: set[str]) -> None:
        def score(head: bytes | None) -> Decimal | None:
            return (
                None
                if head is None
                else Decimal(unscale(board.ordering.score(head), board.settings.decimals))
            )

        differ, reports = self._winners_differ(board, archive), {}
        for change in changes:
            report = Amendment(
                ranking=archive.ranking,
                amended_at=self.clock.now(),
                winners_differ=differ,
                was_ranked=change.was_ranked,
                player_id=change.player_id,
                previous_score=score(change.old_head),
                score=score(change.standing),
            )
            reports[change.player_id] = report.anonymous() if change.player_id in erased else report
        self.amendments.add(board.uid, archive, reports)
        where = {"board": board.name, "ranking": archive.ranking.name, "winners_differ": differ}
        telemetry.logger.warning("Amended a closed ranking", extra=where)

    def _winners_differ(self, board: Board, archive: Archive) -> bool | None:
        if not archive.rules or archive.payout is None:
            return False
        keys = ArchivedRanking(self.archives, board.ordering, archive).sort_keys()
        reached = fingerprint = 0
        for contender in contenders(archive.rules, board.ordering, keys, archive.total):
            reached, fingerprint = reached + 1, fingerprint ^ fingerprint_of_wins(board.ordering, [contender])
        return None if reached == archive.kept < archive.total else fingerprint != archive.payout.fingerprint


def _retracted(history: PlayerHistory, ranking: Ranking) -> bool:
    """Then an admin changed the entry, and needs no alarm about it."""
    decisions = (history.decisions.get(s.submission_id) for s in history.submissions if ranking in s.rankings)
    return any(decision and decision.outcome is Outcome.RETRACTED for decision in decisions)
