"""From a bearer token to a caller, for HTTP, sockets and gRPC alike."""

from chalicelib.access.callers import PUBLIC, Caller
from chalicelib.access.keys import ApiKeys
from chalicelib.access.tokens import PlayerTokens
from chalicelib.errors import Unauthenticated

MAX_TOKEN_LENGTH = 8192


class Authenticator:
    def __init__(self, keys: ApiKeys, tokens: PlayerTokens) -> None:
        self._keys = keys
        self._tokens = tokens

    def from_header(self, authorization: str | None) -> Caller:
        """No header is the public. A bad one is refused even where the public is welcome."""
        if authorization is None:
            return PUBLIC
        scheme, _, token = authorization.strip().partition(" ")
        if scheme.lower() != "bearer":
            raise Unauthenticated("The Authorization header must be 'Bearer <token>'")
        return self.from_token(token.strip())

    def from_token(self, token: str) -> Caller:
        if 0 < len(token) <= MAX_TOKEN_LENGTH:
            if caller := self._keys.identify(token):
                return caller
            if token.count(".") == 2:
                return Caller(player_id=self._tokens.player_of(token))
        raise Unauthenticated("The token is not valid")
