"""The record that describes an LLM provider."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from brain.llm.interface import Llm

# The user's value for each of a provider's settings, by key.
Values = Mapping[str, str]


class Setting(NamedTuple):
    """A key for `brain config`. A secret is hidden, and shared by all of the user's projects."""

    key: str
    meaning: str
    default: str = ""
    variable: str = ""
    secret: bool = False


class Provider(NamedTuple):
    title: str
    # Where conversations go. The user sees this before agreeing.
    destination: str
    model: Setting
    # Also gets a function that makes session ids which Brain's hooks ignore.
    connect: Callable[[Values, Callable[[], str]], Llm]
    # Why it cannot be used yet, or "" if it can.
    problem: Callable[[Values], str] = lambda values: ""
    # The secret to ask for when the user chooses this provider.
    api_key: Setting | None = None
    other_settings: tuple[Setting, ...] = ()
    # An agent's CLI may fire our own hooks, so only one such call runs at a time.
    is_agent_cli: bool = False

    @property
    def settings(self) -> list[Setting]:
        return [*filter(None, [self.api_key]), self.model, *self.other_settings]
