"""The stores and access checks that every area shares. Each is built on first use."""

from collections.abc import Callable
from functools import cached_property
from typing import Any, TypeVar

from chalicelib import telemetry
from chalicelib.admin_log.service import AdminActions
from chalicelib.admin_log.store import AdminLog
from chalicelib.auth.jwks import IdentityProvider
from chalicelib.auth.models import ApiKey
from chalicelib.auth.service import ApiKeys, Authenticator
from chalicelib.auth.tokens import PlayerTokens
from chalicelib.backends.aws import AwsClients
from chalicelib.backends.dynamodb import Table
from chalicelib.backends.queues import Queues
from chalicelib.backends.records import Records
from chalicelib.backends.redis import RedisClient
from chalicelib.backends.secrets import Secrets
from chalicelib.clock import Clock
from chalicelib.settings import Settings, load_settings

T = TypeVar("T")


class Services:
    def __init__(self, settings: Settings, clock: Clock, aws: AwsClients | None = None) -> None:
        self.settings = settings
        self.clock = clock
        self.aws = aws or AwsClients()
        self.secrets = Secrets(self.aws, clock)
        self.data_table = Table(self.aws, f"{settings.resource_prefix}data")
        self.ledger_table = Table(self.aws, f"{settings.resource_prefix}ledger")
        self.queues = Queues(self.aws, settings.queue_url_prefix)
        self.redis = RedisClient(
            settings.redis_url, cluster=settings.redis_cluster, password=self._redis_password
        )
        self._areas: dict[Any, Any] = {}
        telemetry.logger.setLevel(settings.log_level.upper())

    def area(self, wiring: Callable[["Services"], T]) -> T:
        """One area's objects, such as `area(Boards)`. A function builds only the areas that it uses."""
        if wiring not in self._areas:
            self._areas[wiring] = wiring(self)
        built: T = self._areas[wiring]
        return built

    def records(self, kind: str, shape: type[T]) -> Records[T]:
        return Records(self.data_table, self.redis, kind, shape)

    @cached_property
    def api_keys(self) -> ApiKeys:
        return ApiKeys(
            self.records("key", ApiKey), lambda: self.secrets.reveal(self.settings.admin_key), self.clock
        )

    @cached_property
    def player_tokens(self) -> PlayerTokens:
        url, issuer, audience = self.settings.jwks_url, self.settings.jwt_issuer, self.settings.jwt_audience
        provider = (
            IdentityProvider(url, issuer, audience, self.clock) if url and issuer and audience else None
        )
        return PlayerTokens(self.token_secret, provider, self.clock)

    @cached_property
    def admin_actions(self) -> AdminActions:
        return AdminActions(AdminLog(self.data_table), self.clock)

    @cached_property
    def authenticator(self) -> Authenticator:
        return Authenticator(self.api_keys, self.player_tokens)

    def token_secret(self) -> str:
        return self.secrets.reveal(self.settings.token_secret)

    def _redis_password(self) -> str | None:
        return self.settings.redis_password and self.secrets.reveal(self.settings.redis_password)


_installed: Services | None = None


def current_services() -> Services:
    """Built from the environment at a function's first event, and kept while the function is warm."""
    return _installed or install(Services(load_settings(), Clock()))


def install(services: Services) -> Services:
    """How the local stack and the tests give the handlers a clock that moves."""
    global _installed
    _installed = services
    return services
