"""A real Redis of the tests' own, on a free loopback port."""

import os
import socket
import subprocess
import time

import redis

from infra.local.redis_server import find_redis_server


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


class RedisServer:
    def __init__(self, directory, *options, env=None):
        self.port = free_port()
        self.url = f"redis://127.0.0.1:{self.port}"
        self.client = redis.Redis.from_url(self.url, protocol=2)
        self.directory = directory
        self._options = options
        self._env = {**os.environ, **(env or {})}

    def start(self):
        """Loads whatever `SAVE` last wrote."""
        command = [find_redis_server(), "--bind", "127.0.0.1", "--port", str(self.port), "--save", ""]
        self._process = subprocess.Popen(
            [*command, "--dir", str(self.directory), *self._options], stdout=subprocess.DEVNULL, env=self._env
        )
        deadline = time.monotonic() + 30
        while True:
            try:
                self.client.ping()
                return self
            except redis.ConnectionError:
                if self._process.poll() is not None or time.monotonic() > deadline:
                    self.kill()
                    raise
                time.sleep(0.01)

    def kill(self):
        self._process.kill()
        self._process.wait()
