"""Sends commands over redis-py's connections, past its command layer.

That layer encodes each argument in Python, which costs more than Redis spends on a batch of scores.
"""

from collections.abc import Iterable, Sequence
from typing import Any

import hiredis
from redis import ConnectionPool
from redis.exceptions import ResponseError

Argument = bytes | str | int | memoryview
Command = Sequence[Argument]

_SEND_AT_BYTES = 8192


def exchange(commands: Iterable[tuple[ConnectionPool, Command]]) -> list[Any]:
    """The replies in order, with error replies returned and not raised.

    Nothing is read until all is written, so nodes work side by side, and while later commands are being built.
    """
    borrowed: dict[ConnectionPool, tuple[Any, bytearray]] = {}
    asked = []
    try:
        for pool, command in commands:
            if pool not in borrowed:
                borrowed[pool] = (pool.get_connection(), bytearray())
            connection, unsent = borrowed[pool]
            asked.append(connection)
            unsent += hiredis.pack_command(tuple(command))  # type: ignore[arg-type]  # Its stub says one item.
            if len(unsent) >= _SEND_AT_BYTES:
                _send(connection, unsent)
        for connection, unsent in borrowed.values():
            _send(connection, unsent)
        return [_read(connection) for connection in asked]
    except BaseException:
        for connection, _ in borrowed.values():  # An unread reply would be taken for that of a later command.
            connection.disconnect()
        raise
    finally:
        for pool, (connection, _) in borrowed.items():
            pool.release(connection)


def _send(connection: Any, unsent: bytearray) -> None:
    if unsent:
        connection.send_packed_command([unsent], check_health=False)
        unsent.clear()


def _read(connection: Any) -> Any:
    try:
        return connection.read_response()
    except ResponseError as error:
        return error
