"""The settings that `brain config` offers, with their defaults and what they accept."""

import re
from collections.abc import Iterator, Mapping
from functools import cache
from typing import NamedTuple

from brain.errors import InvalidInputError

_TIME = r"([01]?[0-9]|2[0-3]):[0-5][0-9]"


class Option(NamedTuple):
    """A `personal` option holds for all of a user's projects; the others are set for one."""

    meaning: str
    default: str = ""
    choices: tuple[str, ...] = ()
    limits: tuple[float, float] | None = None
    pattern: str = ""
    variable: str = ""
    personal: bool = False
    secret: bool = False

    def check(self, key: str, value: str) -> None:
        if self.choices and value not in self.choices:
            raise InvalidInputError(f"{key} must be one of {', '.join(self.choices)}")
        if self.pattern and not re.fullmatch(self.pattern, value):
            raise InvalidInputError(f"{key} must be written like {self.default}")
        if self.limits:
            low, high = self.limits
            is_number = value.isascii() and value.replace(".", "", 1).isdigit()
            if not (is_number and low <= float(value) <= high):
                raise InvalidInputError(f"{key} must be a number from {low:g} to {high:g}")


_GENERAL = {
    "store": Option("The store's folder, where it is not .brain in the project"),
    "team_commits": Option(
        "Who commits a team's memories: Brain (auto) or you (manual)",
        "auto",
        choices=("auto", "manual"),
    ),
    "team_commit_prefix": Option("What the subject of a team's commit starts with, such as docs:"),
    # Hosts cut a hook's output at 10,000 characters, and recalled memories may be added.
    "context_budget": Option(
        "Characters given at the start of a conversation", "4000", limits=(500, 7000)
    ),
    "task_tools": Option(
        "The tools that a task may use, as Claude Code names them",
        "Edit,Write,Read,Glob,Grep,Bash,TodoWrite",
    ),
    "task_setup": Option("A command that prepares each task's worktree"),
    "task_max_turns": Option("Most turns in one try at a task", "100", limits=(1, 10_000)),
    "task_minutes": Option(
        "Most minutes for a task's set-up, each try and each check", "30", limits=(0.01, 1440)
    ),
    "task_budget_usd": Option("Most dollars for all tries at a task", "5", limits=(0.001, 10_000)),
    "task_concurrency": Option("Most tasks that run at once", "2", limits=(1, 16), personal=True),
    "spec_updates": Option(
        "Whether tasks correct the documents that describe changed code: on or off",
        "on",
        choices=("on", "off"),
    ),
    "spec_paths": Option(
        "The documents that spec updates correct, as paths or globs with commas between",
        "docs,README*,.spec-workflow",
    ),
    "schedule": Option(
        "When the schedule works: night or every-5h",
        "night",
        choices=("night", "every-5h"),
        personal=True,
    ),
    "schedule_night": Option(
        "The schedule's night, in local time",
        "23:00-07:00",
        pattern=f"{_TIME}-{_TIME}",
        personal=True,
    ),
    "schedule_idle_minutes": Option(
        "Minutes without using an agent before the schedule works",
        "150",
        limits=(0, 10_000),
        personal=True,
    ),
    "schedule_ping": Option(
        "Whether a cycle with no task pings Claude, to start its five-hour usage window",
        "off",
        choices=("on", "off"),
        personal=True,
    ),
    "slack_webhook_url": Option(
        "The Slack webhook that is notified when tasks end",
        variable="SLACK_WEBHOOK_URL",
        personal=True,
        secret=True,
    ),
}


@cache
def _llm_choice() -> dict[str, Option]:
    from brain.llm.registry import LLM_NAMES

    return {
        "llm": Option(
            "The LLM that writes lessons from this project's conversations, or off",
            "off",
            choices=(*LLM_NAMES, "off"),
            variable="BRAIN_LLM",
        ),
        "llm_daily_calls": Option(
            "Most calls a day to each LLM, over all projects",
            "50",
            limits=(0, 10_000),
            personal=True,
        ),
    }


@cache
def _provider_options() -> dict[str, Option]:
    from brain.llm.registry import providers

    return {
        key: Option(meaning, default, variable=variable, personal=personal or secret, secret=secret)
        for provider in providers().values()
        for key, meaning, default, variable, secret, personal in provider.settings
    }


class _Options(Mapping[str, Option]):
    """Every option. Hooks read a few, so a lookup loads LLM providers only if it has to."""

    def __getitem__(self, key: str) -> Option:
        return _GENERAL.get(key) or _llm_choice().get(key) or _provider_options()[key]

    def __iter__(self) -> Iterator[str]:
        return iter(_GENERAL | _llm_choice() | _provider_options())

    def __len__(self) -> int:
        return sum(1 for _ in self)


OPTIONS = _Options()


def option_named(key: str) -> tuple[str, Option]:
    """The option's own spelling and its definition. Its variable's name is accepted too."""
    spelled = key.lower().replace("-", "_").replace(".", "_")
    for name, option in OPTIONS.items():
        if spelled in (name, option.variable.lower() or name):
            return name, option
    raise InvalidInputError(f"there is no setting {key[:40]!r}; `brain config list` shows them")
