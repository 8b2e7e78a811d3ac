"""The record that describes an LLM provider."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from brain.llm.interface import Llm

# The user's value for each of a provider's settings, by key.
Values = Mapping[str, str]


class Setting(NamedTuple):
    """A key for `brain config`. A secret is hidden. It, or a `personal` one, holds everywhere."""

    key: str
    meaning: str
    default: str = ""
    variable: str = ""
    secret: bool = False
    personal: bool = False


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
    # For a server of the user's choice: the setting that names it, and where that is, in words.
    address: Setting | None = None
    whereabouts: Callable[[Values], str] | None = None

    @property
    def settings(self) -> list[Setting]:
        return [*filter(None, [self.api_key, self.address]), self.model, *self.other_settings]
