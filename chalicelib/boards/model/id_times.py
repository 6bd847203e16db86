"""The time in a UUIDv7 or a ULID. A player's newest time stands for their older ids, which then cost no memory."""

import re

from chalicelib.boards.model.submission import Submission
from chalicelib.clock import MINUTE

_UUID7 = re.compile(r"[0-9a-f]{8}-[0-9a-f]{4}-7[0-9a-f]{3}-[89ab][0-9a-f]{3}-[0-9a-f]{12}", re.I | re.A)
_ULID = re.compile(r"0[0-9A-HJKMNP-TV-Z]{25}")
_ULID_TO_BASE_32 = str.maketrans("JKMNPQRSTVWXYZ", "IJKLMNOPQRSTUV")
# The start of 2020. An id with an earlier time is more likely a counter or a random string of the same shape.
_EARLIEST = 1_577_836_800_000


def id_time(submission_id: str) -> int:
    """In milliseconds, or 0 if the id has none. It is stored, so this rule is part of the format."""
    time = 0
    if len(submission_id) == 36 and submission_id[14] == "7" and _UUID7.fullmatch(submission_id):
        time = int(submission_id[:8] + submission_id[9:13], 16)
    elif len(submission_id) == 26 and _ULID.fullmatch(submission_id):
        time = int(submission_id[:10].translate(_ULID_TO_BASE_32), 32)
    return time if time >= _EARLIEST else 0


def is_trusted(time: int, submission: Submission) -> bool:
    """`time` is the id's. One in the future is not trusted, because it would make the player's later ids look old."""
    return 0 < time * 1000 <= submission.accepted_at + MINUTE
