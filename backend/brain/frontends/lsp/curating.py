"""The extension's commands on one memory, where LSP's own commands have no room for a result."""

from brain.frontends.lsp import protocol
from brain.frontends.lsp.protocol import Json, optional_text, text_parameter
from brain.frontends.lsp.session import Session
from brain.learn import saving
from brain.memory.model import Memory, parse_kind
from brain.service import Brain, history


def register(session: Session) -> None:
    session.answer("history", versions)
    for name, change in {
        "create": create,
        "pin": pin,
        "keep": keep,
        "undoForget": undo_forget,
        "restoreVersion": restore_version,
    }.items():
        session.answer(name, change, announces=True)


def create(brain: Brain, params: object) -> Json:
    anchor = optional_text(params, "anchor")
    memory = Memory(
        name="",
        description=text_parameter(params, "description"),
        kind=parse_kind(text_parameter(params, "kind")),
        anchors=(anchor,) if anchor else (),
        project=brain.default_project(),
    )
    return protocol.saved(saving.create(brain, memory))


def pin(brain: Brain, params: object) -> Json:
    pinned = bool(getattr(params, "pinned", True))
    return protocol.saved(brain.update(text_parameter(params, "name"), pinned=pinned))


def keep(brain: Brain, params: object) -> None:
    """Counts as a use, which takes the memory off the list of unused ones."""
    brain.consult(text_parameter(params, "name"))


def undo_forget(brain: Brain, params: object) -> Json:
    was_unreviewed = optional_text(params, "status") == "inbox"
    name = text_parameter(params, "name")
    return protocol.saved(brain.unarchive(name, "inbox" if was_unreviewed else "active"))


def versions(brain: Brain, params: object) -> list[Json]:
    return [version._asdict() for version in history.history(brain, text_parameter(params, "name"))]


def restore_version(brain: Brain, params: object) -> Json:
    name, commit = text_parameter(params, "name"), text_parameter(params, "commit")
    return protocol.saved(history.restore(brain, name, commit))
