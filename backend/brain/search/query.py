"""What a search may be narrowed by, and what it returns."""

from typing import NamedTuple

from brain.memory.model import GLOBAL, Memory
from brain.text import well_formed

CURRENT = "status:current"


class Hit(NamedTuple):
    path: str
    score: float


class Filters(NamedTuple):
    """A scope also keeps general and unscoped memories; a project also keeps global ones."""

    kind: str = ""
    tags: tuple[str, ...] = ()
    scope: str = ""
    project: str = ""
    archived: bool = False

    def accepts(self, memory: Memory) -> bool:
        if not any(self):  # The usual case, which a hook asks of hundreds of memories.
            return memory.status != "archived"
        labels = labels_of(memory)
        return all(any(label in labels for label in choice) for choice in self.requirements())

    def requirements(self) -> list[tuple[str, ...]]:
        """A memory passes when it carries at least one label from every group."""
        groups: list[tuple[str, ...]] = [(_label("tag", tag.casefold()),) for tag in self.tags]
        if self.kind:
            groups.append((_label("kind", self.kind),))
        if self.scope:
            scopes = (self.scope.casefold(), "general", "")
            groups.append(tuple(_label("scope", scope) for scope in scopes))
        if self.project:
            groups.append((_label("project", self.project), _label("project", GLOBAL)))
        if not self.archived:
            groups.append((CURRENT,))
        return groups


def labels_of(memory: Memory) -> list[str]:
    """All that filters can ask about, in a form that any index can hold."""
    return [
        "status:archived" if memory.status == "archived" else CURRENT,
        _label("kind", memory.kind),
        _label("scope", memory.scope.casefold()),
        _label("project", memory.project),
        *(_label("tag", tag.casefold()) for tag in memory.tags),
    ]


def _label(facet: str, value: str) -> str:
    # Undecodable command-line bytes arrive as lone surrogates, which no index accepts.
    return f"{facet}:{well_formed(value[:1000])}"
