"""Secrets, given as they are or as a Secrets Manager ARN."""

from chalicelib.backends.aws import AwsClients, calling
from chalicelib.clock import Clock
from chalicelib.expiring import ExpiringCache

ROTATION_NOTICED_SECONDS = 300


class Secrets:
    def __init__(self, aws: AwsClients, clock: Clock) -> None:
        self._aws = aws
        self._clock = clock
        self._fetched: ExpiringCache[str, str] = ExpiringCache(clock, ROTATION_NOTICED_SECONDS, capacity=16)

    def reveal(self, setting: str) -> str:
        if not setting.startswith("arn:"):
            return setting
        secret = self._fetched.get(setting)
        if secret is None:
            with calling("Secrets Manager"):
                reply = self._aws.client("secretsmanager").get_secret_value(SecretId=setting)
            secret = str(reply["SecretString"])
            self._fetched.put(setting, secret, self._clock.cache_seconds())
        return secret
