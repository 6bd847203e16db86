"""The steps that end a contest: freezing its standings with their prizes, and handing the result on."""

from __future__ import annotations

import struct
from collections.abc import Callable, Collection, Iterator
from typing import TYPE_CHECKING

from msgspec.structs import replace

from chalicelib.clock import Clock
from chalicelib.fantasy.contests.contest import Contest, Settlement, State
from chalicelib.fantasy.contests.prizes import payouts
from chalicelib.fantasy.notices import ContestFinalized, Listener
from chalicelib.fantasy.standings.columns import Column, new_token
from chalicelib.fantasy.standings.rankings import RankedInColumns, Ranking
from chalicelib.fantasy.standings.sheets import Sheet, Sheets
from chalicelib.fantasy.standings.snapshots import Snapshot
from chalicelib.fantasy.standings.tallies import tally_of

if TYPE_CHECKING:
    from chalicelib.fantasy.contests.contests import Contests
    from chalicelib.fantasy.contests.season import SeasonTables
    from chalicelib.fantasy.matches.feed import Feed
    from chalicelib.fantasy.standings.ordering import Orderer
    from chalicelib.stores.fantasy.columns import ColumnStore

# Which of these users are banned.
Banned = Callable[[Collection[str]], Collection[str]]

_TEAMS_PER_READ = 500


class Settling:
    def __init__(
        self,
        *,
        contests: Contests,
        feed: Feed,
        orderer: Orderer,
        sheets: Sheets,
        columns: ColumnStore,
        seasons: SeasonTables,
        banned: Banned,
        tell: Listener,
        clock: Clock,
    ) -> None:
        self._contests = contests
        self._feed = feed
        self._orderer = orderer
        self._sheets = sheets
        self._columns = columns
        self._seasons = seasons
        self._banned = banned
        self._tell = tell
        self._clock = clock

    def freeze(self, contest: Contest) -> Contest:
        """From DynamoDB alone, with every event that was accepted before now."""
        assert contest.sheet is not None
        rules = self._contests.rules(contest)
        cards = [self._feed.absorb(match_id).card for match_id in contest.match_ids]
        tally = tally_of(cards, rules, play_is_over=True)
        order, levels = self._orderer.write(contest.sheet, rules, tally, durable=True)
        prizes = () if contest.state is State.VOID else contest.terms.prizes
        teams = self._claimants(
            contest.sheet, RankedInColumns(order, levels, self._columns, self._columns.span)
        )
        amounts = list(payouts(prizes, teams))
        snapshot = Snapshot(
            sum(card.version for card in cards),
            contest.sheet.token,
            self._stored(tally.encoded(), 1),
            order,
            levels,
            self._stored(struct.pack(f"<{len(amounts)}q", *amounts), 8),
        )
        number = contest.undone.number + 1 if contest.undone else 1
        settlement = Settlement(number, snapshot, sum(amounts), at=self._clock.now())

        def commit(current: Contest) -> Contest:
            overtaken = current.settlement or current.epoch != contest.epoch or current.erased_users
            return current if overtaken else replace(current, settlement=settlement)

        committed = self._contests.change(contest.contest_id, commit)
        if committed.settlement is None or committed.settlement.snapshot != snapshot:
            self._columns.delete(snapshot.columns)
        return committed

    def deliver(self, contest: Contest) -> Contest:
        settlement = contest.settlement
        assert contest.sheet is not None and settlement is not None
        refused = self._seasons.feed(contest, self._contests.rules(contest))
        version = settlement.snapshot.version
        if contest.state is not State.VOID:
            paid = settlement.prizes_paid
            self._tell(
                ContestFinalized(contest.contest_id, version, settlement.number, contest.sheet.teams, paid)
            )

        def commit(current: Contest) -> Contest:
            if current.settlement != settlement:
                return current
            state = State.FINAL if current.state is State.FINALIZING else current.state
            return replace(
                current, state=state, settlement=replace(settlement, delivered=True, season_refused=refused)
            )

        return self._contests.change(contest.contest_id, commit)

    def _claimants(self, sheet: Sheet, ranking: Ranking) -> Iterator[tuple[int, bool]]:
        """Each team's rank and whether it may win, best first, read only as far as it is asked for."""
        for start in range(0, sheet.teams, _TEAMS_PER_READ):
            placed = ranking.places(start, start + _TEAMS_PER_READ)
            users = self._sheets.user_ids(sheet, [team.row for team in placed])
            barred = {"", *self._banned(set(users) - {""})}
            yield from ((team.rank, user not in barred) for team, user in zip(placed, users, strict=True))

    def _stored(self, content: bytes, width: int) -> Column:
        column = Column(new_token(), len(content) // width, width, durable=True)
        self._columns.write({column: content})
        return column
