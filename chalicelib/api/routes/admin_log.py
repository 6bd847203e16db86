"""The admin log."""

from datetime import datetime

from chalicelib.api import wire
from chalicelib.api.routing import Access, Call, Resource
from chalicelib.api.selecting import Limit
from chalicelib.clock import to_datetime
from chalicelib.text import checked_id

resource = Resource("Moderation")


class AdminLogQuery(wire.Query, frozen=True):
    limit: Limit = 100
    cursor: str | None = None


class AdminActionResult(wire.Result):
    """`outcome` is `done`, the code of the refusal, or `started` if the request never ended."""

    at: datetime
    key_id: str
    action: str
    targets: dict[str, str]
    body: str
    outcome: str


class AdminLogPage(wire.Result):
    actions: list[AdminActionResult]
    next_cursor: str | None


@resource.route("GET", "/api/v1/admin-log", Access.ADMIN)
def get_admin_log(call: Call, query: AdminLogQuery) -> AdminLogPage:
    """Read what admin keys have done, newest first."""
    before = None if query.cursor is None else checked_id(query.cursor, "cursor")
    found = call.services.admin_actions.latest(query.limit + 1, before)
    actions = [
        AdminActionResult(to_datetime(a.at), a.key_id, a.action, dict(a.targets), a.body, a.outcome)
        for a in found[: query.limit]
    ]
    return AdminLogPage(actions, found[query.limit - 1].action_id if len(found) > query.limit else None)
