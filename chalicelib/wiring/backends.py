"""The backends that every feature shares."""

from typing import TypeVar

from chalicelib import telemetry
from chalicelib.backends.aws import AwsClients
from chalicelib.backends.dynamodb import Table
from chalicelib.backends.queues import Queues
from chalicelib.backends.records import Records
from chalicelib.backends.redis import RedisClient
from chalicelib.backends.s3 import Bucket
from chalicelib.backends.secrets import Secrets
from chalicelib.backends.tasks.service import Tasks
from chalicelib.backends.tasks.store import TaskStore
from chalicelib.clock import Clock
from chalicelib.settings import Settings

T = TypeVar("T")


class Backends:
    """Building these opens no connection."""

    def __init__(self, settings: Settings, clock: Clock, aws: AwsClients | None = None) -> None:
        self.settings = settings
        self.clock = clock
        self.aws = aws or AwsClients()
        self.secrets = Secrets(self.aws, clock)
        self.data_table = self.table("data")
        self.bucket = Bucket(self.aws, settings.bucket or "")
        self.queues = Queues(self.aws, settings.queue_url_prefix)
        self.redis = RedisClient(
            settings.redis_url,
            cluster=settings.redis_cluster,
            password=self._redis_password,
            on_reconnected=self.on_redis_reconnected,
        )
        self.tasks = Tasks(TaskStore(self.table("tasks")), self.queues, clock)
        telemetry.logger.setLevel(settings.log_level.upper())

    def table(self, name: str) -> Table:
        return Table(self.aws, self.settings.resource_prefix + name)

    def records(self, kind: str, shape: type[T]) -> Records[T]:
        return Records(self.data_table, self.redis, kind, shape)

    def token_secret(self) -> str:
        return self.secrets.reveal(self.settings.token_secret)

    def on_redis_reconnected(self) -> None:
        """For `Services` to override."""

    def _redis_password(self) -> str | None:
        return self.settings.redis_password and self.secrets.reveal(self.settings.redis_password)
