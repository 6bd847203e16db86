"""Signed POSTs to one AWS endpoint, without a boto3 client.

A boto3 client adds several times the CPU that such a call needs, and a round of pushes makes hundreds of calls.
botocore still finds the credentials and signs.
"""

import urllib3
from botocore.auth import SigV4Auth
from botocore.awsrequest import AWSRequest
from botocore.exceptions import NoCredentialsError
from botocore.httpsession import get_cert_path
from botocore.session import get_session

from chalicelib.backends.aws import CONNECT_SECONDS, READ_SECONDS


class SignedHttp:
    def __init__(self, url: str, signing_name: str, connections: int) -> None:
        session = get_session()
        self._url = url.rstrip("/")
        self._prefix = urllib3.util.parse_url(self._url).path or ""
        self._signing_name = signing_name
        self._credentials = session.get_credentials()
        self._region = session.get_config_variable("region")
        trust = {"ca_certs": session.get_config_variable("ca_bundle") or get_cert_path(True)}
        self._pool = urllib3.connection_from_url(
            self._url,
            maxsize=connections,
            timeout=urllib3.Timeout(connect=CONNECT_SECONDS, read=READ_SECONDS),
            # One retry, in case the server has closed a pooled connection.
            retries=urllib3.Retry(1, allowed_methods=None, redirect=False, respect_retry_after_header=False),
            **(trust if url.startswith("https:") else {}),
        )

    def post(self, path: str, body: bytes) -> int | None:
        """The reply's status, or `None` if there was none. `path` is percent-encoded."""
        request = AWSRequest("POST", self._url + path, data=body)
        if self._credentials is None:
            raise NoCredentialsError
        credentials = self._credentials.get_frozen_credentials()
        SigV4Auth(credentials, self._signing_name, self._region).add_auth(request)
        try:
            return self._pool.urlopen("POST", self._prefix + path, body, dict(request.headers.items())).status
        except urllib3.exceptions.HTTPError:
            return None
