"""A socket outlives the check of its token, so what the token proved is checked again before every push."""

from dataclasses import dataclass

from chalicelib.auth.models import PUBLIC, ROOT_KEY_ID, ApiKey
from chalicelib.auth.service import Authenticator
from chalicelib.backends.records import Records
from chalicelib.clock import SECOND, Clock
from chalicelib.errors import Unauthenticated
from chalicelib.push.models import Viewer

_FAR_FUTURE = 2**62


@dataclass
class Viewers:
    authenticator: Authenticator
    keys: Records[ApiKey]
    clock: Clock

    def from_token(self, token: str | None) -> Viewer:
        if token is None:
            return Viewer(PUBLIC)
        caller = self.authenticator.from_token(token)
        return Viewer(caller, None if caller.has_key else _expiry_of_verified(token))

    def require_valid(self, viewer: Viewer) -> None:
        if viewer.expires_at is not None and viewer.expires_at <= self.clock.wall():
            raise Unauthenticated("The token has expired", code="token_expired")
        key_id = viewer.caller.key_id
        if key_id is not None and key_id != ROOT_KEY_ID and self.keys.cached(key_id) is None:
            raise Unauthenticated("The key has been revoked")


def _expiry_of_verified(token: str) -> int:
    import jwt  # Late, as in `access.tokens`.

    return min(int(jwt.decode(token, options={"verify_signature": False})["exp"]) * SECOND, _FAR_FUTURE)
