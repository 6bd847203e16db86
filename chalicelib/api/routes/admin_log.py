"""The admin log."""

from datetime import datetime

from chalicelib.api import wire
from chalicelib.api.queries import Limit, checked_cursor, page_of
from chalicelib.api.routing import Access, Call, Resource
from chalicelib.clock import to_datetime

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
    logged = call.services.admin_log.newest_first(checked_cursor(query.cursor), query.limit + 1)
    page, cursor = page_of(((action.action_id, action) for action in logged), query.limit)
    actions = [
        AdminActionResult(to_datetime(a.at), a.key_id, a.action, dict(a.targets), a.body, a.outcome)
        for a in page
    ]
    return AdminLogPage(actions, cursor)
