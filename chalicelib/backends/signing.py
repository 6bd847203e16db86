"""Signature Version 4 for POSTs to one fixed URL.

botocore's signer takes any request, and costs ten times as much. A test keeps the two signatures equal.
"""

import hashlib
import hmac
import time
from collections.abc import Mapping
from functools import lru_cache
from typing import Any
from urllib.parse import SplitResult, quote

from botocore.exceptions import NoCredentialsError

_ALGORITHM = "AWS4-HMAC-SHA256"
_DEFAULT_PORTS = {"http": ":80", "https": ":443"}


class Signer:
    def __init__(self, credentials: Any, region: str, service: str, url: SplitResult) -> None:
        self._credentials = credentials
        self._scope = f"{region}/{service}/aws4_request"
        self._host = url.netloc.removesuffix(_DEFAULT_PORTS[url.scheme])
        self._path = quote(url.path)

    def signed(self, headers: Mapping[str, str], body: bytes) -> dict[str, str]:
        """`headers` with those that sign the request."""
        if self._credentials is None:
            raise NoCredentialsError
        credentials = self._credentials.get_frozen_credentials()
        moment = time.strftime("%Y%m%dT%H%M%SZ", time.gmtime())
        result = {**headers, "Host": self._host, "X-Amz-Date": moment}
        if credentials.token:
            result["X-Amz-Security-Token"] = credentials.token
        covered = sorted((name.lower(), value) for name, value in result.items())
        # AWS's own proxies may change the trace header.
        covered = [(name, value) for name, value in covered if name != "x-amzn-trace-id"]
        names = ";".join(name for name, _ in covered)
        lines = "".join(f"{name}:{value}\n" for name, value in covered)
        canonical = f"POST\n{self._path}\n\n{lines}\n{names}\n{hashlib.sha256(body).hexdigest()}"
        scope = f"{moment[:8]}/{self._scope}"
        text = f"{_ALGORITHM}\n{moment}\n{scope}\n{hashlib.sha256(canonical.encode()).hexdigest()}"
        signature = hmac.digest(_signing_key(credentials.secret_key, scope), text.encode(), "sha256").hex()
        result["Authorization"] = (
            f"{_ALGORITHM} Credential={credentials.access_key}/{scope}, SignedHeaders={names}, Signature={signature}"
        )
        return result


@lru_cache(maxsize=8)
def _signing_key(secret: str, scope: str) -> bytes:
    key = f"AWS4{secret}".encode()
    for part in scope.split("/"):
        key = hmac.digest(key, part.encode(), "sha256")
    return key
