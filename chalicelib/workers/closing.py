"""The tasks and the scheduled step that close periods and keep their archives."""

from chalicelib.boards.archive.tasks import AmendArchives, CloseBoard, CloseRanking, PurgeArchives, SweepBlobs
from chalicelib.wiring.closing import Periods
from chalicelib.workers.consuming import Handlers, Scheduled

TASKS: Handlers = {
    CloseBoard: lambda services, task: services.area(Periods).closing.close_board(task),
    CloseRanking: lambda services, task: services.area(Periods).closing.close_ranking(task),
    AmendArchives: lambda services, task: services.area(Periods).amending.amend(task),
    SweepBlobs: lambda services, task: services.area(Periods).sweeping.sweep(task),
    PurgeArchives: lambda services, task: services.area(Periods).sweeping.purge(task),
}

SCHEDULED: Scheduled = [lambda services: services.area(Periods).closing.hand_out()]
