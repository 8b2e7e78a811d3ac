"""Keeping anchors on files that the user has renamed."""

from pathlib import Path

from brain.memory.model import Memory
from brain.service import Brain, Draft
from brain.store.notes import read_text


def follow_rename(brain: Brain, old: str, new: str) -> None:
    """Rewrite, in one commit, the anchors to a project-relative file or to anything in a folder."""

    def moved(anchor: str) -> str:
        is_affected = anchor == old or anchor.startswith((f"{old}/", f"{old}#"))
        return new + anchor[len(old) :] if is_affected else anchor

    def affected() -> list[Memory]:
        anchors = [a for a in brain.catalog.values("anchor", old) if moved(a) != a]
        found = (memory for a in anchors for memory in brain.catalog.looking_up("anchor", a))
        return list({memory.path: memory for memory in found}.values())

    brain.refresh()
    if not affected():
        return
    with brain.writing():
        drafts = [
            Draft(
                memory._replace(
                    anchors=tuple(map(moved, memory.anchors)),
                    fingerprints=tuple((moved(a), mark) for a, mark in memory.fingerprints),
                ),
                read_text(Path(memory.path)),
            )
            for memory in affected()
            if not (memory.personal or brain.catalog.problems(memory.name))
        ]
        brain.save_all(drafts, f"update: anchors follow {old} to {new}")
