"""Fantasy scoring: everything in `chalicelib/fantasy`."""

from chalicelib.backends.item_sets import ItemSets
from chalicelib.backends.logs import Logs
from chalicelib.fantasy.contests.entries import Entries
from chalicelib.fantasy.contests.leaderboard import Standings
from chalicelib.fantasy.contests.lifecycle import Lifecycle
from chalicelib.fantasy.contests.link import MatchLinker
from chalicelib.fantasy.contests.locking import Locking
from chalicelib.fantasy.contests.models import Contest
from chalicelib.fantasy.contests.repair import Repair
from chalicelib.fantasy.contests.season import SeasonTables
from chalicelib.fantasy.contests.service import Contests
from chalicelib.fantasy.contests.settling import ResultDelivery, Settling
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
from chalicelib.wiring.backends import Backends
from chalicelib.wiring.boards import Boards


class Fantasy:
    def __init__(self, backends: Backends, boards: Boards, listeners: list[FantasyListener]) -> None:
        self.listeners = listeners
        redis, table, queues = backends.redis, backends.data_table, backends.queues
        tasks, clock = backends.tasks, backends.clock

        self.rule_sets = rule_sets = RuleSets(
            Logs(table, "rule-set", RuleSet), ItemSets(table, clock, "rule-sets")
        )
        self.columns = columns = ColumnStore(table, redis)
        teams, sheets = TeamStore(table), Sheets(columns)

        self.logs = logs = MatchLogs(Logs(table, "match-log", list[Change]))
        self.scores = scores = MatchScores(logs, ScorecardCopies(redis), rule_sets)
        self.feed = feed = Feed(logs, ItemSets(table, clock, "match-inbox"), queues, clock)
        self.matches = Matches(backends.records("match", Match), logs, feed, rule_sets, scores, queues, clock)
        self.corrections = Corrections(self.matches, logs, feed, rule_sets, sheets, clock)

        snapshots, rankings, orderer = (
            SnapshotStore(redis, clock),
            Rankings(columns, sheets),
            Orderer(columns, sheets),
        )
        self.publisher = publisher = Publisher(logs, rule_sets, orderer, columns, snapshots, self._on_notice)
        self.scoring = Scoring(feed, logs, scores, publisher, tasks, clock, self._on_notice)

        seasons = SeasonTables(boards.catalog, boards.submitter, sheets, rankings)
        records = backends.records("contest", Contest)
        self.contests = contests = Contests(records, self.matches, rule_sets, teams, seasons, clock)
        self.entries = Entries(contests, teams, ItemSets(table, clock, "contest-writers"), clock)
        self.workflow = Workflow(
            contests,
            self.entries,
            Locking(contests, teams, sheets, columns),
            MatchLinker(contests, logs, publisher, tasks, clock),
            Settling(contests, feed, orderer, sheets, columns, boards.players, clock),
            ResultDelivery(contests, seasons, self._on_notice),
            tasks,
        )
        self.lifecycle = Lifecycle(contests, self.workflow, clock)
        self.user_data = UserData(teams, self.workflow)
        self.standings = Standings(
            contests, Views(contests, snapshots, tasks, clock), rankings, sheets, teams, scores
        )
        self.repair = Repair(contests, feed, scores, publisher, columns, snapshots, clock)
        self.verifier = Verifier(contests, scores, publisher, orderer, columns, snapshots)

    def _on_notice(self, notice: Notice) -> None:
        for listener in self.listeners:
            listener(notice)
