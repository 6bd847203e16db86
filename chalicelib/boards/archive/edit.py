"""Setting some players' entries in an archive. The stored archive is untouched: changed blobs get new names."""

from bisect import bisect_right
from collections.abc import Iterator, Mapping
from itertools import count
from typing import NamedTuple

from msgspec.structs import replace

from chalicelib.boards.archive.models import (
    ENTRIES_PER_CHUNK,
    Archive,
    Bucket,
    Chunk,
    ChunkSummary,
    Manifest,
    blob_name,
    checksum_of,
)
from chalicelib.boards.archive.store.archives import ArchiveStore
from chalicelib.boards.model.sort_key import Ordering
from chalicelib.players.models import player_digest, spread


class EntryChange(NamedTuple):
    player_id: str
    was_ranked: bool
    # `None` also for an entry below the depth, whose score the archive never had.
    old_head: bytes | None
    standing: bytes | None


class ArchiveEdit:
    def __init__(
        self,
        archives: ArchiveStore,
        ordering: Ordering,
        archive: Archive,
        standings: Mapping[str, bytes | None],
    ) -> None:
        """`standings` are what the archive should hold; `None` removes a player. `changes` are those that differ."""
        self._archives = archives
        self._ordering = ordering
        self._archive = archive
        self._manifest = archives.manifest(archive.manifest) if archive.manifest else Manifest()
        self._buckets: dict[int, Bucket] = {}
        # By the chunk's position: keys to put with their metadata, and keys to remove.
        self._chunk_edits: dict[int, dict[bytes, bytes | None]] = {}
        self.changes: list[EntryChange] = []
        self._compare(standings)

    @property
    def most_blobs(self) -> int:
        """A chunk that has grown is split, which adds at most one for each change."""
        return len(self._buckets) + len(self._chunk_edits) + len(self.changes) + 1

    @property
    def replaced(self) -> list[str]:
        if self._archive.manifest is None:
            return []
        chunks = [summary.blob for at, summary in enumerate(self._manifest.chunks) if at in self._chunk_edits]
        return [self._archive.manifest, *chunks, *(self._manifest.buckets[at] for at in self._buckets)]

    def write(self, batch: str) -> Archive:
        """Returns the archive that the new blobs make."""
        names = (blob_name(batch, number) for number in count())
        manifest = Manifest([], self._manifest.buckets.copy() or [""])

        def blobs() -> Iterator[tuple[str, Chunk | Bucket]]:
            for at, bucket in self._buckets.items():
                manifest.buckets[at] = next(names)
                yield manifest.buckets[at], bucket
            for at, summary in enumerate(self._manifest.chunks or [None]):
                if at in self._chunk_edits:
                    for chunk in self._edited(summary, self._chunk_edits[at]):
                        manifest.chunks.append(ChunkSummary.of(name := next(names), chunk, self._ordering))
                        yield name, chunk
                elif summary:
                    manifest.chunks.append(summary)

        self._archives.write(blobs())
        self._archives.write([(name := next(names), manifest)])
        joined = sum((change.standing is not None) - change.was_ranked for change in self.changes)
        kept = sum(summary.entries for summary in manifest.chunks)
        return replace(self._archive, manifest=name, total=self._archive.total + joined, kept=kept)

    def _compare(self, standings: Mapping[str, bytes | None]) -> None:
        names, width, floor = self._manifest.buckets, self._ordering.head_width, self._archive.floor
        homes = {player_id: spread(player_digest(player_id), len(names) or 1) for player_id in standings}
        asked = list(set(homes.values()))
        found = self._archives.read([names[at] for at in asked], Bucket) if names else [Bucket()]
        buckets = dict(zip(asked, found, strict=True))
        for player_id, standing in standings.items():
            bucket, digest = buckets[homes[player_id]], player_digest(player_id)
            mark, head = bucket.get(digest), standing and standing[:width]
            if mark == head or (head and mark == checksum_of(head)):
                continue
            old_head = mark if mark and len(mark) == width else None
            if old_head:
                self._edit_chunk(self._ordering.key(player_id, old_head), None)
            if standing is None or head is None:
                del bucket[digest]
            elif floor is None or head < floor:
                bucket[digest] = head
                self._edit_chunk(self._ordering.key(player_id, head), self._ordering.metadata(standing))
            else:
                bucket[digest] = checksum_of(head)
            self._buckets[homes[player_id]] = bucket
            self.changes.append(EntryChange(player_id, mark is not None, old_head, standing))

    def _edit_chunk(self, key: bytes, metadata: bytes | None) -> None:
        at = max(0, bisect_right(self._manifest.chunks, key, key=lambda summary: summary.first_key) - 1)
        self._chunk_edits.setdefault(at, {})[key] = metadata

    def _edited(self, summary: ChunkSummary | None, edits: dict[bytes, bytes | None]) -> Iterator[Chunk]:
        [old] = self._archives.read([summary.blob], Chunk) if summary else [Chunk([], [])]
        merged = {key: old.metadata_at(at) for at, key in enumerate(old.keys)} | edits
        entries = sorted((key, metadata) for key, metadata in merged.items() if metadata is not None)
        size = ENTRIES_PER_CHUNK if len(entries) >= 2 * ENTRIES_PER_CHUNK else 2 * ENTRIES_PER_CHUNK
        return (Chunk.of(entries[start : start + size]) for start in range(0, len(entries), size))
