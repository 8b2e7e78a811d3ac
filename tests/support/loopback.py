"""What the stand-ins for paid services share: an HTTP server on a free local port."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class LoopbackService:
    """Serves within its `with` block. A subclass answers each `Exchange` in `handle_post`."""

    def __init__(self, path=""):
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Exchange)
        self._server.service = self
        self.url = f"http://127.0.0.1:{self._server.server_port}{path}"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *exception):
        self._server.shutdown()
        self._server.server_close()


class Exchange(BaseHTTPRequestHandler):
    def do_POST(self):
        self._data = self.rfile.read(int(self.headers["Content-Length"]))
        self.server.service.handle_post(self)

    @property
    def body(self):
        return json.loads(self._data)

    def reply(self, status, text, headers):
        data = text.encode()
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *arguments):
        """Keep access lines out of the tests' output."""
