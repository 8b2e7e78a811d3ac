"""What each kind of job does."""

from collections.abc import Callable
from contextlib import suppress

from brain.service import Brain
from brain.service.hand_edits import commit_everything_pending
from brain.store.git import GitMissingError


def _commit(brain: Brain, _: str) -> None:
    brain.refresh()
    brain.index.sync()
    brain.workspace.activity.drop_old_conversations()
    with brain.writing(), suppress(GitMissingError):
        commit_everything_pending(brain.store)


def _fetch_model(brain: Brain, _: str) -> None:
    brain.fetch_model()
    brain.index.sync()


HANDLERS: dict[str, Callable[[Brain, str], None]] = {
    "commit": _commit,
    "model": _fetch_model,
}
