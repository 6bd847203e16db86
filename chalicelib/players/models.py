"""What is known of a player across boards."""

from hashlib import blake2b

import msgspec

DIGEST_BYTES = 12


class Profile(msgspec.Struct, frozen=True, omit_defaults=True):
    name: str | None = None
    avatar_url: str | None = None
    country: str | None = None
    region: str | None = None


class Player(msgspec.Struct, frozen=True, omit_defaults=True):
    profile: Profile | None = None
    banned: bool = False
    # Scores accepted up to this instant are erased, wherever they still are on their way.
    erased_at: int = 0
    # Until the player's friends, rewards and teams are gone too.
    erasing: bool = False


UNKNOWN_PLAYER = Player()


def player_digest(player_id: str) -> bytes:
    """Stands for the player in keys and tombstones, which must outlive an erased id."""
    return blake2b(player_id.encode(), digest_size=DIGEST_BYTES).digest()


def spread(digest: bytes, parts: int) -> int:
    """Which of `parts` shards or partitions a player is in. Part of the stored format."""
    return int.from_bytes(digest[:4]) % parts
