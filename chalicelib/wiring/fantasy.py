"""Fantasy scoring."""

from collections.abc import Collection
from functools import cached_property

from chalicelib.backends.item_sets import ItemSets
from chalicelib.backends.logs import Logs
from chalicelib.fantasy.contests.entries import Entries
from chalicelib.fantasy.contests.leaderboard import Standings
from chalicelib.fantasy.contests.lifecycle import Lifecycle
from chalicelib.fantasy.contests.locking import Locking
from chalicelib.fantasy.contests.models import Contest
from chalicelib.fantasy.contests.repair import Repair
from chalicelib.fantasy.contests.season import SeasonTables
from chalicelib.fantasy.contests.service import Contests
from chalicelib.fantasy.contests.settling import Settling
from chalicelib.fantasy.contests.user_data import UserData
from chalicelib.fantasy.contests.verify import Verifier
from chalicelib.fantasy.contests.versions import Views
from chalicelib.fantasy.contests.workflow import Workflow
from chalicelib.fantasy.matches.changes import Change
from chalicelib.fantasy.matches.corrections import Corrections
from chalicelib.fantasy.matches.feed import Feed
from chalicelib.fantasy.matches.match_logs import MatchLogs
from chalicelib.fantasy.matches.models import Match
from chalicelib.fantasy.matches.scores import MatchScores
from chalicelib.fantasy.matches.service import Matches
from chalicelib.fantasy.matches.store import ScorecardCopies
from chalicelib.fantasy.rules.models import RuleSet
from chalicelib.fantasy.rules.service import RuleSets
from chalicelib.fantasy.scoring import Scoring
from chalicelib.fantasy.standings.notices import FantasyListener, Notice
from chalicelib.fantasy.standings.ordering import Orderer
from chalicelib.fantasy.standings.rankings import Rankings
from chalicelib.fantasy.standings.service import Publisher
from chalicelib.fantasy.standings.store import SnapshotStore
from chalicelib.fantasy.teams.matrix import Sheets
from chalicelib.fantasy.teams.store.columns import ColumnStore
from chalicelib.fantasy.teams.store.teams import TeamStore
from chalicelib.fantasy.watchlist import Watchlist
from chalicelib.wiring.boards import Boards
from chalicelib.wiring.listeners import Listeners
from chalicelib.wiring.services import Services


class Fantasy:
    """Building these objects opens no connection, so all are built at once."""

    def __init__(self, services: Services) -> None:
        self._services = services
        redis, table, queues, clock = services.redis, services.data_table, services.queues, services.clock

        self.columns = columns = ColumnStore(table, redis)
        snapshots, teams = SnapshotStore(redis, clock), TeamStore(table)
        sheets = Sheets(columns)
        rankings, orderer = Rankings(columns, sheets), Orderer(columns, sheets)
        self.watchlist = Watchlist(ItemSets(table, clock, "fantasy-watch"), clock)
        self.rule_sets = RuleSets(Logs(table, "rule-set", RuleSet), ItemSets(table, clock, "rule-sets"))

        self.logs = logs = MatchLogs(Logs(table, "match-log", list[Change]))
        self.scores = MatchScores(logs, ScorecardCopies(redis), self.rule_sets)
        self.feed = Feed(logs, ItemSets(table, clock, "match-inbox"), queues, clock)
        self.matches = Matches(
            records=services.records("match", Match),
            logs=logs,
            feed=self.feed,
            rule_sets=self.rule_sets,
            scores=self.scores,
            queues=queues,
            clock=clock,
        )
        self.corrections = Corrections(self.matches, logs, self.feed, self.rule_sets, sheets, clock)
        self.publisher = publisher = Publisher(
            logs, self.rule_sets, orderer, columns, snapshots, self._tell_listeners
        )
        self.scoring = Scoring(self.feed, logs, self.scores, publisher, self.watchlist, self._tell_listeners)

        seasons = SeasonTables(
            lambda name: self._boards.catalog.get(name),
            lambda caller, claims: self._boards.submitting.submit_batch(caller, claims),
            sheets,
            rankings,
        )
        self.contests = contests = Contests(
            services.records("contest", Contest), self.matches, self.rule_sets, teams, seasons, clock
        )
        self.entries = Entries(contests, teams, ItemSets(table, clock, "contest-writers"), clock)
        self.workflow = Workflow(
            contests=contests,
            entries=self.entries,
            teams=teams,
            locking=Locking(contests, teams, sheets, columns),
            settling=Settling(
                contests=contests,
                feed=self.feed,
                orderer=orderer,
                sheets=sheets,
                columns=columns,
                seasons=seasons,
                banned=self._banned,
                tell=self._tell_listeners,
                clock=clock,
            ),
            logs=logs,
            publisher=publisher,
            watchlist=self.watchlist,
            queues=queues,
            clock=clock,
        )
        self.lifecycle = Lifecycle(contests, self.workflow, clock)
        self.user_data = UserData(teams, self.workflow)

        views = Views(contests, snapshots, queues, clock)
        self.standings = Standings(contests, views, rankings, sheets, teams, self.scores)
        self.repair = Repair(
            contests=contests,
            feed=self.feed,
            scores=self.scores,
            publisher=publisher,
            columns=columns,
            snapshots=snapshots,
            watchlist=self.watchlist,
            clock=clock,
        )
        self.verifier = Verifier(contests, self.scores, publisher, orderer, columns, snapshots)

    @cached_property
    def listeners(self) -> list[FantasyListener]:
        return [*self._services.area(Listeners).of_fantasy]

    @property
    def _boards(self) -> Boards:
        return self._services.area(Boards)

    def _banned(self, user_ids: Collection[str]) -> set[str]:
        return {user for user, player in self._boards.players.get_durable(user_ids).items() if player.banned}

    def _tell_listeners(self, notice: Notice) -> None:
        for listener in self.listeners:
            listener(notice)
