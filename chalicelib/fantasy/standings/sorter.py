"""Puts a matrix's teams in order and writes that down, keeping lineups in memory between events."""

from chalicelib.fantasy.rules.engine import Rules
from chalicelib.fantasy.standings.tallies import Tally
from chalicelib.fantasy.standings.team_arrays import TeamArrays
from chalicelib.fantasy.teams.columns import Column, new_token
from chalicelib.fantasy.teams.matrix import LineupMatrix, MatrixReader
from chalicelib.fantasy.teams.store.columns import ColumnStore

WARM_TEAMS = 12_000_000


class TeamSorter:
    def __init__(self, columns: ColumnStore, matrices: MatrixReader) -> None:
        self._columns = columns
        self._matrices = matrices
        self._warm: dict[str, TeamArrays] = {}
        self._warm_teams = 0

    def compute(self, matrix: LineupMatrix, rules: Rules, tally: Tally) -> tuple[memoryview, memoryview]:
        """The bytes of the order and of the levels."""
        from chalicelib.fantasy.teams.packing import as_bytes

        order, levels = self._arrays(matrix, rules).ordered(tally)
        return as_bytes(order), as_bytes(levels)

    def write(
        self, matrix: LineupMatrix, rules: Rules, tally: Tally, *, durable: bool = False
    ) -> tuple[Column, Column]:
        token, (order, levels) = new_token(), self.compute(matrix, rules, tally)
        order_column = Column(f"{token}.order", len(order) // 4, 4, durable)
        levels_column = Column(f"{token}.levels", len(levels) // 16, 16, durable)
        self._columns.write({order_column: order, levels_column: levels})
        return order_column, levels_column

    def forget(self) -> None:
        self._warm, self._warm_teams = {}, 0

    def _arrays(self, matrix: LineupMatrix, rules: Rules) -> TeamArrays:
        from chalicelib.fantasy.standings.team_arrays import TeamArrays  # NumPy, which reads never load.

        arrays = self._warm.get(matrix.token)
        if arrays is None:
            if self._warm_teams + matrix.teams > WARM_TEAMS:
                self.forget()
            arrays = self._warm[matrix.token] = TeamArrays(
                matrix, self._matrices.pool(matrix), rules, self._columns
            )
            self._warm_teams += matrix.teams
        return arrays
