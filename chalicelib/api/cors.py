"""CORS, answered by the function because API Gateway's own can name only one origin.

Tokens travel in a header and never in a cookie, so allowing every origin exposes nothing.
"""

PREFLIGHT_HEADERS = {
    "Access-Control-Allow-Methods": "GET, POST, PUT, PATCH, DELETE",
    "Access-Control-Allow-Headers": "Authorization, Content-Type, If-None-Match",
    "Access-Control-Max-Age": "7200",
}

_EXPOSED = {"Access-Control-Expose-Headers": "Retry-After, X-Request-Id, ETag, Date"}


def cors_headers(allowed: str, origin: str | None) -> dict[str, str]:
    """`allowed` is `*`, or origins separated by commas."""
    if allowed == "*":
        return {"Access-Control-Allow-Origin": "*", "Vary": "Authorization", **_EXPOSED}
    varies = {"Vary": "Authorization, Origin"}
    if origin and origin in (name.strip() for name in allowed.split(",")):
        return {"Access-Control-Allow-Origin": origin, **varies, **_EXPOSED}
    return varies
