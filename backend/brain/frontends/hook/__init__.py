"""`brain hook`: one entry point for every host's events.

A hook runs on each prompt and tool call, so everything that it imports counts. It also must never
get in the way: whatever happens, it ends in time, with exit status 0 and a harmless answer.
"""

import _thread
import gc
import json
import os
import sys
import time
from collections.abc import Callable
from typing import Any, NoReturn

_DEADLINE_SECONDS = 4
_MAX_INPUT_BYTES = 10_000_000
_SAMPLE_CHARACTERS = 20_000


def run(respond: "Callable[[Answer], None] | None" = None) -> NoReturn:
    gc.disable()  # The process is too short-lived to benefit from garbage collection.
    answer = Answer()
    _thread.start_new_thread(answer.send_at_deadline, ())
    try:
        (respond or _respond)(answer)
    except BaseException as error:
        _log(error)
    finally:
        answer.send()


class Answer:
    """The best output so far, which is sent once, by whichever thread gets there first."""

    def __init__(self) -> None:
        self.output: dict[str, Any] | str | None = None
        self._sending = _thread.allocate_lock()

    def send_at_deadline(self) -> None:
        time.sleep(_DEADLINE_SECONDS)
        try:
            _log(TimeoutError(f"gave up after {_DEADLINE_SECONDS} s"))
        finally:
            self.send()

    def send(self) -> NoReturn:
        self._sending.acquire()
        try:
            if isinstance(self.output, str):
                sys.stdout.buffer.write(self.output.encode(errors="replace"))
                sys.stdout.flush()
            elif self.output is not None:
                # Escaped to ASCII, so that no code page between us and the host can garble it.
                sys.stdout.write(json.dumps(self.output))
                sys.stdout.flush()
        finally:
            os._exit(0)


def _respond(answer: Answer) -> None:
    began_at = str(int(time.time() * 1000))  # Before anything slow, as twins are told by it.
    from brain.agents.events import Reply
    from brain.agents.registry import host_of

    payload = read_payload()
    host = host_of(payload)
    event = host.read_event(payload)
    answer.output = host.write_reply(event, Reply())
    if event.moment == "other" or os.environ.get("BRAIN_INSIDE_LLM"):
        return
    from brain.frontends.hook.presence import may_have_store

    if may_have_store(event):
        from brain.frontends.hook.respond import respond

        event = event._replace(sent_at=event.sent_at or began_at)
        answer.output = host.write_reply(event, respond(event, is_probe=_is_probe()))


def read_payload() -> dict[str, Any]:
    from brain.agents.json_bytes import json_text

    data = sys.stdin.buffer.read(_MAX_INPUT_BYTES + 1)
    if len(data) > _MAX_INPUT_BYTES:
        raise ValueError(f"the event is larger than {_MAX_INPUT_BYTES:,} bytes")
    text = json_text(data)
    # PowerShell's pipe starts with this mark. Check first, as garbling can break the JSON too.
    if data.startswith(b"\xef\xbb\xbf") and not text.isascii():
        _log_if_garbled(text)
    payload = json.loads(text)
    if not isinstance(payload, dict):
        raise ValueError("the event is not a JSON object")
    return payload


def _log_if_garbled(text: str) -> None:
    from brain.agents.garbling import GARBLED, is_garbled
    from brain.errors import BrainError

    if is_garbled(text[:_SAMPLE_CHARACTERS]):
        _log(BrainError(GARBLED))


def _log(error: BaseException) -> None:
    if _is_probe():
        print(repr(error), file=sys.stderr, flush=True)
    else:
        from brain.state.log import log_failure

        log_failure("hook", error)


def _is_probe() -> bool:
    """`brain doctor` runs the hook to see that it works, which must leave no trace."""
    return bool(os.environ.get("BRAIN_HOOK_PROBE"))
