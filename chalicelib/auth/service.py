"""API keys, and identifying the caller from a bearer token."""

import hashlib
import hmac
import re
import secrets
from collections.abc import Callable
from dataclasses import dataclass

from chalicelib.auth.models import PUBLIC, ROOT_KEY_ID, ApiKey, Caller, KeyRole
from chalicelib.auth.tokens import PlayerTokens
from chalicelib.backends.records import Records
from chalicelib.clock import Clock
from chalicelib.errors import NotFound, Unauthenticated, quoted

MAX_TOKEN_LENGTH = 8192

_KEY = re.compile(r"rk_([0-9a-f]{16})_[\w-]{43}", re.ASCII)


@dataclass
class ApiKeys:
    """A key is `rk_<id>_<secret>`, and only its hash is stored. The root key is a setting, so it can't be revoked."""

    records: Records[ApiKey]
    root_key: Callable[[], str]
    clock: Clock

    def create(self, role: KeyRole, name: str | None) -> tuple[str, ApiKey]:
        key_id = secrets.token_hex(8)
        key = f"rk_{key_id}_{secrets.token_urlsafe(32)}"
        record = ApiKey(key_id, role, name, _hash(key), self.clock.now())
        self.records.change(key_id, lambda _: record)
        return key, record

    def revoke(self, key_id: str) -> None:
        if self.records.consistent(key_id) is None:
            raise NotFound(f"There is no key {quoted(key_id)}", field="keyId")
        self.records.change(key_id, lambda _: None)

    def is_revoked(self, key_id: str) -> bool:
        return key_id != ROOT_KEY_ID and self.records.cached(key_id) is None

    def identify(self, token: str) -> Caller | None:
        hashed = _hash(token)
        if match := _KEY.fullmatch(token):
            record = self.records.cached(match[1])
            if record and hmac.compare_digest(record.sha256, hashed):
                return Caller(role=record.role, key_id=record.key_id)
        if hmac.compare_digest(_hash(self.root_key()), hashed):
            return Caller(role=KeyRole.ADMIN, key_id=ROOT_KEY_ID)
        return None


def _hash(key: str) -> str:
    # A key has 256 random bits, so a slow password hash would add only latency.
    return hashlib.sha256(key.encode(errors="replace")).hexdigest()


@dataclass
class Authenticator:
    keys: ApiKeys
    tokens: PlayerTokens

    def from_header(self, authorization: str | None) -> Caller:
        """Without a header the caller is the public. An invalid header is refused, even on a public route."""
        if authorization is None:
            return PUBLIC
        scheme, _, token = authorization.strip().partition(" ")
        if scheme.lower() != "bearer":
            raise Unauthenticated("The Authorization header must be 'Bearer <token>'")
        return self.from_token(token.strip())

    def from_token(self, token: str) -> Caller:
        if 0 < len(token) <= MAX_TOKEN_LENGTH:
            if caller := self.keys.identify(token):
                return caller
            if token.count(".") == 2:
                return Caller(player_id=self.tokens.player_of(token))
        raise Unauthenticated("The token is not valid")
