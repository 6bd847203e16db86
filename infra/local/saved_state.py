"""The emulator's state on disk. A save replaces the one before it whole, or not at all.

aws/            the latest save: a file for each service, and `objects/`, the bucket as it then was
aws.objects/    the bucket as it is now
aws.draft/      a save that is being written
aws.next/       a complete save that is about to replace `aws/`
aws.running     exists until the last save of a run. What changed before its modification time is saved
"""

import os
import shutil
from contextlib import suppress
from pathlib import Path


class SavedState:
    def __init__(self, directory: Path) -> None:
        self.latest = directory
        self.objects = directory.with_suffix(".objects")
        self.draft = directory.with_suffix(".draft")
        self._next = directory.with_suffix(".next")
        self._running = directory.with_suffix(".running")

    def begin_draft(self) -> None:
        """Call it at the instant that is being saved: the draft gets the objects as they are now."""
        self.finish_commit()
        _remove(self.draft)
        self.draft.mkdir(mode=0o700)
        _clone(self.objects, self.draft / "objects")

    def flush_draft(self) -> None:
        """Otherwise a power failure could keep the commit and lose the content."""
        for path in (*self.draft.rglob("*"), self.draft):
            _flush(path)

    def commit(self) -> None:
        self.draft.rename(self._next)
        _flush(self._next.parent)
        self.finish_commit()

    def finish_commit(self) -> None:
        if self._next.exists():
            _remove(self.latest)
            self._next.rename(self.latest)

    def discard_draft(self) -> None:
        _remove(self.draft)

    def roll_back_objects(self) -> None:
        """The saved tables may name objects that were deleted after the save, and know none that were added."""
        _remove(self.objects)
        _clone(self.latest / "objects", self.objects)

    def mark_running(self) -> None:
        self._running.touch()

    def mark_saved_until(self, moment: float) -> None:
        with suppress(FileNotFoundError):  # The stack is still starting.
            os.utime(self._running, (moment, moment))

    def mark_stopped(self) -> None:
        self._running.unlink(missing_ok=True)

    def unsaved_since(self) -> float | None:
        """In seconds since the epoch. `None` if the last run saved everything when it stopped."""
        return self._running.stat().st_mtime if self._running.exists() else None


def _clone(source: Path, target: Path) -> None:
    if source.exists():
        shutil.copytree(source, target, copy_function=_link_or_copy)


def _link_or_copy(source: str, target: str) -> None:
    """A hard link is as good as a copy, because MiniStack replaces an object's file and never edits it."""
    try:
        os.link(source, target)
    except OSError:  # Some file systems have no hard links.
        shutil.copy2(source, target)


def _remove(folder: Path) -> None:
    with suppress(FileNotFoundError):
        shutil.rmtree(folder)


def _flush(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
