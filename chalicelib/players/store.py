"""Players: the truth in DynamoDB, and a whole copy in Redis so that a page is joined in one round trip.

Most players have no record, so "not in Redis" has to mean "none". It does where the partition's *beat* is
present: a key that is set once the partition has been copied, and that vanishes with the rest.
"""

from collections.abc import Callable, Collection, Iterable
from contextlib import suppress
from dataclasses import dataclass

import msgspec

from chalicelib.backends.dynamodb import Item, Key, Table
from chalicelib.backends.records import KEEP_NEWER, read_revision, revise
from chalicelib.backends.redis import KEY_PREFIX, RedisClient
from chalicelib.errors import RedisUnavailable
from chalicelib.players.models import UNKNOWN_PLAYER, Player, Profile, player_digest, spread

PARTITIONS = 64

_BEATS: Key = ("players", "beats")
_COPIES_PER_CALL = 500
_PREFIXES = [f"{KEY_PREFIX}{{players:{partition}}}:".encode() for partition in range(PARTITIONS)]
_decode = msgspec.json.Decoder(Player).decode


@dataclass
class PlayerStore:
    table: Table
    redis: RedisClient

    def profiles(self, player_ids: Iterable[str]) -> list[Profile | None]:
        """For display, from Redis alone."""
        copies = self.redis.get_all([_copy_key(player_digest(player_id)) for player_id in player_ids])
        return [(copy and _decode(copy.partition(b":")[2]).profile) or None for copy in copies]

    def get_many(self, player_ids: Collection[str]) -> dict[str, Player]:
        """For decisions: from Redis where its copy is whole, else from DynamoDB."""
        digests = [player_digest(player_id) for player_id in player_ids]
        beats = [_beat_key(partition) for partition in {spread(digest, PARTITIONS) for digest in digests}]
        with suppress(RedisUnavailable):
            found = self.redis.get_all([*map(_copy_key, digests), *beats])
            if all(found[len(digests) :]):
                return {
                    player_id: _decode(copy.partition(b":")[2]) if copy else UNKNOWN_PLAYER
                    for player_id, copy in zip(player_ids, found, strict=False)
                }
        return self.get_durable(player_ids)

    def get_durable(self, player_ids: Collection[str]) -> dict[str, Player]:
        keys = {player_id: _item_key(player_digest(player_id)) for player_id in player_ids}
        items = self.table.get_many(keys.values())
        return {
            player_id: _decode(items[key]["doc"]) if key in items else UNKNOWN_PLAYER
            for player_id, key in keys.items()
        }

    def change(self, player_id: str, edit: Callable[[Player], Player]) -> Player:
        def edit_document(document: str) -> str:
            return msgspec.json.encode(edit(_decode(document or "{}"))).decode()

        key = _item_key(player_digest(player_id))
        revision, document = revise(self.table, key, edit_document)
        with suppress(RedisUnavailable):  # The caller has left a chore that copies it again.
            self._copy([{"sk": key[1], "revision": revision, "doc": document}])
        return _decode(document)

    def copy_one(self, digest: bytes) -> None:
        revision, document = read_revision(self.table, _item_key(digest))
        if document:
            self._copy([{"sk": digest.hex(), "revision": revision, "doc": document}])

    def copy_some(self, partition: int, after: str | None) -> str | None:
        """Copies the next players of a partition. Returns where to go on, or `None` at its end."""
        items = []
        for item in self.table.query(f"player#{partition}", after=after, page_size=_COPIES_PER_CALL):
            items.append(item)
            if len(items) == _COPIES_PER_CALL:
                break
        self._copy(items)
        return items[-1]["sk"] if len(items) == _COPIES_PER_CALL else None

    def begin_copying(self, partition: int, attempt: str, lease_seconds: int) -> bool:
        """False if another attempt is under way."""
        return bool(self.redis.call("SET", _copying_key(partition), attempt, "NX", "EX", lease_seconds))

    def still_copying(self, partition: int, attempt: str, lease_seconds: int) -> bool:
        """False if Redis has lost the attempt, and so perhaps what it had copied."""
        return bool(
            self.redis.call("GETEX", _copying_key(partition), "EX", lease_seconds) == attempt.encode()
        )

    def finish_copying(self, partition: int, beat: int) -> None:
        self.redis.call_all([("SET", _beat_key(partition), beat), ("DEL", _copying_key(partition))])

    def distrust_copy(self) -> None:
        self.redis.call_all([("DEL", _beat_key(partition)) for partition in range(PARTITIONS)])

    def beat(self, now: int) -> list[int]:
        """Renews the beats, and returns the partitions whose copy is missing or has gone back in time."""
        expected = int(read_revision(self.table, _BEATS)[1] or 0)
        beats = self.redis.get_all([_beat_key(partition) for partition in range(PARTITIONS)])
        lost = [partition for partition, beat in enumerate(beats) if int(beat or -1) < expected]
        renewed = max(now, expected)
        self.redis.call_all(
            [
                ("DEL", _beat_key(p)) if p in lost else ("SET", _beat_key(p), renewed, "XX")
                for p in range(PARTITIONS)
            ]
        )
        revise(self.table, _BEATS, lambda stored: str(max(int(stored or 0), renewed)))
        return lost

    def _copy(self, items: list[Item]) -> None:
        self.redis.run_all(
            [
                (KEEP_NEWER, [_copy_key(bytes.fromhex(item["sk"]))], [f"{item['revision']}:{item['doc']}", 0])
                for item in items
            ]
        )


def _item_key(digest: bytes) -> Key:
    return f"player#{spread(digest, PARTITIONS)}", digest.hex()


def _copy_key(digest: bytes) -> bytes:
    return _PREFIXES[spread(digest, PARTITIONS)] + digest


def _beat_key(partition: int) -> bytes:
    return _PREFIXES[partition] + b"beat"


def _copying_key(partition: int) -> bytes:
    return _PREFIXES[partition] + b"copying"
