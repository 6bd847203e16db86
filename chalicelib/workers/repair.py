"""The tasks and scheduled checks that keep Redis equal to DynamoDB."""

from chalicelib.boards.index.tasks import RebuildPiece
from chalicelib.boards.tasks import DropLayout, PurgeBoard
from chalicelib.players.tasks import CopyPlayer, CopyPlayers
from chalicelib.wiring.boards import Boards
from chalicelib.workers.consuming import Handlers, Scheduled

TASKS: Handlers = {
    RebuildPiece: lambda services, task: services.area(Boards).rebuilding.work(task),
    DropLayout: lambda services, task: services.area(Boards).layout_cleanup.drop(task),
    PurgeBoard: lambda services, task: services.area(Boards).board_cleanup.purge(task),
    CopyPlayer: lambda services, task: services.area(Boards).directory.copy_player(task),
    CopyPlayers: lambda services, task: services.area(Boards).directory.copy_players(task),
}

SCHEDULED: Scheduled = [
    lambda services: services.area(Boards).directory.check_copy(),
    lambda services: services.area(Boards).watchdog.patrol(),
    lambda services: services.area(Boards).chores.send_due(),
]
