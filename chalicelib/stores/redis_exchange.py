"""Sends commands over redis-py's connections, past its command layer.

That layer encodes each argument in Python, which costs more than Redis spends on a batch of scores.
"""

from collections.abc import Sequence
from typing import Any

import hiredis
from redis import ConnectionPool
from redis.exceptions import ResponseError

Argument = bytes | str | int | memoryview
Command = Sequence[Argument]


def exchange(work: Sequence[tuple[ConnectionPool, Sequence[Command]]]) -> list[list[Any]]:
    """Writes to every node before reading from any, so they work side by side. An error reply is returned."""
    borrowed = []
    try:
        for pool, commands in work:
            connection = pool.get_connection()
            borrowed.append((pool, connection))
            packed = [hiredis.pack_command(tuple(command)) for command in commands]
            connection.send_packed_command([b"".join(packed)], check_health=False)
        return [
            [_read(connection) for _ in commands]
            for (_, connection), (_, commands) in zip(borrowed, work, strict=True)
        ]
    except BaseException:
        for _, connection in borrowed:  # An unread reply would be taken for that of a later command.
            connection.disconnect()
        raise
    finally:
        for pool, connection in borrowed:
            pool.release(connection)


def _read(connection: Any) -> Any:
    try:
        return connection.read_response()
    except ResponseError as error:
        return error
