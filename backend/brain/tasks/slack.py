"""Telling Slack how tasks ended. A message that cannot be sent is logged, and fails nothing."""

import threading
import time
from collections import Counter
from typing import Any
from urllib.parse import urlsplit

from brain.errors import BrainError
from brain.memory.secrets import redact
from brain.state.log import log_failure
from brain.state.settings import Settings
from brain.tasks.model import MAX_TRIES, Task
from brain.text import local_time

_HEADERS = {
    "completed": "✅ Task Completed",
    "failed": "❌ Task Failed",
    "human-required": "🙋 Human Decision Required",
}
# Slack's limits on each part of a message, in UTF-16 units.
_FIELD, _SECTION, _TEXT = 2000, 3000, 4000
_ATTEMPTS = 4
_LONGEST_WAIT_SECONDS = 120
_LOOPBACK = ("localhost", "127.0.0.1", "::1")
# While one message waits out a 429, the others wait too.
_ONE_AT_A_TIME = threading.Lock()

Block = dict[str, Any]


def announce(settings: Settings, task: Task) -> None:
    at_limit = task.status == "human-required" and task.is_out_of_tries
    header = "🔄 Retry Limit Reached" if at_limit else _HEADERS[task.status]
    details = {"Reason": task.reason, "Suggestion": task.suggestion, "Branch": task.branch}
    blocks = [_fields({"Project": task.project, "Task": task.what})]
    blocks += [_section(label, text) for label, text in details.items() if text]
    if at_limit:
        retries = {"type": "mrkdwn", "text": f"Retry: {task.tries}/{MAX_TRIES}"}
        blocks.append({"type": "context", "elements": [retries]})
    _send(settings, header, f"{task.project}: {task.title}", blocks)


def send_digest(settings: Settings, tasks: list[Task], pending: int) -> None:
    ended = Counter(task.status for task in tasks)
    counts = {
        "Completed": ended["completed"],
        "Failed": ended["failed"],
        "Human Required": ended["human-required"],
        "Pending": pending,
    }
    listed = "\n".join(f"• {task.project}: {task.title} ({task.status})" for task in tasks)
    blocks = [_fields({label: str(n) for label, n in counts.items()}), _section("Tasks", listed)]
    summary = ", ".join(f"{n} {label.lower()}" for label, n in counts.items())
    _send(settings, f"📊 Run Report: {local_time(time.time())}", summary, blocks)


def _fields(values: dict[str, str]) -> Block:
    return {"type": "section", "fields": [_labelled(*item, _FIELD) for item in values.items()]}


def _section(label: str, text: str) -> Block:
    return {"type": "section", "text": _labelled(label, text, _SECTION)}


def _labelled(label: str, text: str, limit: int) -> Block:
    # Without `verbatim`, Slack would make a mention of a plain "@here".
    return {"type": "mrkdwn", "text": _inert(f"*{label}:*\n{text}", limit), "verbatim": True}


def _inert(text: str, limit: int) -> str:
    """Escaped, and cut to `limit` UTF-16 units, though never within an escape."""
    text = redact(text).text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    units = text.encode("utf-16-le", errors="replace")
    if len(units) <= 2 * limit:
        return text
    cut = units[: 2 * (limit - 1)].decode("utf-16-le", errors="ignore")
    return f"{cut.rpartition('&')[0] if cut.rfind('&') > cut.rfind(';') else cut}…"


def _send(settings: Settings, header: str, summary: str, blocks: list[Block]) -> None:
    if not (url := settings.text("slack_webhook_url")):
        return
    title = {"type": "header", "text": {"type": "plain_text", "text": header}}
    text = _inert(f"{header}: {summary}", _TEXT)
    try:
        with _ONE_AT_A_TIME:
            _post(url, {"text": text, "blocks": [title, *blocks], "unfurl_links": False})
    except BrainError as error:
        log_failure("notifying Slack", error)


def _post(url: str, message: Block) -> None:
    """The address is the secret, so no error names it."""
    import httpx2

    try:
        address = urlsplit(url)
        is_local = address.hostname in _LOOPBACK
        if address.scheme != "https" and not is_local:
            raise BrainError("the webhook's address must begin with https://")
        for _ in range(_ATTEMPTS):
            response = httpx2.post(url, json=message, timeout=10, trust_env=not is_local)
            asked = response.headers.get("Retry-After", "")
            seconds = int(asked) if asked.isdecimal() else 1
            if response.status_code != 429 or seconds > _LONGEST_WAIT_SECONDS:
                break
            time.sleep(seconds)
    except (httpx2.HTTPError, httpx2.InvalidURL, ValueError) as error:
        raise BrainError(f"the webhook cannot be reached ({type(error).__name__})") from None
    if not response.is_success:
        raise BrainError(f"the webhook answered {response.status_code}: {response.text[:100]}")
