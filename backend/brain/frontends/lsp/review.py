"""The Review view: what waits for a person's word, with its evidence."""

from contextlib import closing
from functools import partial

from brain.anchors.freshness import Freshness
from brain.frontends import views
from brain.frontends.lsp import protocol
from brain.frontends.lsp.protocol import Json
from brain.frontends.lsp.session import Session
from brain.learn.forgetting import unused_in
from brain.memory.model import Memory
from brain.workspace import Workspace


def register(session: Session) -> None:
    session.answer_at_once("review", review)


def review(workspace: Workspace, params: object) -> Json:
    limit = protocol.limit_parameter(params)
    inbox = workspace.catalog.select("status = 'inbox'")
    lesson = partial(_lesson, workspace)
    with closing(Freshness(workspace)) as freshness:
        stale = list(filter(freshness.is_stale, workspace.catalog.having("anchor")))
        stale_page = protocol.page(
            stale, limit, lambda m: protocol.anchored(workspace, m, freshness.states(m))
        )
    unused = [memory for memory in unused_in(workspace) if memory.status == "active"]
    return {
        "learned": protocol.page([m for m in inbox if not m.replaces], limit, lesson),
        "conflicting": protocol.page([m for m in inbox if m.replaces], limit, lesson),
        "stale": stale_page,
        "unused": protocol.page(unused, limit, protocol.summarize),
    }


def _lesson(workspace: Workspace, memory: Memory) -> Json:
    target = workspace.catalog.named(memory.replaces) if memory.replaces else None
    return protocol.summarize(memory) | {
        "evidence": views.heard(workspace.learning.evidence(memory.name)),
        "replaces": protocol.summarize(target) if target else None,
        "proposes": memory.proposes,
    }
