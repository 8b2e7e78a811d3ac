"""The LLMs that a user can choose."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from brain.llm.provider import Provider

# Modules in `brain.llm`, each with its record as `PROVIDER`. To add an LLM, add its name here.
LLM_NAMES = ("gemini", "claude", "openai")


def providers() -> "dict[str, Provider]":
    """Loads every provider, which hooks avoid."""
    return {name: import_module(f"brain.llm.{name}").PROVIDER for name in LLM_NAMES}
