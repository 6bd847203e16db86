"""The tasks and the scheduled check of boards with a `hotLimit`."""

from chalicelib.backends.queues import Queue
from chalicelib.boards.tail.tasks import EvictTail, PurgePart, PurgeTail
from chalicelib.wiring.boards import Boards
from chalicelib.wiring.services import Services
from chalicelib.wiring.tail import Tail
from chalicelib.workers.consuming import Handlers, Scheduled


def _tend(services: Services, task: EvictTail) -> None:
    services.area(Tail).keeper.tend(task.part)


def _call_keepers(services: Services) -> None:
    """For what was too little to call one, and for what a keeper that died has left."""
    leases = services.area(Tail).leases
    for board in services.area(Boards).catalog.all():
        for layout in board.layouts:
            if layout.hot_limit:
                services.queues.send(Queue.TASKS, map(EvictTail, leases.untended(board, layout)))


TASKS: Handlers = {
    EvictTail: _tend,
    PurgeTail: lambda services, task: services.area(Tail).purging.hand_out(task),
    PurgePart: lambda services, task: services.area(Tail).purging.purge(task),
}

SCHEDULED: Scheduled = [_call_keepers]
