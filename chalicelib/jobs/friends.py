"""The task that keeps the index of followers equal to the friend lists."""

from chalicelib.jobs.consuming import Handlers
from chalicelib.players.friends import IndexFollower
from chalicelib.wiring.friends import Friendships

TASKS: Handlers = {IndexFollower: lambda services, task: services.area(Friendships).friends.index(task)}
