"""What a stack keeps under `--dir`. One stack at a time may use a directory."""

import fcntl
import os
import secrets
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import IO

import msgspec

from infra.local.failure import StackFailure

# How long to wait for the children of a killed stack, which hold its lock while they save.
ORPHAN_SECONDS = 60


class Identity(msgspec.Struct, frozen=True, rename="camel"):
    """Generated at the first start, and reused after that."""

    resource_prefix: str
    admin_key: str
    token_secret: str
    localstack_services: list[str]


class StateDirectory:
    def __init__(self, path: Path) -> None:
        self.path = path.resolve()
        self.aws = self.path / "aws"
        self.redis = self.path / "redis"
        self.clock = self.path / "clock"
        self.logs = self.path / "logs"
        self._environment = self.path / "environment.json"

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Children inherit the lock, so it is held until the last of them exits."""
        try:
            self.path.mkdir(mode=0o700, parents=True, exist_ok=True)
            for folder in (self.aws, self.redis, self.logs):
                folder.mkdir(mode=0o700, exist_ok=True)
            lock = (self.path / "lock").open("a+")
        except OSError as error:
            raise StackFailure(f"Cannot keep state in {self.path}: {error.strerror}") from None
        with lock:
            self._acquire(lock)
            for log in self.logs.glob("*.log"):
                log.replace(log.with_suffix(".previous"))
            try:
                yield
            finally:
                self._environment.unlink(missing_ok=True)

    def identity(self, localstack_services: list[str]) -> Identity:
        file = self.path / "identity.json"
        if not file.exists():
            prefix = f"rankline-{secrets.token_hex(4)}-"  # Several stacks may share one LocalStack.
            fresh = Identity(prefix, secrets.token_hex(24), secrets.token_hex(32), localstack_services)
            _write_privately(file, msgspec.json.encode(fresh))
        try:
            identity = msgspec.json.decode(file.read_bytes(), type=Identity)
        except msgspec.DecodeError as error:
            raise StackFailure(f"{file} is damaged: {error}") from None
        if identity.localstack_services != localstack_services:
            used = ", ".join(identity.localstack_services) or "nothing"
            raise StackFailure(
                f"{self.path} belongs to a stack that kept {used} in LocalStack. "
                "Start it as before, or choose another --dir."
            )
        return identity

    def publish_environment(self, environment: Mapping[str, str]) -> None:
        _write_privately(self._environment, msgspec.json.format(msgspec.json.encode(environment)))

    def environment(self) -> dict[str, str]:
        """The running stack's environment variables, for another program that needs the same stores."""
        try:
            return msgspec.json.decode(self._environment.read_bytes(), type=dict[str, str])
        except FileNotFoundError:
            raise StackFailure(f"No stack is running in {self.path}. Start one with `rankline up`.") from None

    def _acquire(self, lock: IO[str]) -> None:
        deadline = time.monotonic() + ORPHAN_SECONDS
        while True:
            try:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
                break
            except BlockingIOError:
                lock.seek(0)
                owner = lock.read()
                if _is_running(owner) or time.monotonic() > deadline:
                    raise StackFailure(
                        f"Another stack (process {owner}) is using {self.path}. Stop it, or choose another --dir."
                    ) from None
                time.sleep(0.05)
        lock.truncate(0)
        lock.write(str(os.getpid()))
        lock.flush()


def _is_running(process_id: str) -> bool:
    try:
        os.kill(int(process_id), 0)
    except (ValueError, ProcessLookupError):
        return False
    except PermissionError:
        pass
    return True


def _write_privately(file: Path, content: bytes) -> None:
    temporary = file.with_suffix(".draft")
    temporary.touch(mode=0o600)
    temporary.write_bytes(content)
    temporary.replace(file)
