"""Rules that the user had to say again although they were saved. They wait in Review."""

from brain.memory.model import Memory
from brain.recall.snapshot import Snapshot
from brain.state.repeats import Repeats
from brain.workspace import Workspace


def awaiting_review(workspace: Workspace) -> list[Memory]:
    names = dict.fromkeys(r.name for r in Repeats(workspace.records).all() if not r.is_reviewed)
    memories = filter(None, map(workspace.catalog.named, names))
    return list(filter(Snapshot(workspace).is_in_force, memories))
