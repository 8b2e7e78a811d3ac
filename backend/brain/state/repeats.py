"""The rules that one user had to repeat in one project."""

import json
from typing import NamedTuple

from brain.state.records import Records

_KEY = "repeated_rules"
_KEPT = 50


class Repeat(NamedTuple):
    """`text` is the rule, since an imported section holds many."""

    name: str
    text: str
    is_reviewed: bool = False


class Repeats:
    def __init__(self, records: Records) -> None:
        self._records = records

    def all(self) -> list[Repeat]:
        """The latest first."""
        return [Repeat(**fields) for fields in json.loads(self._records.get(_KEY) or "[]")]

    def add(self, name: str, text: str) -> None:
        others = [r for r in self.all() if (r.name, r.text) != (name, text)]
        self._save([Repeat(name, text), *others])

    def remove(self, name: str, text: str) -> None:
        self._save([r for r in self.all() if (r.name, r.text) != (name, text)])

    def mark_reviewed(self, name: str) -> None:
        repeats = self.all()
        if any(repeat.name == name for repeat in repeats):
            self._save([r._replace(is_reviewed=True) if r.name == name else r for r in repeats])

    def _save(self, repeats: list[Repeat]) -> None:
        self._records.set(_KEY, json.dumps([repeat._asdict() for repeat in repeats[:_KEPT]]))
