"""API keys. A key is `rk_<id>_<secret>`, and only its hash is kept."""

from __future__ import annotations

import hashlib
import hmac
import re
import secrets
from collections.abc import Callable
from typing import TYPE_CHECKING

import msgspec

from chalicelib.access.callers import Caller, KeyRole
from chalicelib.clock import Clock
from chalicelib.errors import NotFound, quoted

if TYPE_CHECKING:
    from chalicelib.stores.records import Records

ROOT_KEY_ID = "root"

_KEY = re.compile(r"rk_([0-9a-f]{16})_[\w-]{43}", re.ASCII)


class ApiKey(msgspec.Struct, frozen=True):
    key_id: str
    role: KeyRole
    name: str | None
    sha256: str
    created_at: int


class ApiKeys:
    """The deployment's own admin key is a setting, not a record, so that it can't be lost by a revocation."""

    def __init__(self, records: Records[ApiKey], root_key: Callable[[], str], clock: Clock) -> None:
        self._records = records
        self._root_key = root_key
        self._clock = clock

    def create(self, role: KeyRole, name: str | None) -> tuple[str, ApiKey]:
        key_id = secrets.token_hex(8)
        key = f"rk_{key_id}_{secrets.token_urlsafe(32)}"
        record = ApiKey(key_id, role, name, _hash(key), self._clock.now())
        self._records.change(key_id, lambda _: record)
        return key, record

    def all(self) -> list[ApiKey]:
        return list(self._records.all())

    def revoke(self, key_id: str) -> None:
        if self._records.get_durable(key_id) is None:
            raise NotFound(f"There is no key {quoted(key_id)}", field="keyId")
        self._records.change(key_id, lambda _: None)

    def identify(self, token: str) -> Caller | None:
        hashed = _hash(token)
        if match := _KEY.fullmatch(token):
            record = self._records.get(match[1])
            if record and hmac.compare_digest(record.sha256, hashed):
                return Caller(role=record.role, key_id=record.key_id)
        if hmac.compare_digest(_hash(self._root_key()), hashed):
            return Caller(role=KeyRole.ADMIN, key_id=ROOT_KEY_ID)
        return None


def _hash(key: str) -> str:
    # A key has 256 random bits, so a slow password hash would add only latency.
    return hashlib.sha256(key.encode(errors="replace")).hexdigest()
