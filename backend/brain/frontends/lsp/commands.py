"""What links, lenses and quick fixes do. Each command takes one object that names a memory."""

import json
from collections.abc import Awaitable, Callable
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import quote

from lsprotocol import types
from pygls.exceptions import JsonRpcInvalidParams

from brain.anchors.attach import confirm
from brain.frontends.lsp.session import Session
from brain.learn import review, saving
from brain.memory.model import Memory
from brain.service import Brain, Saved

Target = dict[str, Any]


def register(session: Session) -> None:
    session.feature(types.INITIALIZE)(learn_about_client)
    for command, (change, done) in _CHANGES.items():
        session.command(command)(_handler(partial(_change, session, change, done)))
    session.command("brain.open")(_handler(partial(_open, session)))


def learn_about_client(session: Session, params: types.InitializeParams) -> None:
    options = params.initialization_options
    options = options if isinstance(options, dict) else {}
    session.locale = str(options.get("locale") or params.locale or "")
    session.is_extension = options.get("client") == "brain-extension"
    if session.is_extension:
        # It registers these ids itself. Announced by each folder's server, they would collide.
        session.protocol.fm._commands = _Unlisted(session.protocol.fm.commands)


def command(session: Session, title: str, name: str, memory: Memory, **more: str) -> types.Command:
    target = {"folder": session.folder_uri, "name": memory.name, "uri": Path(memory.path).as_uri()}
    return types.Command(title, f"brain.{name}", arguments=[target | more])


def link(session: Session, title: str, name: str, memory: Memory) -> str:
    arguments = json.dumps(command(session, title, name, memory).arguments)
    return f"[{title}](command:brain.{name}?{quote(arguments, safe='')})"


def _handler(run: Callable[[Target], Awaitable[Target]]) -> Callable[..., Awaitable[Target]]:
    async def handle(*arguments: Any) -> Target:
        target = arguments[0] if arguments else None
        if not isinstance(target, dict) or not isinstance(target.get("name"), str):
            raise JsonRpcInvalidParams("the argument must be an object with a name")
        return await run(target)

    return handle


async def _change(
    session: Session, change: Callable[[Brain, Target], Saved], done: str, target: Target
) -> Target:
    saved = await session.ask(lambda brain: change(brain, target))
    session.announce_change()
    return {"message": " ".join([session.say(done, saved.memory.name), *saved.notices])}


async def _open(session: Session, target: Target) -> Target:
    memory = await session.ask(lambda brain: brain.consult(target["name"]))
    session.window_show_document(
        types.ShowDocumentParams(Path(memory.path).as_uri(), take_focus=True)
    )
    return {"message": ""}


def _reanchor(brain: Brain, target: Target) -> Saved:
    """Put `to` in the place of `anchor`, or of all anchors, and accept its code as it is."""
    if not isinstance(target.get("to"), str):
        raise JsonRpcInvalidParams("`to` must be an anchor")
    kept = [a for a in brain.get(target["name"]).anchors if a != target.get("anchor", a)]
    saved = saving.update(brain, target["name"], anchors=(*kept, target["to"]))
    return confirm(brain, target["name"]) if target["to"] == target.get("anchor") else saved


class _Unlisted(dict[str, Any]):
    """Commands that pygls runs, but leaves out of the server's capabilities."""

    def keys(self) -> Any:
        return ()


_CHANGES: dict[str, tuple[Callable[[Brain, Target], Saved], str]] = {
    "brain.confirm": (lambda brain, target: confirm(brain, target["name"]), "Confirmed {}."),
    "brain.approve": (lambda brain, target: review.approve(brain, target["name"]), "Approved {}."),
    "brain.forget": (lambda brain, target: brain.forget(target["name"]), "Archived {}."),
    "brain.restore": (lambda brain, target: brain.unarchive(target["name"]), "Restored {}."),
    "brain.reanchor": (_reanchor, "Anchored {}."),
}
