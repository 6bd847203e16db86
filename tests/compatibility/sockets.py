"""Stands in for API Gateway: calls the app's socket handlers, and receives its pushes on a loopback port."""

import json
import threading
from collections import defaultdict
from decimal import Decimal
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote

import app
from tests.support.service import lambda_context


class SocketGateway:
    """`received` holds the messages pushed to each connection, in order."""

    def __enter__(self):
        self.received = received = defaultdict(list)

        class Management(BaseHTTPRequestHandler):
            def do_POST(self):
                frame = self.rfile.read(int(self.headers["Content-Length"]))
                received[unquote(self.path.rpartition("/")[2])].append(json.loads(frame, parse_float=Decimal))
                self.send_response(200)
                self.send_header("Content-Length", "0")
                self.end_headers()

            def log_message(self, *_):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Management)
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=(0.05,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()

    def connect(self, connection, **query):
        """Returns the handshake's status."""
        return self._invoke("$connect", connection, queryStringParameters=query or None)["statusCode"]

    def send(self, connection, **message):
        self._invoke("$default", connection, body=json.dumps(message))

    def _invoke(self, route, connection, **fields):
        handler = app.app.handler_map[app.app.websocket_handlers[route].name]
        context = {"connectionId": connection, "domainName": "-", "stage": "api", "apiId": "test"}
        return handler({"requestContext": context, **fields}, lambda_context())
