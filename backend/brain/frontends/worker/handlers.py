"""What each kind of job does."""

import json
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from brain.api import upkeep
from brain.api.core import Brain
from brain.api.learning import Capture
from brain.importers.first_use import import_once
from brain.llm import LlmUnavailableError
from brain.service.syncing import SyncError, sync_in_background
from brain.workspace import PERSONAL_SYNC


def _capture(brain: Brain, request: str) -> None:
    transcript, conversation, use_llm = json.loads(request)
    # A host names a transcript even when it has been told to write none.
    if Path(transcript).is_file() and brain.store.exists:
        Capture(brain, use_llm=use_llm).read(Path(transcript), conversation)
    upkeep.tidy(brain)


def _ask_again(brain: Brain, postponed: str) -> None:
    try:
        Capture(brain).ask_again(postponed)
    except LlmUnavailableError as error:
        brain.workspace.queue("ask-again", postponed, delay=max(error.retry_after, 60))


def _sync(brain: Brain, which: str) -> None:
    store = brain.personal if which == PERSONAL_SYNC else brain.store
    if store.layout.has_remote:
        with suppress(SyncError):
            sync_in_background(brain, store)


def _import(brain: Brain, folder: str) -> None:
    import_once(brain, Path(folder))


HANDLERS: dict[str, Callable[[Brain, str], None]] = {
    "ask-again": _ask_again,
    upkeep.AWAIT_HOOKS: lambda brain, _: upkeep.commit_after_hooks(brain),
    "capture": _capture,
    "commit": lambda brain, _: upkeep.catch_up(brain),
    "import": _import,
    "sync": _sync,
    "tidy": lambda brain, _: upkeep.tidy(brain),
    "model": lambda brain, _: upkeep.fetch_model(brain),
}
