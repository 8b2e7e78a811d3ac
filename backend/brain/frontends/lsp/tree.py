"""The sidebar's data, one level and one page at a time."""

from contextlib import closing
from functools import partial

from brain.anchors.freshness import Freshness
from brain.frontends.lsp import protocol
from brain.frontends.lsp.protocol import Json, optional_text, text_parameter
from brain.frontends.lsp.session import Session
from brain.memory.model import KINDS, parse_kind
from brain.recall.moments import about_file
from brain.recall.snapshot import Snapshot
from brain.service import Brain
from brain.workspace import Workspace

_IN_USE = "status != 'archived'"
_TAGGED = "SELECT path FROM lookups WHERE sort = 'tag'"
_UNTAGGED = f"{_IN_USE} AND path NOT IN ({_TAGGED})"


def register(session: Session) -> None:
    session.answer_at_once("status", partial(status, session))
    session.answer_at_once("kinds", kinds)
    session.answer_at_once("tags", tags)
    session.answer_at_once("memories", memories)
    session.answer_at_once("memory", memory)
    session.answer_at_once("aboutFile", memories_about_file)
    session.answer("related", related)


def status(session: Session, workspace: Workspace, _params: object) -> Json:
    failing = [job for job in workspace.jobs.waiting(workspace.folder) if job.error]
    return {
        "hasStore": workspace.layout.exists,
        "count": sum(workspace.catalog.count_by_kind().values()),
        "indexing": session.is_indexing,
        "problems": [
            *map(str, workspace.catalog.problems()),
            *(f"{job.kind}: {job.error}" for job in failing),
        ],
    }


def kinds(workspace: Workspace, _params: object) -> list[Json]:
    counts = workspace.catalog.count_by_kind()
    return [{"kind": kind, "count": counts[kind]} for kind in KINDS if counts.get(kind)]


def tags(workspace: Workspace, _params: object) -> list[Json]:
    """The commonest first. The empty tag, last, stands for the memories that have none."""
    counts = workspace.catalog.count_by_tag() | {"": workspace.catalog.count(_UNTAGGED)}
    return [{"tag": tag, "count": count} for tag, count in counts.items() if count]


def memories(workspace: Workspace, params: object) -> Json:
    group = _group(params)
    found = workspace.catalog.select(*group, limit=protocol.limit_parameter(params))
    return {"items": list(map(protocol.summarize, found)), "total": workspace.catalog.count(*group)}


def memory(workspace: Workspace, params: object) -> Json | None:
    """The memory of that `name`, or the one whose file is at `uri`."""
    if name := optional_text(params, "name"):
        found = workspace.catalog.named(name) or workspace.catalog.named(name, archived=True)
    else:
        path = protocol.path_parameter(params)
        found = workspace.catalog.at(str(path.resolve())) if path else None
    return protocol.summarize(found) if found else None


def memories_about_file(workspace: Workspace, params: object) -> list[Json]:
    file = protocol.path_parameter(params)
    path = workspace.relative(file) if file else None
    found = {m.path: m for m in about_file(Snapshot(workspace), path)} if path else {}
    with closing(Freshness(workspace)) as freshness:
        return [protocol.anchored(workspace, m, freshness.states(m)) for m in found.values()]


def related(brain: Brain, params: object) -> list[Json]:
    neighbours = brain.related(brain.get(text_parameter(params, "name")), hops=1)
    return [protocol.summarize(neighbour.memory) for neighbour in neighbours]


def _group(params: object) -> tuple[str, ...]:
    """The catalog's condition for a kind, a tag or the archive, followed by its values."""
    if getattr(params, "archived", False):
        return ("status = 'archived'",)
    if (tag := optional_text(params, "tag")) is not None:
        return (f"path IN ({_TAGGED} AND value = ?)", tag) if tag else (_UNTAGGED,)
    return f"kind = ? AND {_IN_USE}", parse_kind(text_parameter(params, "kind"))
