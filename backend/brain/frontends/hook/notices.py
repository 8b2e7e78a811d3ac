"""What a hook has to tell the user, and by which way."""

from typing import NamedTuple

from brain.agents.events import Event
from brain.agents.registry import host_named
from brain.errors import StoreError
from brain.state.log import log_failure
from brain.workspace import Workspace


class Notices(NamedTuple):
    """Where the host can show nothing, the agent is asked to pass on what must not be missed."""

    for_the_user: str = ""
    for_the_agent: str = ""


def take(workspace: Workspace, event: Event) -> Notices:
    """What is returned counts as told."""
    is_probe = not workspace.jobs.accepting
    if is_probe or event.subagent or event.moment not in ("start", "prompt", "stop"):
        return Notices()
    if host_named(event.host).can_notify and event.shows_notice:
        lines = _news(workspace, event), _vanished(workspace, "Brain:")
        return Notices("\n".join(filter(None, lines)))
    if event.moment == "stop":
        return Notices()
    return Notices(for_the_agent=_vanished(workspace, "Brain: please tell the user this."))


def _news(workspace: Workspace, event: Event) -> str:
    from brain.recall.news import take_news

    try:
        return take_news(workspace, is_start=event.moment == "start")
    except StoreError as error:
        log_failure("hook", error)  # The rest of the answer matters more, and the news can wait.
        return ""


def _vanished(workspace: Workspace, opening: str) -> str:
    if not workspace.has_journal:
        return ""
    from brain.state.journal import vanished_notice

    notice = vanished_notice(workspace.journal.take_untold("agent"))
    return notice and f"{opening} {notice}"
