"""Moderation and verification, which reach into every other area."""

from chalicelib.boards.index.verify import BoardVerifier
from chalicelib.boards.moderation.sanctions import Sanctions
from chalicelib.boards.moderation.service import ScoreReviewer
from chalicelib.wiring.boards import Boards
from chalicelib.wiring.closing import Periods
from chalicelib.wiring.fantasy import Fantasy
from chalicelib.wiring.friends import Friendships
from chalicelib.wiring.services import Services


class Moderation:
    def __init__(self, services: Services) -> None:
        boards, clock = services.area(Boards), services.clock
        self.reviewing = ScoreReviewer(
            boards.catalog,
            boards.ledger,
            boards.players,
            boards.writer,
            boards.recomputing,
            boards.chores,
            clock,
        )
        self.sanctions = Sanctions(
            boards.catalog,
            boards.directory,
            boards.players,
            boards.ledger,
            boards.live_view,
            boards.recomputing,
            boards.chores,
            services.queues,
            clock,
            erasers=[
                services.area(Friendships).friends.erase,
                services.area(Periods).rewards.erase,
                services.area(Fantasy).user_data.erase,
                services.admin_actions.forget_player,
            ],
        )
        self.verifying = BoardVerifier(boards.ledger, boards.players, boards.shards, boards.live_view, clock)
