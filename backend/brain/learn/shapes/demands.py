"""What a rule demands, in a form that is the same for every language."""

import re
from typing import Any, Literal, NamedTuple

Draft = dict[str, Any]  # A guard in the header's form, not yet checked.
Verb = Literal["use", "run", "import", "edit", "create", "read", "commit", "do"]
Moment = Literal["commit", "push", "pr", "finish"]

_HIDDEN = 0xE000
_HIDE = {code: code + _HIDDEN for code in range(32, 127)}
_SHOW = {hidden: code for code, hidden in _HIDE.items()}
CODE = "`[^`]+`"


class Ban(NamedTuple):
    """Do not `verb` the `thing`. With the verb `do`, the thing is a whole phrase: "force push"."""

    verb: Verb
    thing: str
    place: str = ""
    instead: tuple[str, ...] = ()
    asks: bool = False
    exceptions: tuple[str, ...] = ()


class Choice(NamedTuple):
    """Use this tool, and so none of its rivals. `runs` is what must be started through it."""

    tool: str
    runs: str = ""


class Option(NamedTuple):
    """Always give `command` this option."""

    command: str
    option: str


class Duty(NamedTuple):
    """Run or update one of `things` by these moments, if one of `changed` has changed."""

    verb: Literal["run", "update"]
    things: tuple[str, ...]
    moments: tuple[Moment, ...]
    changed: tuple[str, ...] = ()
    is_added: bool = False  # Only a new file calls for it.


class Context(NamedTuple):
    """What the rest of the rule says: the right ways, and the files that "it" would mean."""

    heading: str = ""
    instead: tuple[str, ...] = ()
    subject: str = ""


Demand = Ban | Choice | Option | Duty


def hide_code(text: str) -> str:
    """With private characters inside backticks, so that no word of a command is read as prose."""
    return re.sub(CODE, lambda code: f"`{code[0][1:-1].translate(_HIDE)}`", text)


def show_code(text: str) -> str:
    return text.translate(_SHOW).strip()


def bare(name: str) -> str:
    return name.replace("`", "").strip()


def is_quoted(name: str) -> bool:
    return bool(re.fullmatch(CODE, name))
