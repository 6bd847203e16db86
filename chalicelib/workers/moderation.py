"""The tasks that see moderation through."""

from chalicelib.boards.moderation.tasks import EnforceSanctions, RecomputePlayer
from chalicelib.wiring.moderation import Moderation
from chalicelib.workers.consuming import Handlers

TASKS: Handlers = {
    RecomputePlayer: lambda services, task: services.area(Moderation).reviewing.recompute(task),
    EnforceSanctions: lambda services, task: services.area(Moderation).sanctions.enforce(task),
}
