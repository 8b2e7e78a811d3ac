"""A scripted model's streamed reply in OpenAI's Chat Completions protocol."""

import json
from uuid import uuid4


def stream(exchange, text="", tool="", arguments=None):
    """Reply with `text`, or with a call of `tool`."""
    delta = {"role": "assistant", "content": text}
    if tool:
        function = {"name": tool, "arguments": json.dumps(arguments)}
        call = {"index": 0, "id": f"call_{uuid4().hex}", "type": "function", "function": function}
        delta = {"role": "assistant", "tool_calls": [call]}
    chunk = {"id": uuid4().hex, "object": "chat.completion.chunk", "created": 0, "model": "mock"}
    choices = ((delta, None), ({}, "tool_calls" if tool else "stop"))
    frames = [
        json.dumps(chunk | {"choices": [{"index": 0, "delta": part, "finish_reason": reason}]})
        for part, reason in choices
    ]
    body = "".join(f"data: {frame}\n\n" for frame in [*frames, "[DONE]"])
    exchange.reply(200, body, {"Content-Type": "text/event-stream"})
