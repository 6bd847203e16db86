"""An outbound event. docs/reference/events.md describes the `data` of each type."""

import msgspec


class OutboundEvent(msgspec.Struct, frozen=True):
    id: str
    type: str
    data: msgspec.Raw
