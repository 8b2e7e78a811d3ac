"""A stand-in for a Slack webhook, on loopback."""

import json
import threading
import time
from collections import deque
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class Webhook:
    """Takes every message, once the statuses in `refusals` are used up."""

    def __init__(self):
        self.messages = []
        self.arrivals = []
        self.refusals = deque()
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.webhook = self
        self.url = f"http://127.0.0.1:{self._server.server_port}/services/made-up-token"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *exception):
        self._server.shutdown()
        self._server.server_close()

    @property
    def headers(self):
        return [message["blocks"][0]["text"]["text"].split(":")[0] for message in self.messages]


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        webhook = self.server.webhook
        message = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        webhook.arrivals.append(time.monotonic())
        status = webhook.refusals.popleft() if webhook.refusals else 200
        if status == 200:
            webhook.messages.append(message)
        self.send_response(status)
        self.send_header("Retry-After", "1")
        self.send_header("Content-Length", "2")
        self.end_headers()
        self.wfile.write(b"ok")

    def log_message(self, *arguments):
        """Keep access lines out of the tests' output."""
