"""The record that describes an agent host. Hooks import this module."""

from collections.abc import Callable, Mapping
from importlib import import_module
from typing import TYPE_CHECKING, Any, NamedTuple

from brain.agents.events import Event, Payload, Reply
from brain.agents.rule_formats import RuleFiles
from brain.agents.tools import Action

if TYPE_CHECKING:
    from brain.agents.transcripts.records import TranscriptFormat
else:
    TranscriptFormat = Any  # NamedTuple would compile a quoted annotation, which slows hooks.

# How well a hook payload fits a host. The best match handles it.
NO_MATCH, POSSIBLE, LIKELY, CERTAIN = range(4)


class Host(NamedTuple):
    """Everything that Brain knows about one host. Each default means "has none"."""

    name: str
    title: str

    # It counts as installed if a program is on PATH, or a glob matches in the home folder.
    programs: tuple[str, ...] = ()
    traces: tuple[str, ...] = ()
    # Fields that make `brain doctor`'s test payload match this host.
    signature: Mapping[str, str] = {}
    # Takes a `wiring.project.Project`, and returns its config files as a `wiring.config.Plan`.
    plan: Callable[[Any], Any] = lambda project: ([], "")
    # Takes a `wiring.launcher.Launcher`, and returns the `Plan` for the user's own settings.
    user_plan: Callable[[Any], Any] = lambda launcher: ([], "")
    # Takes a `Project`, and returns the trust steps that the user has yet to take for it.
    missing_trust: Callable[[Any], list[str]] = lambda project: []
    # Whether, in a linked worktree, it also runs the hooks that the main checkout has.
    inherits_hooks: bool = False

    match: Callable[[Payload], int] = lambda payload: NO_MATCH
    read_event: Callable[[Payload], Event] = lambda payload: Event("", "", "other", "", ())
    write_reply: Callable[[Event, Reply], Payload | None] = lambda event, reply: None
    # What each of its tools does, by lower-case name.
    tools: Mapping[str, Action] = {}

    # A function, so that hooks do not load the reader.
    transcripts: Callable[[], TranscriptFormat] | None = None
    # If false, hooks record failed commands for learning.
    transcripts_show_failures: bool = False

    rule_files: RuleFiles = RuleFiles()

    # Whether a hook can make it ask the user before a tool runs.
    can_ask: bool = False
    # Whether a hook can send the agent back to work when it stops.
    can_continue: bool = False
    # Whether a hook can show the user a line, without stopping anything or telling the model.
    can_notify: bool = False


def lazily(module: str, function: str) -> Callable[[Any], Any]:
    """A function whose module is imported on the first call, since every hook loads every host."""
    return lambda argument: getattr(import_module(module), function)(argument)


def format_in(module: str) -> Callable[[], TranscriptFormat]:
    """The same for a module's `FORMAT`."""
    return lambda: import_module(module).FORMAT
