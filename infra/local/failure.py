"""Why the local stack could not start or go on."""


class StackFailure(Exception):
    """The message is for the user, and is shown without a traceback."""
