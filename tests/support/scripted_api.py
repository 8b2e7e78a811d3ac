"""A stand-in for the Anthropic Messages API, on loopback, that answers as it is told."""

import json
import uuid
from collections import deque
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from support.loopback import LoopbackService


@dataclass(frozen=True)
class ToolCall:
    name: str
    input: dict


@dataclass(frozen=True)
class HttpError:
    status: int
    type: str = "api_error"
    message: str = "scripted failure"
    headers: dict = field(default_factory=dict)


@dataclass(frozen=True)
class Request:
    body: dict

    @property
    def text(self):
        """All that the model reads of the conversation, whichever role carries it."""
        return "\n".join(_texts([self.body.get("system", []), self.body["messages"]]))

    @property
    def tool_names(self):
        return [tool["name"] for tool in self.body.get("tools", [])]

    @property
    def tool_results(self):
        return [
            ToolResult("\n".join(_texts(block)), block.get("is_error", False))
            for message in self.body["messages"]
            for block in message["content"]
            if isinstance(block, dict) and block["type"] == "tool_result"
        ]


@dataclass(frozen=True)
class ToolResult:
    text: str
    is_error: bool


class ScriptedApi(LoopbackService):
    """A reply is a string, a `ToolCall`, a list of those (one turn), or an `HttpError`.

    Leaving the `with` block fails if a request found no reply, or a callback raised.
    """

    def __init__(self):
        super().__init__()
        self.requests = []
        self._failures = []
        self.play()

    def __exit__(self, *exception):
        super().__exit__(*exception)
        if self._failures:
            raise self._failures[0]

    def play(self, *replies):
        """Answer the next requests with `replies`, in order."""
        script = deque(replies)

        def next_reply(request):
            assert script, f"the script has no reply left for: {request.text[-300:]}"
            return script.popleft()

        self.answer_with(next_reply)

    def answer_with(self, callback):
        """Answer each request from now on with `callback(request)`."""
        self._callback = callback

    def handle_post(self, exchange):
        if urlsplit(exchange.path).path == "/v1/messages":
            reply = self._reply_to(Request(exchange.body))
        else:
            reply = HttpError(404, "not_found_error", exchange.path)
        if isinstance(reply, HttpError):
            error = {"type": "error", "error": {"type": reply.type, "message": reply.message}}
            headers = {"Content-Type": "application/json", **reply.headers}
            exchange.reply(reply.status, json.dumps(error), headers)
        else:
            stream(exchange, reply if isinstance(reply, list) else [reply])

    def _reply_to(self, request):
        self.requests.append(request)
        try:
            return self._callback(request)
        except Exception as failure:
            self._failures.append(failure)
            return HttpError(500, message=str(failure), headers={"x-should-retry": "false"})


def stream(exchange, parts):
    """Reply with one turn, whose parts are strings and `ToolCall`s."""
    frames = (
        f"event: {name}\ndata: {json.dumps({'type': name, **fields})}\n\n"
        for name, fields in _events(parts, exchange.body["model"])
    )
    exchange.reply(200, "".join(frames), {"Content-Type": "text/event-stream"})


def _events(parts, model):
    message = {
        "id": f"msg_{uuid.uuid4().hex}",
        "type": "message",
        "role": "assistant",
        "model": model,
        "content": [],
        "stop_reason": None,
        "usage": {"input_tokens": 100, "output_tokens": 1},
    }
    yield "message_start", {"message": message}
    for index, part in enumerate(parts):
        if isinstance(part, ToolCall):
            call_id = f"toolu_{uuid.uuid4().hex}"
            block = {"type": "tool_use", "id": call_id, "name": part.name, "input": {}}
            delta = {"type": "input_json_delta", "partial_json": json.dumps(part.input)}
        else:
            block = {"type": "text", "text": ""}
            delta = {"type": "text_delta", "text": part}
        yield "content_block_start", {"index": index, "content_block": block}
        yield "content_block_delta", {"index": index, "delta": delta}
        yield "content_block_stop", {"index": index}
    reason = "tool_use" if any(isinstance(part, ToolCall) for part in parts) else "end_turn"
    yield "message_delta", {"delta": {"stop_reason": reason}, "usage": {"output_tokens": 20}}
    yield "message_stop", {}


def _texts(content):
    if isinstance(content, str):
        yield content
    elif isinstance(content, list):
        for item in content:
            yield from _texts(item)
    else:
        yield from _texts(content.get("text") or content.get("content") or [])
