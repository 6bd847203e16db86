"""Play tickets: signed proof of when a player began a game on a board.

A ticket determines its score's submission id. An id counts once, so a ticket is good for one score, and tickets
need not be stored.
"""

import hashlib
import hmac
import re
import secrets
from collections.abc import Callable
from dataclasses import dataclass

from chalicelib.boards.model.board import Board
from chalicelib.text import SEPARATOR

MAX_TICKET_LENGTH = 128

_TICKET = re.compile(r"([0-9a-f]{16})([0-9a-f]{16})([0-9a-f]{32})")


def ticket_submission_id(ticket: str) -> str:
    return "ticket-" + hashlib.blake2b(ticket.encode(), digest_size=12).hexdigest()


@dataclass
class Tickets:
    secret: Callable[[], str]

    def issue(self, board: Board, player_id: str, now: int) -> str:
        content = f"{now:016x}{secrets.token_hex(8)}"
        return content + self._signature(board, player_id, content)

    def issued_at(self, board: Board, player_id: str, ticket: str) -> int | None:
        """`None` unless it was issued here, for this board and this player."""
        parts = _TICKET.fullmatch(ticket)
        if parts and hmac.compare_digest(parts[3], self._signature(board, player_id, parts[1] + parts[2])):
            return int(parts[1], 16)
        return None

    def _signature(self, board: Board, player_id: str, content: str) -> str:
        signed = SEPARATOR.join(("ticket", board.uid, player_id, content))
        return hmac.new(self.secret().encode(), signed.encode(), "sha256").hexdigest()[:32]
