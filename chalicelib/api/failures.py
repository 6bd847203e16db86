"""The one map from errors to HTTP replies."""

from chalicelib import errors, telemetry
from chalicelib.api.wire import ErrorResult, Problem, problem

STATUSES: dict[type[errors.Refusal], int] = {
    errors.InvalidInput: 400,
    errors.Unauthenticated: 401,
    errors.Forbidden: 403,
    errors.NotFound: 404,
    errors.Conflict: 409,
    errors.Gone: 410,
    errors.TooLarge: 413,
    errors.RuleViolation: 422,
    errors.TooManyRequests: 429,
    errors.Unavailable: 503,
}


def status_of(refusal: errors.Refusal) -> int:
    return next(STATUSES[kind] for kind in type(refusal).__mro__ if kind in STATUSES)


def describe_failure(error: Exception) -> tuple[ErrorResult, int, dict[str, str]]:
    """The body, status and headers for any exception. What was not foreseen is logged and never shown."""
    if not isinstance(error, errors.Refusal):
        telemetry.logger.error("A request failed", exc_info=error)
        telemetry.count("Errors")
        return ErrorResult(Problem("internal_error", "Something went wrong on our side")), 500, {}
    headers = {}
    if isinstance(error, errors.TryLater):
        headers["Retry-After"] = str(error.retry_after)
    if isinstance(error, errors.Unauthenticated):
        headers["WWW-Authenticate"] = "Bearer"
    if isinstance(error, errors.Unavailable):
        telemetry.logger.warning(error.message, extra={"cause": repr(error.__cause__)})
        telemetry.count("Errors")
    return ErrorResult(problem(error)), status_of(error), headers
