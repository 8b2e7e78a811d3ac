"""Asking, once for a project, whether an LLM may write its lessons."""

import os
import textwrap

import typer

from brain.api.core import Brain
from brain.frontends.cli.shared import say
from brain.learn.consent import WHAT_IS_SENT, available_llms, destination_of
from brain.llm.registry import providers


def offer_llm(brain: Brain, *, may_ask: bool) -> None:
    """Offer each LLM that is available. Unless `may_ask`, only say how to turn one on."""
    settings = brain.workspace.settings
    found = available_llms(brain.workspace)
    if not found or settings.get("llm") or os.environ.get("BRAIN_LLM", "").strip():
        return
    say("\nBrain learns without an LLM; with one, it writes richer lessons.", bold=True)
    say(textwrap.fill(WHAT_IS_SENT, 80))
    if not may_ask:
        for provider in found:
            say(f"  To use {_label(brain, provider)}: brain config set llm {provider}")
        return
    accepted = (name for name in found if typer.confirm(f"Use {_label(brain, name)}?"))
    choice = next(accepted, "off")
    if choice != "off" and (key := providers()[choice].api_key):
        # Hooks do not get the variables of this shell.
        settings.choose(key.key, settings.text(key.key))
        say("The key is kept with your settings, in a file that only you can read.")
    settings.choose("llm", choice)
    say(f"llm = {choice} for this project. Change it with `brain config set llm`.")


def _label(brain: Brain, name: str) -> str:
    return f"{providers()[name].title} ({destination_of(brain.workspace, name)})"
