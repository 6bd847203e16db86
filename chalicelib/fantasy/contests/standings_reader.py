"""Reads a contest's standings and teams, and checks who may see them. Scores are scaled integers."""

from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from typing import Annotated, Any, NamedTuple

import msgspec

from chalicelib.amounts import unscale
from chalicelib.auth.models import Caller
from chalicelib.errors import Conflict, NotFound, quoted
from chalicelib.fantasy.contests.models import Contest, State
from chalicelib.fantasy.contests.service import Contests
from chalicelib.fantasy.contests.snapshot_selector import ContestView, SnapshotSelector
from chalicelib.fantasy.matches.scores import MatchScores
from chalicelib.fantasy.rules.engine import Rules
from chalicelib.fantasy.rules.models import MULTIPLIER_DECIMALS
from chalicelib.fantasy.standings import team_scores
from chalicelib.fantasy.standings.models import Snapshot
from chalicelib.fantasy.standings.rankings import SnapshotReader
from chalicelib.fantasy.standings.tallies import Tally, tally_of
from chalicelib.fantasy.teams.matrix import LineupMatrix, LockedTeam, MatrixReader
from chalicelib.fantasy.teams.models import ColumnLost, Lineup
from chalicelib.fantasy.teams.store.teams import TeamStore

_Number = Annotated[Any, msgspec.Meta(extra_json_schema={"type": "number"})]  # What `unscale` returns.


class ContestEntry(NamedTuple):
    rank: int
    team_id: str
    score: int
    prize: int | None


class ContestPage(NamedTuple):
    state: State
    version: int
    total: int
    offset: int
    decimals: int
    entries: list[ContestEntry]


class TeamStanding(NamedTuple):
    version: int
    rank: int
    previous_rank: int | None
    total: int
    prize: int | None


class PlayerBreakdown(msgspec.Struct, rename="camel", omit_defaults=True):
    """`multiplier` is 0 for a player who does not count: on the bench, or substituted."""

    player_id: str
    base_score: _Number
    multiplier: _Number
    adjusted_score: _Number
    is_captain: bool
    is_vice_captain: bool
    on_bench: bool = False


class TeamScore(NamedTuple):
    team_id: str
    user_id: str
    lineup: Lineup
    rules: Rules
    tally: Tally
    multipliers: dict[str, int]  # In hundredths, for the athletes who count.
    standing: TeamStanding | None  # None before the lock.

    @property
    def score(self) -> int:
        return sum(self.tally.points.get(athlete, 0) * times for athlete, times in self.multipliers.items())

    def breakdown(self) -> list[PlayerBreakdown]:
        """Each athlete's part of the score, starters first, as both replies and pushes show it."""
        lineup, rules, players = self.lineup, self.rules, []
        for athlete_id in (*lineup.starters, *lineup.bench):
            points, multiplier = self.tally.points.get(athlete_id, 0), self.multipliers.get(athlete_id, 0)
            players.append(
                PlayerBreakdown(
                    athlete_id,
                    unscale(points, rules.decimals),
                    unscale(multiplier, MULTIPLIER_DECIMALS),
                    unscale(points * multiplier, rules.total_decimals),
                    is_captain=athlete_id == lineup.captain,
                    is_vice_captain=athlete_id == lineup.vice,
                    on_bench=athlete_id in lineup.bench,
                )
            )
        return players


class Ownership(NamedTuple):
    athlete_id: str
    teams: int
    captains: int
    vices: int


@dataclass
class StandingsReader:
    contests: Contests
    selector: SnapshotSelector
    reader: SnapshotReader
    matrices: MatrixReader
    teams: TeamStore
    scores: MatchScores

    def __post_init__(self) -> None:
        self._entries = lru_cache(maxsize=64)(self._read_entries)

    def page(
        self,
        contest_id: str,
        limit: int,
        offset: int = 0,
        *,
        around: str | None = None,
        version: int | None = None,
    ) -> ContestPage:
        """Public, and empty before the lock. `around` centres the page on that team."""
        contest = self.contests.cached(contest_id)
        if contest.rules is None:
            return ContestPage(contest.state, 0, 0, offset, 0, [])
        with self.selector.reading(contest, version) as view:
            contest, rules, matrix, snapshot, _ = view
            if around is not None:
                row, _, lineup = self._find(view, around)
                score = self.reader.total(lineup, snapshot, matrix, rules)
                place = self.reader.ranking(snapshot, matrix, rules).place_of(row, score)
                offset = max(0, min(place - limit // 2, matrix.teams - limit))
            entries = self._entries(snapshot, matrix, rules, offset, offset + limit)
        return ContestPage(
            contest.state, snapshot.version, matrix.teams, offset, rules.total_decimals, entries
        )

    def team(self, caller: Caller, contest_id: str, team_id: str) -> TeamScore:
        """Only the team's owner or an API key may read it."""
        caller.require_token()
        return self._team(caller, self.contests.cached(contest_id), team_id)

    def rank(self, caller: Caller, contest_id: str, team_id: str) -> tuple[TeamScore, TeamStanding]:
        team = self.team(caller, contest_id, team_id)
        if team.standing is None:
            raise _not_locked(contest_id)
        return team, team.standing

    def lineup(self, caller: Caller, contest_id: str, team_id: str) -> TeamScore:
        """Like `team`, but public once the contest is locked."""
        contest = self.contests.cached(contest_id)
        if contest.rules is None:
            caller.require_token()
        return self._team(caller if contest.rules is None else None, contest, team_id)

    def ownership(self, contest_id: str) -> tuple[int, list[Ownership]]:
        """The number of teams, and how many picked each athlete, most picked first. Public after the lock."""
        matrix = self.contests.cached(contest_id).matrix
        if matrix is None:
            raise _not_locked(contest_id)
        pool = self.matrices.pool(matrix)
        shares = [Ownership(name, *picks) for name, picks in zip(pool.athletes, pool.picks, strict=True)]
        return matrix.teams, sorted(shares, key=lambda share: -share.teams)

    def _team(self, owner: Caller | None, contest: Contest, team_id: str) -> TeamScore:
        """`owner`, if given, must own the team or hold an API key."""
        if contest.rules is None:
            return self._unlocked_team(owner, contest, team_id)
        with self.selector.reading(contest) as view:
            row, user_id, lineup = self._find(view, team_id)
            if owner is not None:
                owner.require_key_or_player(user_id)
            tally = self.reader.tally(view.snapshot.tally)
            counted = team_scores.multipliers(
                lineup, view.rules, self.matrices.pool(view.matrix).roles, tally
            )
            standing = self._standing(view, row, lineup)
            return TeamScore(team_id, user_id, lineup, view.rules, tally, counted, standing)

    def _unlocked_team(self, owner: Caller | None, contest: Contest, team_id: str) -> TeamScore:
        team = self.teams.get(contest.contest_id, team_id)
        if team is None:
            raise _no_team(contest, team_id)
        if owner is not None:
            owner.require_key_or_player(team.user_id)
        rules, cards = self.contests.rules(contest), [self.scores.scorecard(m) for m in contest.match_ids]
        roles = {one.athlete_id: one.role for card in reversed(cards) for one in card.match.athletes}
        tally = tally_of(cards, rules)
        counted = team_scores.multipliers(team.lineup, rules, roles, tally)
        return TeamScore(team_id, team.user_id, team.lineup, rules, tally, counted, None)

    def _standing(self, view: ContestView, row: int, lineup: Lineup) -> TeamStanding:
        _, rules, matrix, snapshot, previous = view
        ranking = self.reader.ranking(snapshot, matrix, rules)
        score = self.reader.total(lineup, snapshot, matrix, rules)
        previous_rank, prizes = None, []
        if previous is not None:
            with suppress(ColumnLost):
                earlier = self.reader.total(lineup, previous, matrix, rules)
                previous_rank = self.reader.ranking(previous, matrix, rules).rank_of(earlier)
        if snapshot.prizes:
            place = ranking.place_of(row, score)
            prizes = self.reader.prizes(snapshot, place, place + 1)
        prize = sum(prizes) or None
        return TeamStanding(snapshot.version, ranking.rank_of(score), previous_rank, matrix.teams, prize)

    def _find(self, view: ContestView, team_id: str) -> LockedTeam:
        team = self.matrices.find(view.matrix, team_id)
        if team is None:
            raise _no_team(view.contest, team_id)
        return team

    def _read_entries(
        self, snapshot: Snapshot, matrix: LineupMatrix, rules: Rules, start: int, stop: int
    ) -> list[ContestEntry]:
        placed = self.reader.ranking(snapshot, matrix, rules).places(start, stop)
        team_ids = self.matrices.team_ids(matrix, [team.row for team in placed])
        prizes = self.reader.prizes(snapshot, start, stop)
        prizes += [0] * (len(placed) - len(prizes))
        return [
            ContestEntry(team.rank, team_id, team.score, prize or None)
            for team, team_id, prize in zip(placed, team_ids, prizes, strict=True)
        ]


def _no_team(contest: Contest, team_id: str) -> NotFound:
    return NotFound(f"Contest {quoted(contest.contest_id)} has no team {quoted(team_id)}")


def _not_locked(contest_id: str) -> Conflict:
    return Conflict(f"Contest {quoted(contest_id)} has not been locked", code="contest_not_locked")
