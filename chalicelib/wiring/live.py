"""Subscriptions and pushes."""

from chalicelib.auth.models import ApiKey
from chalicelib.backends.websockets import Sockets
from chalicelib.push.pusher import Pusher
from chalicelib.push.service import Subscriptions
from chalicelib.push.socket_check import SocketChecker
from chalicelib.push.store.connections import Connections
from chalicelib.push.ticker import Ticker
from chalicelib.push.updates import UpdateBuilder
from chalicelib.push.viewers import Viewers
from chalicelib.wiring.boards import Boards
from chalicelib.wiring.fantasy import Fantasy
from chalicelib.wiring.friends import Friendships
from chalicelib.wiring.listeners import Listeners
from chalicelib.wiring.services import Services


class Live:
    """Building these objects opens no connection, so all are built at once."""

    def __init__(self, services: Services) -> None:
        boards, fantasy, listeners = services.area(Boards), services.area(Fantasy), services.area(Listeners)
        lanes, waking, queues, clock = listeners.lanes, listeners.waking, services.queues, services.clock

        connections = Connections(services.data_table)
        viewers = Viewers(services.authenticator, services.records("key", ApiKey), clock)
        self.sockets = Sockets(services.settings.socket_management_url)
        self.ticker = Ticker(fantasy.contests, fantasy.scores)
        friends = services.area(Friendships).friends
        newsroom = UpdateBuilder(viewers, boards.reading, friends.of, fantasy.standings, self.ticker, clock)
        self.subscribing = Subscriptions(connections, lanes, viewers, newsroom, waking, clock)
        self.pushing = Pusher(lanes, newsroom, self.sockets, self.subscribing, queues, clock)
        self.upkeep = SocketChecker(connections, lanes, self.subscribing, waking, queues, clock)
