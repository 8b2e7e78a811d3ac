"""The only way to an LLM: the one that the user chose, with redaction and a daily cap."""

import math
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, nullcontext

from brain.errors import BrainError
from brain.llm.claude import ClaudeCli
from brain.llm.gemini import Gemini
from brain.llm.interface import Llm, LlmError, LlmQuotaError, LlmUnavailableError, Reply
from brain.llm.prompts import render_prompt
from brain.memory.secrets import redact
from brain.processes import find_program
from brain.service.health import Finding
from brain.state.agent_calls import new_own_session_id, sole_agent_call
from brain.state.llm_budget import LlmBudget, seconds_until_tomorrow
from brain.state.options import OPTIONS
from brain.state.paths import data_folder
from brain.workspace import Workspace

WHAT_IS_SENT = (
    "When a conversation seems to hold a lesson, the turns around it are sent: your words, "
    "the agent's replies, its commands, file paths and excerpts of tool output. Memories are "
    "sent to be compared or condensed, and a task's diff and output to be judged. "
    "Secrets that Brain recognises are removed first."
)


def chosen_llm(workspace: Workspace) -> Llm | None:
    """The LLM that the user chose for this project. Raises LlmError if it is not usable."""
    settings = workspace.settings
    provider = _choice(workspace)
    if provider == "off":
        return None
    budget, cap = LlmBudget(workspace.state, provider), _daily_cap(workspace)
    if provider == "gemini":
        if not (key := settings.text("gemini_api_key")):
            raise LlmError("Gemini is chosen but has no key; run `brain config set gemini_api_key`")
        return _Metered(Gemini(key, settings.text("gemini_model")), budget, cap)
    if not (program := find_program("claude")):
        raise LlmError("Claude is chosen, but there is no `claude` program on PATH")
    claude = ClaudeCli(program, settings.text("claude_model"), new_own_session_id)
    return _Metered(claude, budget, cap, sole_agent_call)


def available_llms(workspace: Workspace) -> list[str]:
    """The providers that would work if the user chose them."""
    found = {"gemini": workspace.settings.text("gemini_api_key"), "claude": find_program("claude")}
    return [provider for provider, means in found.items() if means]


def load_prompt(name: str, /, **values: str) -> str:
    """A prompt, filled in. Only the user can override one; a store may be somebody else's."""
    return render_prompt(name, data_folder() / "prompts", **values)


def check_llm(workspace: Workspace) -> Iterator[Finding]:
    """What can be told without making a call."""
    try:
        llm = chosen_llm(workspace)
    except BrainError as error:
        yield Finding("failed", "llm", str(error), "To do without: `brain config set llm off`.")
        return
    if llm is None:
        yield Finding("ok", "llm", "off: lessons are written without one")
        return
    provider = _choice(workspace)
    budget, cap = LlmBudget(workspace.state, provider), _daily_cap(workspace)
    model = workspace.settings.text(f"{provider}_model")
    usage = f"{provider} ({model}), {budget.calls_today()} of {cap} calls today"
    if seconds := budget.seconds_halted():
        yield Finding("warning", "llm", f"{usage}; {_halted(seconds)}")
    elif budget.calls_today() >= cap:
        yield Finding("warning", "llm", usage, "`brain config set llm_daily_calls` raises the cap.")
    else:
        yield Finding("ok", "llm", usage)


class _Metered:
    def __init__(
        self,
        llm: Llm,
        budget: LlmBudget,
        cap: int,
        permit: Callable[[], AbstractContextManager[bool]] = lambda: nullcontext(True),
    ) -> None:
        self._llm = llm
        self._budget = budget
        self._cap = cap
        self._permit = permit

    def ask(self, prompt: str, schema: type[Reply]) -> Reply:
        with self._permit() as permitted:
            if not permitted:
                raise LlmUnavailableError("another call to the LLM is under way")
            if seconds := self._budget.seconds_halted():
                raise LlmUnavailableError(_halted(seconds), seconds)
            if not self._budget.take_call(self._cap):
                message = f"today's {self._cap} LLM calls are used up (llm_daily_calls)"
                raise LlmUnavailableError(message, seconds_until_tomorrow())
            try:
                return self._llm.ask(redact(prompt).text, schema)
            except LlmQuotaError as error:
                self._budget.halt(error.retry_after)
                raise


def _choice(workspace: Workspace) -> str:
    choice, accepted = workspace.settings.text("llm"), OPTIONS["llm"].choices
    if choice.lower() not in accepted:
        raise LlmError(f"BRAIN_LLM is {choice[:40]!r}; it must be one of {', '.join(accepted)}")
    return choice.lower()


def _daily_cap(workspace: Workspace) -> int:
    return int(workspace.settings.number("llm_daily_calls"))


def _halted(seconds: float) -> str:
    return f"the provider's limit was reached, so calls pause for {math.ceil(seconds / 60)} min"
