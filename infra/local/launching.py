"""Loads the app once, then forks a process for each of its functions."""

import gc
import importlib
import os
import socket
from functools import partial

from chalice.app import Chalice

from chalicelib.backends.protocols import PROTOCOLS
from chalicelib.clock import Clock
from chalicelib.settings import Settings, load_settings
from chalicelib.wiring.services import Services, install
from infra.local import asgi
from infra.local.autosave import never_cause_a_save
from infra.local.children import Children
from infra.local.controls import Controls
from infra.local.environment import AWS_SERVICES
from infra.local.failure import StackFailure
from infra.local.functions import queue_functions, scheduled_functions, socket_handlers
from infra.local.http_gateway import HttpGateway
from infra.local.loopback import address_of
from infra.local.poller import pollers_for, redis_is_up, wake_on_send
from infra.local.scheduler import Scheduler
from infra.local.shared_clock import SharedClock
from infra.local.socket_gateway import SocketGateway

# The app imports these lazily, to shorten cold starts. Importing them before the fork saves each process doing so.
_LAZY_IMPORTS = ("numpy", "jwt")


class Launcher:
    def __init__(self, app_module: str, listener: socket.socket) -> None:
        self._app: Chalice = importlib.import_module(app_module).app
        self._listener = listener
        self._sockets = SocketGateway(socket_handlers(self._app), address_of(listener))
        os.environ["RANKLINE_SOCKET_URL"] = self._sockets.url
        os.environ["RANKLINE_SOCKET_MANAGEMENT_URL"] = self._sockets.management_url
        for name in _LAZY_IMPORTS:
            importlib.import_module(name)

    def redis_is_up(self) -> bool:
        """Uses a temporary connection, so that the children inherit none."""
        try:
            return redis_is_up(Services(_settings(), Clock()))
        except ValueError as error:
            raise StackFailure(f"A RANKLINE_* setting is not valid: {error}") from None

    def launch(self, children: Children, clock: SharedClock, http_workers: int, *, after_crash: bool) -> None:
        services = install(Services(_settings(), clock))
        for name in AWS_SERVICES:
            services.aws.client(name)
        for name in PROTOCOLS:
            services.aws.direct(name)
        _ = services.boards  # Wired once here, and not at each process's first score.
        services.aws.client("apigatewaymanagementapi", self._sockets.management_url)

        pollers = [
            each for function in queue_functions(self._app) for each in pollers_for(function, services)
        ]
        wake_on_send(services.aws.client("sqs"), pollers)
        scheduler = Scheduler(scheduled_functions(self._app), clock)
        if after_crash:
            scheduler.request_run()  # It finds the boards that Redis lacks, which would otherwise take a minute.
        controls = Controls(services, clock, pollers, scheduler, self._sockets.activity)
        server = asgi.server(HttpGateway(self._app, services, controls), ws=self._sockets.handoff.protocol)
        server.config.load()

        gc.collect()
        gc.freeze()  # The children's garbage collectors then leave the shared memory untouched.
        for poller in pollers:
            children.start_function(f"The {poller.function.queue} queue's function", poller.run)
        children.start_function("The scheduler", partial(_run_scheduler, scheduler, services))
        children.start_function("The WebSocket gateway", self._sockets.run)
        for _ in range(http_workers):
            children.start_function("An HTTP worker", partial(server.run, [self._listener]))


def _run_scheduler(scheduler: Scheduler, services: Services) -> None:
    # It writes a heartbeat every minute, for which an idle stack would save all its tables again and again.
    never_cause_a_save(services.aws.client("dynamodb"))
    scheduler.run()


def _settings() -> Settings:
    try:
        return load_settings()
    except ValueError as error:
        raise StackFailure(str(error)) from None
