"""Learning's part in a hook: asking for a capture, and nudging the agent. It imports little."""

import json
import zlib

from brain.agents.events import Event
from brain.state.activity import Conversation
from brain.workspace import Workspace

_MAX_NUDGES = 3
_NUDGE = (
    "<project-notes>If that message holds a lasting rule, setting or decision, and not just this "
    "task, save it once with the brain `create` tool. A complaint, a question or a wish to add it "
    "to a rule file counts too. Write it in the user's language, so that it makes sense alone: "
    'name the file or command, not "that". Give a rule kind dont and, if a machine can check it, '
    "a `guard` with the wrong step in `stops` and the right one in `allows`. "
    "Otherwise ignore this.</project-notes>"
)


def request_capture(workspace: Workspace, event: Event) -> None:
    from brain.state.agent_calls import is_own_session, llm_call_in_progress

    if is_own_session(event.session):
        return
    request = {
        "transcript": event.transcript,
        "conversation": event.conversation,
        # An event during one of our own LLM calls may come from it, and must not cause another.
        "use_llm": not llm_call_in_progress(),
    }
    workspace.queue("capture", json.dumps(request))


def wants_nudge(workspace: Workspace, prompt: str) -> bool:
    """With no LLM of our own, the agent is the best judge of a correction that we have."""
    from brain.learn.scoring import shipped_scorer

    return shipped_scorer().is_plausible(prompt) and workspace.settings.text("llm") == "off"


def nudge(conversation: Conversation, prompt: str) -> str:
    """At most once for a prompt, and a few times in a conversation."""
    if conversation.count("nudge:") >= _MAX_NUDGES:
        return ""
    return _NUDGE if conversation.claim(f"nudge:{zlib.crc32(prompt.encode())}") else ""
