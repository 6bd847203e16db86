"""Friend lists and friend boards."""

from chalicelib.friends.rankings import FriendBoards
from chalicelib.friends.service import Friends
from chalicelib.friends.store import FriendStore
from chalicelib.wiring.boards import Boards
from chalicelib.wiring.services import Services


class Friendships:
    def __init__(self, services: Services) -> None:
        boards = services.area(Boards)
        self.friends = Friends(
            FriendStore(services.data_table, services.redis), boards.chores, services.queues
        )
        self.friend_boards = FriendBoards(boards.reading, self.friends, boards.entries)
