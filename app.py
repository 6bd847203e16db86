"""Wiring only. Event handlers are declared here: on a blueprint, Chalice would deploy them without this file."""

from chalice.app import Chalice

from chalicelib.api.routes import all_resources
from chalicelib.api.routing import mount

app = Chalice(app_name="rankline", configure_logs=False)
mount(app, all_resources())
