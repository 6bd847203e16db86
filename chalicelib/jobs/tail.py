"""The tasks and the scheduled check of boards with a `hotLimit`."""

from chalicelib.boards.tail.keeping import TendTail
from chalicelib.boards.tail.purging import PurgePart, PurgeTail
from chalicelib.jobs.consuming import Handlers, Scheduled
from chalicelib.messages import Queue
from chalicelib.wiring.boards import Boards
from chalicelib.wiring.services import Services
from chalicelib.wiring.tail import Tail


def _tend(services: Services, task: TendTail) -> None:
    services.area(Tail).keeper.tend(task.part)


def _call_keepers(services: Services) -> None:
    """For what was too little to call one, and for what a keeper that died has left."""
    leases = services.area(Tail).leases
    for board in services.area(Boards).catalog.all():
        for layout in board.layouts:
            if layout.hot_limit:
                services.queues.send(Queue.TASKS, map(TendTail, leases.untended(board, layout)))


TASKS: Handlers = {
    TendTail: _tend,
    PurgeTail: lambda services, task: services.area(Tail).purging.hand_out(task),
    PurgePart: lambda services, task: services.area(Tail).purging.purge(task),
}

SCHEDULED: Scheduled = [_call_keepers]
