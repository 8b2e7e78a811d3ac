"""A stand-in for the Gemini API, on loopback, that answers as it is told."""

import json
import threading
from collections import deque
from dataclasses import dataclass

from support.loopback import LoopbackService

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


class GeminiApi(LoopbackService):
    """A reply is a status with a body, or `SILENCE`.

    Leaving the `with` block fails if a request found no reply.
    """

    def __init__(self):
        super().__init__()
        self.requests = []
        self._closing = threading.Event()
        self._replies = deque()
        self._unanswered = 0

    def __exit__(self, *exception):
        self._closing.set()
        super().__exit__(*exception)
        assert not self._unanswered, f"{self._unanswered} requests found no reply in the script"

    def play(self, *replies):
        """Answer the next requests with `replies`, in order."""
        self._replies = deque(replies)

    def handle_post(self, exchange):
        key = exchange.headers["x-goog-api-key"]
        reply = self._reply_to(Request(exchange.path, key, exchange.body))
        if reply is SILENCE:
            self._closing.wait()
            return
        status, content = reply
        text = content if isinstance(content, str) else json.dumps(content)
        exchange.reply(status, text, {"Content-Type": "application/json"})

    def _reply_to(self, request):
        self.requests.append(request)
        if self._replies:
            return self._replies.popleft()
        self._unanswered += 1
        return failure(500, "INTERNAL")
