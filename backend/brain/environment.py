"""Which variables the programs that we start inherit."""

import os

INSIDE_TASK = "BRAIN_INSIDE_TASK"

_PER_PROJECT = {"MCP_BRAIN_DIR", "BRAIN_LLM", "MEMORY_DIR", "CLAUDE_PROJECT_DIR", INSIDE_TASK}
_SECRETS = {"GEMINI_API_KEY", "GOOGLE_API_KEY", "SLACK_WEBHOOK_URL"}


def is_inside_task() -> bool:
    return bool(os.environ.get(INSIDE_TASK))


def environment_for_worker() -> dict[str, str]:
    """The worker serves every project, so it must not inherit what was meant for this one."""
    return {name: value for name, value in os.environ.items() if name not in _PER_PROJECT}


def environment_for_agents() -> dict[str, str]:
    return {name: value for name, value in environment_for_worker().items() if name not in _SECRETS}
