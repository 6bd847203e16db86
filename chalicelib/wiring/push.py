"""Live updates over WebSockets."""

from chalicelib.backends.websockets import Sockets
from chalicelib.boards.index.service import RankingReader
from chalicelib.friends.service import Friends
from chalicelib.push.pusher import Pusher
from chalicelib.push.service import Subscriptions
from chalicelib.push.socket_check import SocketChecker
from chalicelib.push.store.connections import Connections
from chalicelib.push.ticker import Ticker
from chalicelib.push.trigger import PushTrigger
from chalicelib.push.updates import UpdateBuilder
from chalicelib.push.viewers import Viewers
from chalicelib.wiring.backends import Backends
from chalicelib.wiring.fantasy import Fantasy


class PushServices:
    def __init__(
        self,
        backends: Backends,
        trigger: PushTrigger,
        viewers: Viewers,
        reader: RankingReader,
        friends: Friends,
        fantasy: Fantasy,
    ) -> None:
        lanes, clock, connections = trigger.lanes, backends.clock, Connections(backends.data_table)
        self.sockets = Sockets(backends.settings.socket_management_url)
        self.ticker = Ticker(fantasy.contests, fantasy.scores)
        updates = UpdateBuilder(viewers, reader, friends.of, fantasy.standings, self.ticker, clock)
        self.subscriptions = Subscriptions(connections, lanes, viewers, updates, trigger, clock)
        self.pusher = Pusher(lanes, updates, self.sockets, self.subscriptions, backends.queues, clock)
        self.checker = SocketChecker(connections, lanes, self.subscriptions, trigger, backends.tasks, clock)
