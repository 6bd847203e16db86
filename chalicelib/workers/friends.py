"""The task that keeps the index of followers equal to the friend lists."""

from chalicelib.friends.tasks import IndexFollower
from chalicelib.wiring.friends import Friendships
from chalicelib.workers.consuming import Handlers

TASKS: Handlers = {IndexFollower: lambda services, task: services.area(Friendships).friends.index(task)}
