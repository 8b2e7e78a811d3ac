"""A stand-in for the Gemini API, on loopback, that answers as it is told."""

import json
import threading
from collections import deque
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

SILENCE = object()


@dataclass(frozen=True)
class Request:
    path: str
    key: str
    body: dict

    @property
    def prompt(self):
        return self.body["contents"][0]["parts"][0]["text"]


def answer(value, finish="STOP"):
    """A reply whose text is `value`, as JSON unless it is a string."""
    text = value if isinstance(value, str) else json.dumps(value)
    content = {"role": "model", "parts": [{"text": text}]}
    return 200, {"candidates": [{"content": content, "finishReason": finish}]}


def failure(code, status, *details, message="scripted failure"):
    return code, {"error": {"code": code, "status": status, "message": message, "details": details}}


class GeminiApi:
    """A reply is a status with a body, or `SILENCE`.

    Leaving the `with` block fails if a request found no reply.
    """

    def __init__(self):
        self.requests = []
        self.closing = threading.Event()
        self._replies = deque()
        self._unanswered = 0
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.api = self
        self.url = f"http://127.0.0.1:{self._server.server_port}"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *exception):
        self.closing.set()
        self._server.shutdown()
        self._server.server_close()
        assert not self._unanswered, f"{self._unanswered} requests found no reply in the script"

    def play(self, *replies):
        """Answer the next requests with `replies`, in order."""
        self._replies = deque(replies)

    def reply_to(self, request):
        self.requests.append(request)
        if self._replies:
            return self._replies.popleft()
        self._unanswered += 1
        return failure(500, "INTERNAL")


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        reply = self.server.api.reply_to(Request(self.path, self.headers["x-goog-api-key"], body))
        if reply is SILENCE:
            self.server.api.closing.wait()
            return
        status, content = reply
        data = (content if isinstance(content, str) else json.dumps(content)).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *arguments):
        """Keep access lines out of the tests' output."""
