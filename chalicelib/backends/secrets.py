"""Secrets, given as they are or as a Secrets Manager ARN."""

from cachetools import TTLCache

from chalicelib.backends.aws import AwsClients, calling
from chalicelib.clock import Clock

# A rotated secret is picked up within this time.
CACHE_SECONDS = 300


class Secrets:
    def __init__(self, aws: AwsClients, clock: Clock) -> None:
        self._aws = aws
        self._fetched: TTLCache[str, str] = clock.cache(CACHE_SECONDS, size=16)

    def reveal(self, setting: str) -> str:
        if not setting.startswith("arn:"):
            return setting
        secret = self._fetched.get(setting)
        if secret is None:
            with calling("Secrets Manager"):
                reply = self._aws.client("secretsmanager").get_secret_value(SecretId=setting)
            secret = self._fetched[setting] = str(reply["SecretString"])
        return secret
