"""The error raised when the local stack can't start or keep running."""


class StackFailure(Exception):
    """The message is for the user, and is shown without a traceback."""
