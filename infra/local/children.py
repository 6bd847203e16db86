"""The stack's child processes: forked from one parent, stopped in order, and never left running.

Functions stop before stores, so that nothing changes after the stores save. Two pipes keep that order even if the
parent is killed. Only the parent holds the first one open, and functions exit when it closes. The parent and the
functions hold the second one open, and stores save and exit when it closes.
"""

import os
import signal
import sys
import threading
import time
import traceback
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import NoReturn

from infra.local.failure import StackFailure

STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
FINISH_SECONDS = 5
SAVE_SECONDS = 600

_LOG_LINES_SHOWN = 8


@dataclass
class Child:
    name: str
    pid: int
    log: Path
    exit_code: int | None = None

    def is_running(self) -> bool:
        if self.exit_code is None:
            pid, status = os.waitpid(self.pid, os.WNOHANG)
            if pid:
                self.exit_code = os.waitstatus_to_exitcode(status)
                with suppress(ProcessLookupError, PermissionError):
                    os.killpg(self.pid, signal.SIGKILL)  # Any process that the child started.
        return self.exit_code is None

    def kill(self) -> None:
        if self.is_running():
            os.kill(self.pid, signal.SIGKILL)
        while self.is_running():
            time.sleep(0.005)

    def failure(self) -> StackFailure:
        code = self.exit_code or 0
        how = f"was killed by signal {-code}" if code < 0 else f"exited with status {code}"
        lines = self.log.read_text(errors="replace").splitlines()[-_LOG_LINES_SHOWN:]
        ending = "".join(f"\n  {line[:300]}" for line in lines)
        return StackFailure(f"{self.name} {how}." + (f" {self.log} ends:{ending}" if lines else ""))


class Children:
    def __init__(self, logs: Path) -> None:
        self._logs = logs
        self._functions: list[Child] = []
        self._stores: list[Child] = []
        self._parent_gone, self._parent_alive = os.pipe()
        self._clients_gone, self._clients_alive = os.pipe()

    def start_function(self, name: str, run: Callable[[], object]) -> None:
        def watched() -> None:
            _on_close(self._parent_gone, lambda: os._exit(1))
            run()

        self._fork(self._functions, name, self._logs / "functions.log", watched)

    def start_store(self, name: str, log_name: str, run: Callable[[], object]) -> Child:
        """`run` must save its state and return on SIGTERM."""

        def watched() -> None:
            os.close(self._clients_alive)
            _on_close(self._clients_gone, lambda: os.kill(os.getpid(), signal.SIGTERM))
            run()

        return self._fork(self._stores, name, self._logs / log_name, watched)

    def check(self) -> None:
        for child in (*self._stores, *self._functions):
            if not child.is_running():
                raise child.failure()

    def watch(self) -> NoReturn:
        """Ends only when a child fails or a signal handler raises."""
        while True:
            self.check()
            time.sleep(0.2)

    def stop_functions(self) -> None:
        _stop(self._functions, FINISH_SECONDS)

    def stop_stores(self) -> None:
        _stop(self._stores, SAVE_SECONDS)

    def _fork(self, group: list[Child], name: str, log: Path, run: Callable[[], None]) -> Child:
        log.touch()
        sys.stdout.flush()
        # Signals wait until the parent has recorded the child, and the child has replaced the parent's handlers.
        signal.pthread_sigmask(signal.SIG_BLOCK, STOP_SIGNALS)
        try:
            pid = os.fork()
            if pid == 0:
                self._run_child(log, run)
            group.append(Child(name, pid, log))
        finally:
            signal.pthread_sigmask(signal.SIG_UNBLOCK, STOP_SIGNALS)
        return group[-1]

    def _run_child(self, log: Path, run: Callable[[], None]) -> NoReturn:
        code = 1
        try:
            os.setsid()  # Only the parent gets Ctrl-C, so that it can stop the children in order.
            os.close(self._parent_alive)
            _redirect_streams(log)
            for number in STOP_SIGNALS:
                signal.signal(number, lambda *_: os._exit(0))
            signal.pthread_sigmask(signal.SIG_UNBLOCK, STOP_SIGNALS)
            run()
            code = 0
        except BaseException:  # noqa: BLE001 - the child must never return into the code that forked it
            traceback.print_exc()
        finally:
            with suppress(OSError):
                sys.stdout.flush()
                sys.stderr.flush()
            os._exit(code)


def _stop(children: list[Child], timeout_seconds: float) -> None:
    for child in children:
        if child.is_running():
            os.kill(child.pid, signal.SIGTERM)
    deadline = time.monotonic() + timeout_seconds
    while any(child.is_running() for child in children) and time.monotonic() < deadline:
        time.sleep(0.01)
    for child in children:
        child.kill()


def _on_close(pipe: int, callback: Callable[[], object]) -> None:
    def wait() -> None:
        signal.pthread_sigmask(signal.SIG_BLOCK, signal.valid_signals())  # Leave signals to the main thread.
        os.read(pipe, 1)
        callback()

    threading.Thread(target=wait, daemon=True).start()


def _redirect_streams(log: Path) -> None:
    with Path(os.devnull).open("rb") as nothing, log.open("ab") as output:
        os.dup2(nothing.fileno(), 0)
        os.dup2(output.fileno(), 1)
        os.dup2(output.fileno(), 2)
