"""When a request is sent again, and how long the client waits first."""

import httpx
from httpx_retries import Retry

# The request may have arrived. A failure to connect is not retried: the address is usually wrong.
_NO_REPLY = (
    httpx.ReadError,
    httpx.ReadTimeout,
    httpx.WriteError,
    httpx.WriteTimeout,
    httpx.ProtocolError,
    httpx.ProxyError,
    httpx.DecodingError,
)


class _Backoff(Retry):
    def parse_retry_after(self, retry_after: str) -> float:
        """Retry-After can only lengthen a wait. Otherwise "1" would use up every retry in five seconds."""
        return max(super().parse_retry_after(retry_after), self.backoff_strategy())


def retry_policy(method: str, repeatable: bool) -> Retry:
    """A 429 means that nothing was done, so any request is retried. Other failures leave that unknown."""
    return _Backoff(
        total=5,
        allowed_methods=[method],
        status_forcelist=[429, 502, 503, 504] if repeatable else [429],
        retry_on_exceptions=_NO_REPLY if repeatable else [],
        backoff_factor=0.3125,  # With the jitter, 0.5 to 0.625 s at first, doubled each time.
        backoff_jitter=0.2,
        max_backoff_wait=15,
    )
