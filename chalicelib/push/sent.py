"""What a lane's subscribers were last sent. Whoever is missing from it gets a snapshot, so it is safe to lose."""

from hashlib import blake2b
from typing import NamedTuple

import msgspec

from chalicelib.push.frames import Push

DIGEST_BYTES = 8

_encode = msgspec.json.Encoder().encode


class Sent(msgspec.Struct, frozen=True, omit_defaults=True):
    # Digests: of the list, of the player's own entry, and of each friend's score, joined.
    content: bytes
    own: bytes = b""
    friends: bytes = b""
    period_key: str = ""
    total: int = 0
    listed_at: int = 0
    own_rank: int | None = None

    @property
    def friend_scores(self) -> set[bytes]:
        return {self.friends[at : at + DIGEST_BYTES] for at in range(0, len(self.friends), DIGEST_BYTES)}

    def in_doubt(self, posted: "Sent") -> "Sent":
        """After a post that may or may not have arrived: whatever it could have changed counts as new."""
        friends = b"".join(sorted(self.friend_scores & posted.friend_scores))
        content = self.content[:DIGEST_BYTES] + b"?"
        return msgspec.structs.replace(self, content=content, own=b"", friends=friends)


class Memory(msgspec.Struct):
    by_seat: dict[str, Sent] = {}
    # The player ids of each list, kept once however many were sent it.
    lists: dict[bytes, list[str]] = {}

    def players_in(self, sent: Sent) -> list[str]:
        return self.lists.get(sent.content[:DIGEST_BYTES], [])

    def pruned(self, seats: set[str]) -> "Memory":
        by_seat = {seat: sent for seat, sent in self.by_seat.items() if seat in seats}
        in_use = {sent.content[:DIGEST_BYTES] for sent in by_seat.values()}
        return Memory(by_seat, {content: ids for content, ids in self.lists.items() if content in in_use})


class News(NamedTuple):
    """What to send to one subscriber, and what to remember once it has gone."""

    pushes: list[Push]
    sent: Sent


def digest(*values: object) -> bytes:
    return blake2b(_encode(values), digest_size=DIGEST_BYTES).digest()
