"""The steps that write a contest's sheet: at the lock, and again when a user is erased."""

from dataclasses import dataclass

from msgspec.structs import replace

from chalicelib.fantasy.contests.models import Contest
from chalicelib.fantasy.contests.service import Contests
from chalicelib.fantasy.teams.matrix import Sheet, Sheets
from chalicelib.fantasy.teams.store.columns import ColumnStore
from chalicelib.fantasy.teams.store.teams import TeamStore


@dataclass
class Locking:
    contests: Contests
    teams: TeamStore
    sheets: Sheets
    columns: ColumnStore

    def pack(self, contest: Contest) -> Contest:
        from chalicelib.fantasy.teams import packing

        roles = {name: athlete.role for name, athlete in self.contests.athletes(contest.terms).items()}
        rows = packing.rows_of(self.teams.all(contest.contest_id), roles)
        return self._switch(contest, packing.write_sheet(rows, self.columns), erased=())

    def redact(self, contest: Contest) -> Contest:
        """An erased user's teams leave a contest in play. In a settled one they stay, without any id."""
        from chalicelib.fantasy.teams import packing

        assert contest.sheet is not None
        rows = packing.read_rows(contest.sheet, self.sheets.pool(contest.sheet), self.columns)
        erased = contest.erased_users
        rows = rows.anonymised(erased) if contest.settlement else rows.without(erased)
        return self._switch(contest, packing.write_sheet(rows, self.columns), erased)

    def delete_old_sheets(self, contest: Contest) -> Contest:
        self.columns.delete([column for sheet in contest.old_sheets for column in sheet.columns])
        return self.contests.change(
            contest.contest_id,
            lambda now: replace(
                now, old_sheets=tuple(s for s in now.old_sheets if s not in contest.old_sheets)
            ),
        )

    def _switch(self, contest: Contest, sheet: Sheet, erased: tuple[str, ...]) -> Contest:
        def commit(current: Contest) -> Contest:
            if (current.sheet, current.settlement is None) != (contest.sheet, contest.settlement is None):
                return current
            return replace(
                current,
                sheet=sheet,
                epoch=current.epoch + 1,
                erased_users=tuple(user for user in current.erased_users if user not in erased),
                old_sheets=(*current.old_sheets, current.sheet) if current.sheet else (),
            )

        committed = self.contests.change(contest.contest_id, commit)
        if committed.sheet != sheet:  # Another function got there first.
            self.columns.delete(sheet.columns)
        return committed
