"""The only way to an LLM: the one that the user chose, with redaction and a daily cap."""

import math
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, nullcontext

from brain.errors import BrainError
from brain.llm.interface import Llm, LlmError, LlmQuotaError, LlmUnavailableError, Reply
from brain.llm.prompts import render_prompt
from brain.llm.provider import Provider, Values
from brain.llm.registry import providers
from brain.memory.secrets import redact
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
    name = _choice(workspace)
    if name == "off":
        return None
    provider = providers()[name]
    values = _values(workspace, provider)
    if problem := provider.problem(values):
        raise LlmError(problem)
    llm = provider.connect(values, new_own_session_id)
    budget, cap = LlmBudget(workspace.state, name), _daily_cap(workspace)
    if provider.is_agent_cli:
        return _Metered(llm, budget, cap, sole_agent_call)
    return _Metered(llm, budget, cap)


def available_llms(workspace: Workspace) -> list[str]:
    """The providers that would work if the user chose them."""
    return [
        name
        for name, provider in providers().items()
        if not provider.problem(_values(workspace, provider))
    ]


def destination_of(workspace: Workspace, name: str) -> str:
    """Where a provider that is ready for use sends the text, as part of a sentence."""
    provider = providers()[name]
    if provider.whereabouts:
        return f"sent to {provider.whereabouts(_values(workspace, provider))}"
    return provider.destination[0].lower() + provider.destination[1:]


def load_prompt(name: str, /, **values: str) -> str:
    """A prompt, filled in. Only the user can override one; a store may be somebody else's."""
    return render_prompt(name, data_folder() / "prompts", **values)


def check_llm(workspace: Workspace) -> Iterator[Finding]:
    """Checks the chosen LLM's settings and daily usage, without calling it."""
    try:
        llm = chosen_llm(workspace)
    except BrainError as error:
        yield Finding("failed", "llm", str(error), "To turn it off: `brain config set llm off`.")
        return
    if llm is None:
        yield Finding("ok", "llm", "off: lessons are written without one")
        return
    provider = _choice(workspace)
    budget, cap = LlmBudget(workspace.state, provider), _daily_cap(workspace)
    model = workspace.settings.text(providers()[provider].model.key)
    usage = f"{provider} ({model}), {budget.calls_today()} of {cap} calls today"
    usage += f"; text is {destination_of(workspace, provider)}"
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


def _values(workspace: Workspace, provider: Provider) -> Values:
    return {setting.key: workspace.settings.text(setting.key) for setting in provider.settings}


def _daily_cap(workspace: Workspace) -> int:
    return int(workspace.settings.number("llm_daily_calls"))


def _halted(seconds: float) -> str:
    return f"the provider's limit was reached, so calls pause for {math.ceil(seconds / 60)} min"
