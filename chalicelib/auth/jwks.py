"""The signing keys of an identity provider such as Cognito or Auth0."""

from __future__ import annotations

import json
import math
from typing import TYPE_CHECKING

from chalicelib.clock import Clock
from chalicelib.errors import Unavailable

if TYPE_CHECKING:
    from jwt import PyJWK

TIMEOUT_SECONDS = 2
REFRESH_SECONDS = 600
# An unknown key id may mean a rotation, but a stream of made-up ids must not become a stream of fetches.
SHORTEST_GAP_SECONDS = 10

_MAX_BYTES = 256 * 1024


class IdentityProvider:
    def __init__(self, jwks_url: str, issuer: str, audience: str, clock: Clock) -> None:
        self.issuer = issuer
        self.audience = audience
        self._url = jwks_url
        self._clock = clock
        self._keys: dict[str | None, PyJWK] = {}
        self._tried_at = -math.inf

    def signing_key(self, key_id: str) -> PyJWK | None:
        age = self._clock.cache_seconds() - self._tried_at
        if age >= (REFRESH_SECONDS if key_id in self._keys else SHORTEST_GAP_SECONDS):
            self._tried_at = self._clock.cache_seconds()
            self._keys = self._fetch() or self._keys
        if not self._keys:
            raise Unavailable("The identity provider is not answering", retry_after=SHORTEST_GAP_SECONDS)
        return self._keys.get(key_id)

    def _fetch(self) -> dict[str | None, PyJWK]:
        from http.client import HTTPException
        from urllib.request import urlopen

        import jwt

        try:
            with urlopen(self._url, timeout=TIMEOUT_SECONDS) as reply:
                keys = jwt.PyJWKSet(json.loads(reply.read(_MAX_BYTES))["keys"]).keys
        except (OSError, HTTPException, ValueError, KeyError, TypeError, jwt.PyJWTError):
            return {}
        # A symmetric key that is published would let anyone sign.
        return {key.key_id: key for key in keys if key.key_type != "oct"}
