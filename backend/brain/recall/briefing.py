"""What an agent is told at the start of a conversation."""

from typing import NamedTuple

from brain.memory.model import Memory
from brain.recall.frame import entry, framed, length
from brain.recall.owner_answers import changed_answers
from brain.recall.snapshot import Snapshot

_HOW_TO_SEARCH = (
    "For more (decisions, how-tos, past fixes) use the brain MCP tool `search`, or run "
    "`brain search WORDS`. Save what the user should not have to repeat with `create`."
)
_CANDIDATES = 100


class Briefing(NamedTuple):
    text: str
    memories: list[Memory]
    omitted: int


class _Item(NamedTuple):
    text: str
    memory: Memory | None = None


class _Section:
    def __init__(self, title: str, items: list[_Item]) -> None:
        self.title = f"## {title}"
        self.waiting = items
        self.chosen: list[_Item] = []
        self.size = 0


def briefing(snapshot: Snapshot) -> Briefing:
    """Whole entries, most important first, within the budget."""
    pinned, pinned_count = snapshot.most_important("pinned", _CANDIDATES)
    rules, rule_count = snapshot.most_important("kind = 'dont' AND NOT pinned", _CANDIDATES)
    config, config_count = snapshot.most_important("kind = 'config' AND NOT pinned", _CANDIDATES)
    answers = changed_answers(snapshot.workspace.location.store)
    total = pinned_count + rule_count + config_count + len(answers)

    listed: set[str] = set()
    first = _Section("Pinned", _items(snapshot, pinned, listed))
    others = [
        _Section("Rules", _items(snapshot, rules, listed)),
        _Section("Settings", _items(snapshot, config, listed)),
        _Section("The owner's preferences", [_Item(f"- {answer}") for answer in answers]),
    ]
    sections = [first, *others]
    total -= len(pinned + rules + config + answers) - sum(len(s.waiting) for s in sections)
    budget = int(snapshot.workspace.settings.number("context_budget"))
    room = budget - length(_text([], omitted=total))
    _fill(others, _fill([first], room, largest=room), largest=budget // 3)

    chosen = [item for section in sections for item in section.chosen]
    memories = [item.memory for item in chosen if item.memory]
    return Briefing(_text(sections, total - len(chosen)), memories, total - len(chosen))


def _items(snapshot: Snapshot, memories: list[Memory], listed: set[str]) -> list[_Item]:
    items = []
    for memory in snapshot.current(memories):
        if memory.path not in listed:
            listed.add(memory.path)
            items.append(_Item(entry(memory), memory))
    return items


def _fill(sections: list[_Section], room: int, *, largest: int) -> int:
    """Give the next turn to the section that has had least. Returns the room that is left.

    A section ends at its first entry that does not fit: a shorter one behind it is less
    important, and may be the very thing that the longer one corrects. An entry above `largest`
    waits until all others have had their turn.
    """
    for section in sections:
        section.waiting.sort(key=lambda item: length(item.text) > largest)
    while open_sections := [section for section in sections if section.waiting]:
        section = min(open_sections, key=lambda s: (length(s.waiting[0].text) > largest, s.size))
        item = section.waiting.pop(0)
        cost = length(item.text) + 1 + (0 if section.chosen else len(section.title) + 1)
        if cost <= room:
            section.chosen.append(item)
            section.size += cost
            room -= cost
        elif length(item.text) <= largest:
            section.waiting = []
    return room


def _text(sections: list[_Section], omitted: int) -> str:
    lines = []
    for section in sections:
        if section.chosen:
            lines += [section.title, *(item.text for item in section.chosen)]
    left_out = f"{omitted} more left out for lack of space. " if omitted else ""
    return framed("\n".join([*lines, left_out + _HOW_TO_SEARCH]))
