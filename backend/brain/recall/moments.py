"""Which memories an agent gets at each moment of a conversation, each at most once."""

import os
import zlib
from pathlib import Path

from brain.agents.events import Event
from brain.memory.model import Memory
from brain.recall.frame import OUTCOME_REQUEST, entry_within, framed, is_how_to
from brain.recall.snapshot import Snapshot
from brain.state.activity import Conversation

_IN_EVERY_FOLDER = {"index", "__init__", "main", "mod", "utils", "types", "page", "readme"}
_MAX_MEMORIES = 3
_MAX_ENTRY_CHARACTERS = 850
# Two deliveries of one event come this close together; so does a prompt that outran the start.
_SAME_MOMENT_SECONDS = 2


class Recall:
    """Recall for one event. The caller holds a transaction, so that a twin event waits."""

    def __init__(self, snapshot: Snapshot, event: Event, conversation: Conversation) -> None:
        self._snapshot = snapshot
        self._event = event
        self._conversation = conversation

    def at_start(self) -> str:
        if self._event.after_compaction:
            recent = self._conversation.get("told-compacted")
            if recent is None or recent[1] > _SAME_MOMENT_SECONDS:
                self.forget_what_was_told()
                self._conversation.claim("told-compacted")
        return self._briefing()

    def missed_start(self) -> str:
        """The briefing, if this host may have left the model without it."""
        if self._event.moment == "prompt":
            self._conversation.release("told-compacted")
        if not self._event.can_miss_start or self._conversation.get("told-start-sure"):
            return ""
        if offered := self._conversation.get("told-start-maybe"):
            moment, age = offered
            if self._event.reach == "maybe":
                return ""
            if moment == "start" and age > _SAME_MOMENT_SECONDS:
                self._conversation.claim("told-start-sure")
                return ""
        self._conversation.release("told-briefing")
        return self._briefing()

    def forget_what_was_told(self) -> None:
        """Compaction drops our notes from the model's context."""
        self._conversation.release("told-")

    def deliver(self, memories: list[Memory]) -> str:
        """Those of `memories` that this conversation has not had."""
        fresh: list[Memory] = []
        is_stale = self._snapshot.is_stale
        for memory in sorted(self._snapshot.current(memories), key=is_stale):
            is_wanted = len(fresh) < _MAX_MEMORIES and os.path.exists(memory.path)
            if is_wanted and self._conversation.claim(_mark(memory)):
                fresh.append(memory)
        if not fresh:
            return ""
        self._snapshot.workspace.activity.count("recalled", [memory.name for memory in fresh])
        lines = [entry_within(m, _MAX_ENTRY_CHARACTERS, is_stale=is_stale(m)) for m in fresh]
        if any(map(is_how_to, fresh)):
            lines.append(OUTCOME_REQUEST)
        return framed("\n".join(lines))

    def _briefing(self) -> str:
        from brain.recall.briefing import briefing

        text, memories, _ = briefing(self._snapshot)
        self._conversation.claim(f"told-start-{self._event.reach}", self._event.moment)
        # A resumed conversation still holds its briefing, and gets one only if that has changed.
        if not self._conversation.claim(f"told-briefing:{zlib.crc32(text.encode())}"):
            return ""
        new = [memory.name for memory in memories if self._conversation.claim(_mark(memory))]
        self._snapshot.workspace.activity.count("recalled", new)
        return text


def candidates(snapshot: Snapshot, event: Event) -> list[Memory] | None:
    """The memories that bear on an event, best first. None if the index has to be rebuilt."""
    tool = event.tool
    if tool and tool.paths and event.moment == "after_tool":
        paths = (snapshot.workspace.relative(Path(event.folders[0], path)) for path in tool.paths)
        return [memory for path in paths if path for memory in about_file(snapshot, path)]
    is_failure = tool is not None and tool.action == "run" and event.error
    if not (is_failure or event.prompt):
        return []
    if snapshot.keywords is None:
        return None
    from brain.recall import relevance

    where = (snapshot.keywords, snapshot.catalog, snapshot.filters)
    if tool and is_failure:
        return relevance.fixes_for_failure(tool.command, event.error, *where)
    return relevance.bearing_on_prompt(event.prompt, *where)


def about_file(snapshot: Snapshot, path: str) -> list[Memory]:
    """Memories that are anchored to or name the file, most exact first."""
    parts = path.split("/")
    spellings = ["/".join(parts[start:]) for start in range(len(parts))]
    if len(parts) > 1 and parts[-1].partition(".")[0].lower() in _IN_EVERY_FOLDER:
        spellings.pop()
    naming = [memory for name in spellings for memory in snapshot.catalog.looking_up("file", name)]
    return [*snapshot.freshness.anchored_to(path), *naming]


def _mark(memory: Memory) -> str:
    """An imported memory can change with its rule file, and keep its version."""
    return f"told-memory:{memory.name}:{memory.version}:{memory.imported_digest}"
