"""Every team's total and the order that follows, with NumPy. `team_scores` states the same rules for one team.

Lineups are held one slot to a row, so a total is one table lookup per slot. Who is fielded depends only on
who has played, which seldom changes, so that is worked out once and kept.
"""

from typing import NamedTuple

import numpy as np

from chalicelib.fantasy.rules.engine import Rules
from chalicelib.fantasy.rules.models import SINGLE
from chalicelib.fantasy.standings.tallies import Tally
from chalicelib.fantasy.teams.matrix import ROWS_PER_READ, AthletePool, LineupMatrix
from chalicelib.fantasy.teams.packing import Array
from chalicelib.fantasy.teams.store.columns import ColumnStore

# Few enough teams that a block's working arrays stay in the processor's cache.
_BLOCK = 32_768


class TeamOrder(NamedTuple):
    order: Array  # MatrixRows, best first. Tied teams are in order of entry.
    levels: Array  # For each distinct total, best first: the total, and how many teams are ahead of it.


class _Selection(NamedTuple):
    fielded: Array  # Athletes' numbers, a row for each slot.
    leaders: Array  # Two rows of indexes into a table with a stretch of athletes for each of `extras`.
    extras: Array  # What a captain or vice earns beyond counting once, in hundredths.


class TeamArrays:
    def __init__(self, matrix: LineupMatrix, pool: AthletePool, rules: Rules, columns: ColumnStore) -> None:
        self._sheet = matrix
        self._pool = pool
        self._rules = rules
        width = matrix.lineups.width // 2
        self._cells = np.empty((width, matrix.teams), np.uint8 if len(pool.athletes) < 256 else np.uint16)
        for start in range(0, matrix.teams, ROWS_PER_READ):
            block = np.frombuffer(columns.span(matrix.lineups, start, start + ROWS_PER_READ), "<u2")
            self._cells[:, start : start + ROWS_PER_READ] = block.reshape(-1, width).T
        self._selected: tuple[object, _Selection] | None = None

    @property
    def teams(self) -> int:
        return self._sheet.teams

    def ordered(self, tally: Tally) -> TeamOrder:
        return _order(*self._totals(tally))

    def _totals(self, tally: Tally) -> tuple[Array, int]:
        """In multiples of the number returned with them, which usually lets them fit 32 bits."""
        fielded, leaders, extras = self._selection(tally)
        points = np.array([0, *(tally.points.get(athlete, 0) for athlete in self._pool.athletes)], np.int64)
        once, beyond = points * SINGLE, np.outer(extras, points).ravel()
        unit = int(np.gcd.reduce(np.concatenate([once, beyond]))) or 1
        reach = (len(fielded) * int(abs(once).max()) + len(leaders) * int(abs(beyond).max())) // unit
        kind = np.int32 if reach < 2**30 else np.int64
        lookups = [((once // unit).astype(kind), fielded), ((beyond // unit).astype(kind), leaders)]

        totals: Array = np.zeros(self.teams, kind)
        for start in range(0, self.teams, _BLOCK):
            block = totals[start : start + _BLOCK]
            for table, slots in lookups:
                for slot in slots:
                    block += table.take(slot[start : start + _BLOCK], mode="wrap")  # Skips a bounds check.
        return totals, unit

    def _selection(self, tally: Tally) -> _Selection:
        appearances, kept = (tally.played, tally.may_play), self._selected
        if kept is None or kept[0] != appearances:
            kept = self._selected = appearances, self._select(tally)
        return kept[1]

    def _select(self, tally: Tally) -> _Selection:
        athletes, lineup_rules, starters = self._pool.athletes, self._rules.lineup, self._sheet.starters
        played = np.array([False, *(athlete in tally.played for athlete in athletes)])
        absent = np.array([False, *map(tally.is_absent, athletes)])
        boosts = [self._rules.boost(chip) for chip in (None, *self._pool.chips)]
        fielded, bench, (captain, vice, chip) = (
            self._cells[:starters],
            self._cells[starters:-3],
            self._cells[-3:],
        )

        if len(bench):
            whole_squad = np.array([boost.bench_counts for boost in boosts])[chip]
            if lineup_rules.auto_substitution:
                fielded = self._substituted(fielded, bench * ~whole_squad, played, absent)
            if whole_squad.any():
                fielded = np.vstack([fielded, bench * whole_squad])
        if lineup_rules.vice_takes_over:
            missing = absent[captain]
            captain, vice = np.where(missing, vice, captain), vice * ~missing
        if len(bench):  # Only then can a captain be left off the field.
            captain, vice = (leader * (fielded == leader).any(axis=0) for leader in (captain, vice))

        extras = np.array([m - SINGLE for boost in boosts for m in (boost.captain, boost.vice)], np.int64)
        stretch = len(athletes) + 1
        first = chip.astype(np.min_scalar_type(len(extras) * stretch)) * (2 * stretch)
        return _Selection(fielded, np.stack([first + captain, first + stretch + vice]), extras)

    def _substituted(self, starters: Array, bench: Array, played: Array, absent: Array) -> Array:
        if not absent.any():
            return starters
        fielded = starters.copy()
        roles = [None, *(self._pool.roles.get(athlete) for athlete in self._pool.athletes)]
        formation = [
            (np.array([one == role for one in roles], np.int8), bounds)
            for role, bounds in self._rules.formation.items()
        ]
        counts = [
            np.add.reduce([has_role.take(slot) for slot in fielded], dtype=np.int8)
            for has_role, _ in formation
        ]
        vacant = [absent.take(slot) for slot in fielded]
        for substitute in bench:
            waiting = played.take(substitute)
            for slot, slot_vacant in zip(fielded, vacant, strict=True):
                teams = np.flatnonzero(waiting & slot_vacant)
                for (has_role, bounds), count in zip(formation, counts, strict=True):
                    after = count[teams] + has_role[substitute[teams]] - has_role[slot[teams]]
                    teams = teams[(bounds.min <= after) & (after <= bounds.max)]
                for (has_role, _), count in zip(formation, counts, strict=True):
                    count[teams] += has_role[substitute[teams]] - has_role[slot[teams]]
                slot[teams] = substitute[teams]
                waiting[teams] = slot_vacant[teams] = False
        return fielded


def _order(totals: Array, unit: int) -> TeamOrder:
    if not len(totals):
        return TeamOrder(np.empty(0, "<u4"), np.empty((0, 2), "<i8"))
    best = int(totals.max())
    behind = best - totals
    if behind.max() < 2**32:
        # A total and its row in one number: a plain sort of those is stable, and faster than an argsort.
        pairs = np.empty((len(totals), 2), "<u4")
        pairs[:, 0], pairs[:, 1] = np.arange(len(totals), dtype="<u4"), behind
        pairs.view("<u8").ravel().sort()
        order, behind = pairs[:, 0], pairs[:, 1]
    else:
        order = np.argsort(behind, kind="stable")
        behind = behind[order]
    starts = np.concatenate([[0], np.flatnonzero(behind[1:] != behind[:-1]) + 1])
    levels = np.stack([(best - behind[starts].astype(np.int64)) * unit, starts], axis=1)
    return TeamOrder(np.ascontiguousarray(order, "<u4"), levels.astype("<i8"))
