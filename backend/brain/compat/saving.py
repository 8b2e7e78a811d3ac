"""`brain.learn.saving`, which had one function for a person and another for an agent."""

from typing import Any

from brain.api import changing
from brain.memory.model import Memory
from brain.service import Brain, Saved


def create(brain: Brain, memory: Memory) -> Saved:
    return changing.remember(brain, memory, by="person", infer_guard=False)


def update(brain: Brain, name: str, **fields: Any) -> Saved:
    # It passed over the fields that a save sets by itself.
    fields = {key: value for key, value in fields.items() if key not in changing.KEPT_BY_BRAIN}
    return changing.change(brain, name, by="person", **fields)


def create_as_agent(brain: Brain, memory: Memory) -> Saved:
    return changing.remember(brain, memory, by="agent")


def update_as_agent(brain: Brain, name: str, **fields: Any) -> Saved:
    return changing.change(brain, name, by="agent", **fields)


def forget_as_agent(brain: Brain, name: str) -> Saved:
    return changing.forget(brain, name, by="agent")
