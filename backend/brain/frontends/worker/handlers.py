"""What each kind of job does."""

import json
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from brain.agents.transcripts.reader import may_exist
from brain.api import enforcing, lifts, upkeep
from brain.api.core import Brain
from brain.api.learning import Capture
from brain.api.syncing import SyncError, sync_in_background
from brain.importers.first_use import import_once
from brain.llm import LlmUnavailableError
from brain.workspace import PERSONAL_SYNC


def _capture(brain: Brain, argument: str) -> None:
    request = json.loads(argument)
    if isinstance(request, list):  # Queued by the first release.
        request = dict(zip(("transcript", "conversation", "use_llm"), request, strict=True))
    transcript = Path(request["transcript"])
    # A host names a transcript even when it has been told to write none.
    if may_exist(transcript) and brain.store.exists:
        Capture(brain, use_llm=request["use_llm"]).read(transcript, request["conversation"])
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
    enforcing.JOB: lambda brain, _: enforcing.write_guards(brain),
    "import": _import,
    lifts.JOB: lambda brain, _: lifts.settle(brain),
    "sync": _sync,
    "tidy": lambda brain, _: upkeep.tidy(brain),
    "model": lambda brain, _: upkeep.fetch_model(brain),
}
