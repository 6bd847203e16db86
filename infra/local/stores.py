"""Starts and stops the stack's data stores: Redis, and SQS, DynamoDB, S3 and SNS or their emulator."""

import os
import socket
import time
from collections.abc import Callable
from contextlib import ExitStack, closing
from dataclasses import dataclass

from infra.local import environment
from infra.local.aws_emulator import persistence_error, run_emulator, unwritten_object
from infra.local.children import Child, Children
from infra.local.failure import StackFailure
from infra.local.loopback import HOST, address_of, free_port, listen
from infra.local.redis_server import SNAPSHOT, find_redis_server, run_redis
from infra.local.saved_state import SavedState
from infra.local.state_directory import StateDirectory

# Saved state can take long to load.
LOAD_SECONDS = 600
EXTERNAL_REDIS_SECONDS = 5


@dataclass
class Stores:
    """Puts each store's address in `os.environ`, which the functions inherit."""

    children: Children
    state: StateDirectory
    public_listener: socket.socket
    save_seconds: float
    _redis: Child | None = None
    _emulator: Child | None = None
    _in_use: bool = False

    def start(self, localstack_services: list[str]) -> None:
        """Doesn't wait for them, so that they start while the app is imported."""
        localstack = environment.localstack_endpoints(localstack_services) if localstack_services else {}
        os.environ.update({f"AWS_ENDPOINT_URL_{name.upper()}": url for name, url in localstack.items()})
        needs_emulator = len(localstack) < len(environment.AWS_SERVICES)
        # The default for every other service, so that none goes to real AWS.
        os.environ["AWS_ENDPOINT_URL"] = self._start_emulator() if needs_emulator else localstack["sqs"]
        if not os.environ.get("RANKLINE_REDIS_URL"):
            self._start_redis()

    def create_resources(self, prefix: str) -> None:
        import boto3
        from botocore.config import Config
        from botocore.exceptions import BotoCoreError, ClientError

        from infra.aws.resources import create_resources

        config = Config(connect_timeout=2, read_timeout=LOAD_SECONDS, retries={"total_max_attempts": 1})
        with ExitStack() as opened:  # Closed, so that the children inherit no connection.
            clients = {
                name: opened.enter_context(closing(boto3.client(name, config=config)))  # type: ignore[call-overload]
                for name in environment.AWS_SERVICES
            }
            try:
                os.environ.update(create_resources(prefix, **clients))
            except (BotoCoreError, ClientError) as error:
                time.sleep(0.1)  # A crashing emulator closes its socket just before it exits.
                self.children.check()
                uses_localstack = any(name.startswith("AWS_ENDPOINT_URL_") for name in os.environ)
                hint = " Is LocalStack running?" if uses_localstack else ""
                raise StackFailure(
                    f"Could not create the tables, bucket and queues: {error}.{hint}"
                ) from None
        if self._emulator and (error_line := persistence_error(self._emulator.log)):
            raise StackFailure(f"The state in {self.state.aws} could not be loaded: {error_line}")

    def wait_for_redis(self, is_up: Callable[[], bool]) -> None:
        deadline = time.monotonic() + (LOAD_SECONDS if self._redis else EXTERNAL_REDIS_SECONDS)
        while not is_up():
            self.children.check()
            if time.monotonic() > deadline:
                raise StackFailure(
                    "Redis is not answering" + ("." if self._redis else " at RANKLINE_REDIS_URL.")
                )
            time.sleep(0.02)
        self._in_use = True
        # The tables now move on, so after a crash this snapshot would be behind them.
        (self.state.redis / SNAPSHOT).unlink(missing_ok=True)
        if self._emulator:
            SavedState(self.state.aws).mark_running()

    def stop(self) -> None:
        """Keeps Redis's snapshot only if it was saved together with the tables."""
        emulator_lost = self._emulator is not None and not self._emulator.is_running()
        if emulator_lost or not self._in_use:  # Keep the latest save.
            for store in filter(None, (self._redis, self._emulator)):
                store.kill()
            return
        self.children.stop_stores()
        if self._redis is None or self._redis.exit_code != 0:
            (self.state.redis / SNAPSHOT).unlink(missing_ok=True)
        if self._emulator:
            self._check_saved(self._emulator)

    def _check_saved(self, emulator: Child) -> None:
        if emulator.exit_code != 0:
            raise emulator.failure()
        if SavedState(self.state.aws).unsaved_since() is not None:
            cause = persistence_error(emulator.log) or f"see {emulator.log}"
            raise StackFailure(f"The state could not be saved in {self.state.aws}: {cause}")
        if cause_line := unwritten_object(emulator.log):
            raise StackFailure(f"The bucket could not be saved whole: {cause_line}")

    def _start_redis(self) -> None:
        for setting in ("RANKLINE_REDIS_CLUSTER", "RANKLINE_REDIS_PASSWORD"):
            if os.environ.get(setting, "").lower() not in ("", "0", "false"):
                raise StackFailure(
                    f"{setting} describes a Redis of your own, so it needs RANKLINE_REDIS_URL."
                )
        try:
            program = find_redis_server()
        except Exception as error:  # noqa: BLE001 - the installer's errors share no base class
            raise StackFailure(
                f"There is no valkey-server or redis-server on PATH, and installing one failed: {error}\n"
                "Install either, or set RANKLINE_REDIS_URL."
            ) from None
        port = free_port()
        self._redis = self._start("Redis", "redis.log", lambda: run_redis(program, port, self.state.redis))
        os.environ["RANKLINE_REDIS_URL"] = f"redis://{HOST}:{port}"

    def _start_emulator(self) -> str:
        with listen() as listener:
            self._emulator = self._start(
                "The AWS emulator",
                "aws.log",
                lambda: run_emulator(listener, self.state.aws, self.save_seconds),
            )
            return f"http://{address_of(listener)}"

    def _start(self, name: str, log_name: str, run: Callable[[], None]) -> Child:
        def run_without_the_port() -> None:
            self.public_listener.close()  # Otherwise the port would stay taken while the store saves.
            run()

        return self.children.start_store(name, log_name, run_without_the_port)
