"""Brings a folder back to its latest save, if the last run ended without saving."""

import os
from datetime import UTC, datetime

from infra.local.failure import StackFailure
from infra.local.redis_server import SNAPSHOT
from infra.local.saved_state import SavedState
from infra.local.state_directory import StateDirectory


def recover(state: StateDirectory, localstack_services: list[str]) -> str | None:
    """Returns what to tell the user, if anything may be lost. Safe to interrupt and run again."""
    saved = SavedState(state.aws)
    has_tables = "dynamodb" not in localstack_services
    try:
        saved.finish_commit()
        saved.discard_draft()
        since = saved.unsaved_since()
        if since is None:
            return None
        # Redis may have outlived the emulator, and saved scores that the tables lack.
        (state.redis / SNAPSHOT).unlink(missing_ok=True)
        if has_tables:
            saved.roll_back_objects()
    except OSError as error:
        raise StackFailure(f"The state in {state.path} could not be recovered: {error}") from None
    moment = f"{datetime.fromtimestamp(since, UTC).astimezone():%Y-%m-%d %H:%M:%S %Z}"
    if has_tables:
        loss = f"Scores and other changes made after {moment} are lost."
        return f"The last run ended without saving. {loss} {_about_redis()}"
    if "sqs" not in localstack_services:
        return f"The last run ended without saving. Scores queued after {moment} and not yet stored are lost."
    return None


def _about_redis() -> str:
    if os.environ.get("RANKLINE_REDIS_URL"):
        return "The Redis at RANKLINE_REDIS_URL may still rank those scores. Empty it, and the boards are rebuilt."
    return "The rankings are rebuilt from what was saved."
