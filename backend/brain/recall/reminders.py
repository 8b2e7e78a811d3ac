"""Rules that no guard checks, said again in one line when the work that they are about begins."""

import zlib
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path

from brain.agents.events import Event
from brain.memory.activities import Reminder
from brain.memory.model import Memory
from brain.recall.cues import activities_beginning, paths_touched
from brain.recall.snapshot import Snapshot
from brain.state.activity import Conversation
from brain.state.repeats import Repeats

# More than a few lines would be skimmed, as the rule file was.
MAX_LINES = 5
# The occasion for a repeated rule, which may belong to no activity.
FIRST_PROMPT = "first prompt"

Scope = tuple[str, ...]
Due = tuple[Memory, Reminder]


def foremost(
    snapshot: Snapshot, activity: str, covers: Callable[[Scope], bool] = lambda scope: True
) -> Iterator[Due]:
    """An activity's most important rules: a few for the project, and a few for each scope."""
    taken = Counter[Scope]()
    lines = set()
    for path, reminder in snapshot.catalog.reminders(activity):
        scope = reminder.scope
        # CLAUDE.md and AGENTS.md often say the same.
        if taken[scope] == MAX_LINES or (scope, reminder.text) in lines:
            continue
        if scope and not covers(scope):
            taken[scope] = MAX_LINES
        elif (memory := snapshot.catalog.at(path)) and snapshot.is_in_force(memory, reminder.text):
            taken[scope] += 1
            lines.add((scope, reminder.text))
            yield memory, reminder


def repeated(snapshot: Snapshot) -> list[Due]:
    """The rules that the user had to say again, and that no guard checks."""
    due = []
    for name, text, _ in Repeats(snapshot.workspace.records).all():
        from brain.memory.reminders import guards_of  # Most users have repeated nothing.
        from brain.memory.rule_lines import rule_lines

        memory = snapshot.catalog.named(name)
        if memory and snapshot.is_in_force(memory, text) and not guards_of(memory, text):
            due += [
                (
                    memory,
                    Reminder(FIRST_PROMPT, (), (), text, f"{heading}: {text}" if heading else text),
                )
                for line, heading in rule_lines(memory)
                if line == text
            ]
    return due[:MAX_LINES]


def claim_due(snapshot: Snapshot, event: Event, conversation: Conversation) -> list[Due]:
    """The reminders for this moment, marked as said. Any more wait for the next sign."""
    workspace = snapshot.workspace
    paths = paths_touched(workspace, event)
    for path in paths:
        conversation.claim(f"touched:{path}", path)

    def is_worked_in(scope: Scope) -> bool:
        from brain.memory.globs import globs_match

        here = workspace.relative(Path(event.folders[0]))
        touched = [path for _, path in conversation.marks("touched:")]
        return any(globs_match(scope, path) for path in [*touched, here] if path)

    due: list[Due] = []
    for memory, reminder in repeated(snapshot) if event.moment == "prompt" else ():
        if conversation.claim(f"told-repeated:{zlib.crc32(reminder.text.encode())}"):
            due.append((memory, reminder))
    for activity in activities_beginning(event, paths, snapshot.catalog.values("activity")):
        for memory, reminder in foremost(snapshot, activity, is_worked_in):
            if conversation.claim(f"told-reminder:{zlib.crc32(reminder.text.encode())}"):
                due.append((memory, reminder))
            if len(due) >= MAX_LINES:
                return due
    return due
