"""What is new to the followers of a contest."""

from datetime import datetime
from decimal import Decimal
from functools import cache

import msgspec

from chalicelib.amounts import text_if_beyond_double, unscale
from chalicelib.auth.models import Caller
from chalicelib.clock import to_datetime
from chalicelib.errors import Gone, Unavailable
from chalicelib.fantasy.contests.leaderboard import ContestPage, PlayerBreakdown, StandingsReader, TeamScore
from chalicelib.fantasy.contests.models import State
from chalicelib.push.frames import Push
from chalicelib.push.models import ContestSubject, Subscription
from chalicelib.push.sent import Memory, News, Sent, digest
from chalicelib.push.ticker import Ticker, TickerEvent

NEIGHBOURS_EACH_SIDE = 2

_Number = Decimal | int


class _Part(msgspec.Struct, rename="camel", omit_defaults=True):
    pass


class TeamEntry(_Part):
    rank: int
    team_id: str
    score: _Number
    prize: int | None = None
    score_text: str | None = None


class OwnTeam(_Part):
    team_id: str
    total_score: _Number
    rank: int | None
    previous_rank: int | None
    prize: int | None = None
    score_text: str | None = None


class ScoreUpdate(Push, tag="SCORE_UPDATE"):
    subscription: str
    version: int
    contest_id: str
    state: State
    standings_version: int
    total: int
    timestamp: datetime
    triggering_event: TickerEvent | None
    recent_events: list[TickerEvent]
    entries: list[TeamEntry]
    team: OwnTeam | None = None
    player_scores: list[PlayerBreakdown] | None = None
    neighbours: list[TeamEntry] | None = None


class ContestSnapshot(ScoreUpdate, tag="snapshot"):
    pass


class ContestNews:
    """Lives for one round, in which each page is read once."""

    def __init__(
        self, standings: StandingsReader, ticker: Ticker, memory: Memory, version: int, now: int
    ) -> None:
        self._standings = standings
        self._memory = memory
        self._version = version
        self._now = now
        self._page = cache(standings.page)
        self._recent_events = cache(ticker.recent)

    def of(self, subscription: Subscription, subject: ContestSubject) -> News:
        last = self._memory.by_seat.get(subscription.seat)
        page = self._page(subject.contest_id, subject.limit)
        if last is not None and last.content == _content(page):
            return News([], last)
        team: TeamScore | None = None
        neighbours: list[TeamEntry] = []
        if subject.team_id is not None:
            team, page, neighbours = self._owners_view(subscription.viewer.caller, subject, subject.team_id)
        content = _content(page)
        if team is not None and team.standing is None:  # Before the lock, no version follows the team.
            content = digest(page.state, _own_team(team), team.breakdown())
            if last is not None and last.content == content:
                return News([], last)
        events = self._recent_events(subject.contest_id)
        push = (ScoreUpdate if last else ContestSnapshot)(
            subscription=subscription.interest.id,
            version=self._version,
            contest_id=subject.contest_id,
            state=page.state,
            standings_version=page.version,
            total=page.total,
            timestamp=to_datetime(self._now),
            triggering_event=events[0] if events else None,
            recent_events=events,
            entries=_entries(page),
        )
        if team is not None:
            push.team, push.player_scores, push.neighbours = _own_team(team), team.breakdown(), neighbours
        return News([push], Sent(content))

    def _owners_view(
        self, caller: Caller, subject: ContestSubject, team_id: str
    ) -> tuple[TeamScore, ContestPage, list[TeamEntry]]:
        """The team, the top and the neighbours, all of one version although the match goes on meanwhile."""
        team = self._standings.team(caller, subject.contest_id, team_id)
        if team.standing is None:
            return team, self._page(subject.contest_id, subject.limit), []
        version, width = team.standing.version, 2 * NEIGHBOURS_EACH_SIDE + 1
        try:
            around = self._standings.page(subject.contest_id, width, around=team_id, version=version)
            return team, self._page(subject.contest_id, subject.limit, version=version), _entries(around)
        except Gone as error:
            raise Unavailable("The standings have just been replaced; try again") from error


def _content(page: ContestPage) -> bytes:
    return digest(page.state, page.version, page.entries)


def _entries(page: ContestPage) -> list[TeamEntry]:
    return [
        TeamEntry(
            rank, team_id, number := unscale(score, page.decimals), prize, text_if_beyond_double(number)
        )
        for rank, team_id, score, prize in page.entries
    ]


def _own_team(team: TeamScore) -> OwnTeam:
    total = unscale(team.score, team.rules.total_decimals)
    own = OwnTeam(team.team_id, total, None, None, score_text=text_if_beyond_double(total))
    if standing := team.standing:
        own.rank, own.previous_rank, own.prize = standing.rank, standing.previous_rank, standing.prize
    return own
