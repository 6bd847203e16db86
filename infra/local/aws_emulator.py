"""Runs MiniStack, which stands in for SQS, DynamoDB and SNS."""

import os
import socket
from pathlib import Path

from infra.local import asgi


def run_emulator(listener: socket.socket, directory: Path) -> None:
    # MiniStack reads dozens of variables with generic names, which a user's shell may set for other reasons.
    # GATEWAY_PORT stays unset: saved queues are keyed by it, and our port changes at every start.
    os.environ.clear()
    os.environ.update(
        PERSIST_STATE="1",
        STATE_DIR=str(directory),
        LOG_LEVEL="WARNING",
        SFTP_ENABLED="0",
        IOT_MTLS_ENABLED="0",
        LAMBDA_EXECUTOR="local",
        AWS_EC2_METADATA_DISABLED="true",
        # If it found a Docker engine, it would delete other MiniStacks' containers as leftovers.
        DOCKER_HOST=f"unix://{directory / 'no-docker'}",
    )
    from ministack.app import app

    asgi.server(app, lifespan="on", date_header=False).run([listener])


def persistence_error(log: Path) -> str | None:
    """MiniStack only logs a failure to load or save its state, and then carries on."""
    markers = ("Persistence:", "Failed to restore")
    lines = log.read_text(errors="replace").splitlines()
    return next((line for line in lines if any(marker in line for marker in markers)), None)
