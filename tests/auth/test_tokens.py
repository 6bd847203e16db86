import json
import socket
import threading
import time
from http.server import BaseHTTPRequestHandler, HTTPServer

import jwt
import pytest
from cryptography.hazmat.primitives.asymmetric import ec

from chalicelib.auth.jwks import TIMEOUT_SECONDS
from chalicelib.settings import load_settings

ISSUER, AUDIENCE = "https://issuer.example", "the-game"


class Provider(HTTPServer):
    """An identity provider's JWKS, on loopback."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _ServeKeys)
        self.keys, self.fetches, self.working = {}, 0, True
        self.redirects = {}

    def token(self, key_id="one", **claims):
        key = self.keys.setdefault(key_id, ec.generate_private_key(ec.SECP256R1()))
        claims = {"sub": "a", "iss": ISSUER, "aud": AUDIENCE, "exp": time.time() + 600} | claims
        return jwt.encode({k: v for k, v in claims.items() if v is not None}, key, "ES256", {"kid": key_id})


class _ServeKeys(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.fetches += 1
        if location := self.server.redirects.get(self.path):
            self.send_response(302)
            self.send_header("Location", location)
            self.end_headers()
            return
        to_jwk = jwt.algorithms.ECAlgorithm.to_jwk
        keys = [
            to_jwk(key.public_key(), as_dict=True) | {"kid": name} for name, key in self.server.keys.items()
        ]
        self.send_response(200 if self.server.working else 500)
        self.end_headers()
        self.wfile.write(json.dumps({"keys": keys}).encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def provider(service):
    with Provider() as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}/jwks.json"
        service.restart(jwks_url=url, jwt_issuer=ISSUER, jwt_audience=AUDIENCE)
        yield server
        server.shutdown()


def status_with(service, token):
    return service.put("/api/v1/players/a", {}, token=token).status


def test_a_providers_token_works_beside_those_minted_here(service, provider):
    cognito_access_token = provider.token(aud=None, client_id=AUDIENCE)

    for token in (
        provider.token(),
        provider.token(aud=["other", AUDIENCE]),
        cognito_access_token,
        service.token("a"),
    ):
        assert status_with(service, token) == 200
    assert provider.fetches == 1


def test_a_token_for_something_else_is_refused(service, provider):
    for claims in (
        {"aud": "other"},
        {"aud": None},
        {"iss": "other"},
        {"exp": 1},
        {"exp": None},
        {"sub": "a\n"},
    ):
        assert status_with(service, provider.token(**claims)) == 401
    published = provider.keys.pop("one")
    signed_by_another = provider.token()
    provider.keys["one"] = published
    assert status_with(service, signed_by_another) == 401


def test_a_rotated_key_is_fetched_but_unknown_ids_cause_no_stream_of_fetches(service, provider):
    assert status_with(service, provider.token()) == 200
    rotated = provider.token("two")

    assert [status_with(service, rotated) for _ in range(3)] == [401] * 3
    service.clock.wait(11)

    assert (status_with(service, rotated), provider.fetches) == (200, 2)


def test_known_keys_outlast_an_outage_of_the_provider(service, provider):
    provider.working = False
    assert status_with(service, provider.token()) == 503

    provider.working = True
    service.clock.wait(11)
    assert status_with(service, provider.token()) == 200

    provider.working = False
    service.clock.expire_caches()
    fetches = provider.fetches
    assert status_with(service, provider.token()) == 200
    assert provider.fetches > fetches


def test_a_redirect_is_followed_but_a_loop_of_them_is_an_outage(service, provider):
    provider.redirects["/jwks.json"] = "/jwks.json"
    assert status_with(service, provider.token()) == 503

    provider.redirects["/jwks.json"] = "/moved.json"
    service.clock.wait(11)
    assert status_with(service, provider.token()) == 200


def test_a_provider_that_stays_silent_is_given_up_on_and_not_asked_for_every_request(service, provider):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        url = f"http://127.0.0.1:{silent.getsockname()[1]}/jwks.json"
        service.restart(jwks_url=url, jwt_issuer=ISSUER, jwt_audience=AUDIENCE)
        started = time.monotonic()

        assert [status_with(service, provider.token()) for _ in range(5)] == [503] * 5
        assert time.monotonic() - started < 4 * TIMEOUT_SECONDS


def test_there_is_no_default_secret():
    given = {
        f"RANKLINE_{name}": "x" for name in ("RESOURCE_PREFIX", "QUEUE_URL_PREFIX", "REDIS_URL", "ADMIN_KEY")
    }

    for secret in ("", "short"):
        with pytest.raises(ValueError, match="token_secret"):
            load_settings(given | {"RANKLINE_TOKEN_SECRET": secret})
