"""A faster `urllib.parse.unquote`, for the emulator's process."""

from contextlib import suppress
from urllib.parse import unquote as library_unquote


def unquote(string: str | bytes, encoding: str = "utf-8", errors: str = "replace") -> str:
    """Rewrites each escape as a string literal's, which a codec decodes without a loop in Python."""
    if isinstance(string, str) and "%" in string and encoding and errors:
        with suppress(UnicodeError):  # Not ASCII, or a malformed escape.
            escaped = string.encode("ascii").replace(b"\\", b"\\\\").replace(b"%", b"\\x")
            return escaped.decode("unicode_escape").encode("latin-1").decode(encoding, errors)
    return library_unquote(string, encoding, errors)
