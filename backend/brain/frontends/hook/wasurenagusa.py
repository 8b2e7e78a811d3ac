"""`wasurenagusa-context` and `wasurenagusa-analyze`: our hook, as their users configured it."""

import os
import sys
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, NoReturn

from brain.frontends.hook import Answer, read_payload, run
from brain.frontends.utf8 import restart_in_utf8_mode

if TYPE_CHECKING:
    from brain.agents.events import Event
    from brain.workspace import Workspace

# About a hundred entries. More could outlast the hook, and are left to the worker.
_MAX_BYTES_TO_IMPORT_NOW = 60_000
_IMPORTING = "This project's memories are being imported, and can be searched in a minute."


def context() -> NoReturn:
    restart_in_utf8_mode()
    run(lambda answer: _respond(answer, "SessionStart"))


def analyze() -> NoReturn:
    restart_in_utf8_mode()
    run(lambda answer: _respond(answer, "Stop"))


def _respond(answer: Answer, usual_event: str) -> None:
    from brain.agents.events import Reply
    from brain.agents.registry import host_of
    from brain.frontends.hook.respond import respond
    from brain.workspace import Workspace

    # Without a session, each run is a conversation that has been told nothing.
    payload = {"hook_event_name": usual_event, "session_id": os.urandom(8).hex()}
    with suppress(ValueError):
        payload |= {} if sys.stdin.isatty() else read_payload()
    host = host_of(payload)
    event = host.read_event(payload)
    answer.output = host.write_reply(event, Reply())
    if payload.get("stop_hook_active") or os.environ.get("BRAIN_INSIDE_LLM"):
        return

    workspace = Workspace(_project_folder(event))
    if usual_event == "Stop":
        _choose_llm_by_key(workspace)
    is_ready = _ensure_store(workspace)
    # Plain output has no place for a notice.
    event = event._replace(folders=(str(workspace.folder),), shows_notice=False)
    reply = respond(event, is_probe=False)
    if not is_ready and event.moment == "start":
        reply = Reply(f"{reply.context}\n{_IMPORTING}")
    is_plain = event.host == "claude" and event.moment in ("start", "prompt")
    answer.output = reply.context if is_plain else host.write_reply(event, reply)


def _project_folder(event: "Event") -> Path:
    return Path(next(filter(os.path.isdir, event.folders), os.curdir))


def _choose_llm_by_key(workspace: "Workspace") -> None:
    """This command exists to send conversations to Gemini, so running it with a key is consent."""
    from brain.state.wasurenagusa import variables

    key = variables()["GEMINI_API_KEY"]
    workspace.settings.imply("gemini_api_key", key or None)
    workspace.settings.imply("llm", "gemini" if key else None)


def _ensure_store(workspace: "Workspace") -> bool:
    """Make sure that the project has a store. Returns whether its old memories are in it."""
    from brain.importers.first_use import import_waiting, waiting_folders

    folders = waiting_folders(workspace)
    # A store in the home folder would be found from every folder below that has no git.
    if (workspace.layout.exists and not folders) or workspace.folder == Path.home().resolve():
        return True
    from brain.recall.owner_profile import create_profile
    from brain.service import Brain

    is_small = sum(map(_size, folders)) <= _MAX_BYTES_TO_IMPORT_NOW
    if is_small or not workspace.layout.exists:
        with Brain.open(workspace.folder, long_running=True) as brain:
            if is_small:
                import_waiting(brain)
            create_profile(brain)
    if not is_small:
        for folder in folders:
            workspace.queue("import", str(folder))
    return is_small


def _size(folder: Path) -> int:
    files = (*folder.glob("*.md"), *folder.glob("logs/*.md"), *folder.glob("memory.db*"))
    return sum(file.lstat().st_size for file in files)
