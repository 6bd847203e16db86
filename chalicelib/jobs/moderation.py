"""The tasks that see moderation through."""

from chalicelib.boards.moderation.reviewing import RecomputePlayer
from chalicelib.boards.moderation.sanctions import EnforceSanctions
from chalicelib.jobs.consuming import Handlers
from chalicelib.wiring.moderation import Moderation

TASKS: Handlers = {
    RecomputePlayer: lambda services, task: services.area(Moderation).reviewing.recompute(task),
    EnforceSanctions: lambda services, task: services.area(Moderation).sanctions.enforce(task),
}
