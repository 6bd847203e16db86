"""Friend lists and friend boards."""

from chalicelib.boards.friend_boards import FriendBoards
from chalicelib.players.friends import Friends
from chalicelib.stores.friends import FriendStore
from chalicelib.wiring.boards import Boards
from chalicelib.wiring.services import Services


class Friendships:
    def __init__(self, services: Services) -> None:
        boards = services.area(Boards)
        self.friends = Friends(
            FriendStore(services.data_table, services.redis), boards.chores, services.queues
        )
        self.friend_boards = FriendBoards(boards.reading, self.friends, boards.entries)
