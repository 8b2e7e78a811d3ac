"""Working through what awaits review, one item at a time. Each decision is saved at once."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from brain.api import attaching, awaiting, changing, reviewing, rewording, undoing
from brain.api.awaiting import Item
from brain.errors import InvalidInputError
from brain.service import Brain, Saved


class _Step(NamedTuple):
    """`queue` is what was waiting before it. Skipping has no `changes`."""

    queue: list[Item]
    changes: list[undoing.Changes]


class Walk:
    """`queue` holds what is left, and each method decides on its first item."""

    def __init__(self, brain: Brain) -> None:
        brain.refresh()
        self.queue = awaiting.items(brain.workspace)
        self._brain = brain
        self._steps: list[_Step] = []

    @property
    def can_undo(self) -> bool:
        return bool(self._steps)

    @property
    def lessons(self) -> list[Item]:
        return [item for item in self.queue if item.group == "learned"]

    def look_again(self) -> None:
        """Bring the first item up to date. Those that were settled meanwhile are dropped."""
        self._brain.refresh()
        while self.queue:
            if item := self._current(self.queue[0]):
                self.queue[0] = item
                return
            del self.queue[0]

    def approve(self) -> Saved:
        """For a stale memory this confirms it, and for an unused one it counts as a use."""
        return self._decide(self.queue[0], self._approve)

    def approve_lessons(self) -> list[Saved]:
        """As one step. Proposals and suggestions are left, as is a lesson that has changed."""
        self._brain.refresh()
        lessons = [item for item in self.lessons if self._is_as_listed(item)]
        self._steps.append(step := _Step(list(self.queue), []))
        results = []
        for item in lessons:
            saved, changes = undoing.with_changes(self._brain, partial(self._approve, item))
            step.changes.append(changes)
            results.append(saved)
            self.queue.remove(item)
        return results

    def forget(self) -> Saved:
        return self._decide(self.queue[0], lambda i: awaiting.forget(self._brain, i.memory.name))

    def reword(self, wording: str) -> Saved:
        """The item stays first, so that its guard is seen before it is approved."""
        brain = self._brain

        def change(item: Item) -> Saved:
            if suggestion := awaiting.suggestion_named(brain.workspace, item.memory.name):
                return rewording.reword_suggestion(brain, suggestion, wording)
            return rewording.reword(brain, item.memory.name, wording)

        return self._amend(change)

    def lift_guard(self) -> Saved:
        """The item stays first."""
        memory = self.queue[0].memory
        if not (memory.guard and memory.path):
            raise InvalidInputError("it has no guard in force")
        return self._amend(
            lambda _: changing.change(self._brain, memory.name, by="person", guard=None)
        )

    def skip(self) -> None:
        self._steps.append(_Step(list(self.queue), []))
        del self.queue[0]

    def undo(self) -> None:
        if not self._steps:
            raise InvalidInputError("there is nothing to undo")
        queue, changes = self._steps[-1]
        while changes:
            undoing.undo(self._brain, changes[-1])
            changes.pop()
        self._steps.pop()
        self.queue = queue

    def _approve(self, item: Item) -> Saved:
        if item.group == "stale":
            return attaching.confirm(self._brain, item.memory.name)
        if item.group == "unused":
            return Saved(self._brain.consult(item.memory.name))
        return reviewing.approve(self._brain, item.memory.name)

    def _amend(self, change: Callable[[Item], Saved]) -> Saved:
        saved = self._decide(item := self.queue[0], change)
        group = "learned" if item.group == "suggestions" else item.group
        self.queue.insert(0, awaiting.item_for(self._brain.workspace, group, saved.memory))
        return saved

    def _decide(self, item: Item, change: Callable[[Item], Saved]) -> Saved:
        def change_what_was_shown() -> Saved:
            if not self._is_as_listed(item):
                raise InvalidInputError("it has changed since it was shown, so nothing was done")
            return change(item)

        saved, changes = undoing.with_changes(self._brain, change_what_was_shown)
        self._steps.append(_Step(list(self.queue), [changes]))
        self.queue.remove(item)
        return saved

    def _is_as_listed(self, item: Item) -> bool:
        if item.group == "suggestions":
            return self._current(item) == item
        memories = filter(None, [item.memory, item.target])
        return all(undoing.is_unchanged(self._brain, memory) for memory in memories)

    def _current(self, item: Item) -> Item | None:
        workspace = self._brain.workspace
        if item.group == "suggestions":
            found = awaiting.suggestion_named(workspace, item.memory.name)
            return found and Item(item.group, found.memory, [found.evidence])
        memory = self._brain.catalog.named(item.memory.name)
        if not memory or (item.group in ("learned", "proposals") and memory.status != "inbox"):
            return None
        return awaiting.item_for(workspace, item.group, memory)
