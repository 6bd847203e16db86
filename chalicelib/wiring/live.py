"""Subscriptions and pushes."""

from chalicelib.access.keys import ApiKey
from chalicelib.live.newsroom import Newsroom
from chalicelib.live.pushing import Pushing
from chalicelib.live.subscribing import Subscribing
from chalicelib.live.ticker import Ticker
from chalicelib.live.upkeep import Upkeep
from chalicelib.live.viewers import Viewers
from chalicelib.stores.live.connections import Connections
from chalicelib.stores.live.sockets import Sockets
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
        newsroom = Newsroom(viewers, boards.reading, friends.of, fantasy.standings, self.ticker, clock)
        self.subscribing = Subscribing(connections, lanes, viewers, newsroom, waking, clock)
        self.pushing = Pushing(lanes, newsroom, self.sockets, self.subscribing, queues, clock)
        self.upkeep = Upkeep(connections, lanes, self.subscribing, waking, queues, clock)
