"""Which variables the programs that we start inherit."""

import os

from brain.git_environment import without_git_variables

INSIDE_TASK = "BRAIN_INSIDE_TASK"

_PER_PROJECT = {"MCP_BRAIN_DIR", "BRAIN_LLM", "MEMORY_DIR", "CLAUDE_PROJECT_DIR", INSIDE_TASK}
# The options lie in a higher layer, so a test checks that every secret one is listed here.
_SECRETS = {"GEMINI_API_KEY", "GOOGLE_API_KEY", "SLACK_WEBHOOK_URL"}


def is_inside_task() -> bool:
    return bool(os.environ.get(INSIDE_TASK))


def environment_for_worker() -> dict[str, str]:
    """The worker serves every project, so it must not inherit what was meant for this one."""
    inherited = without_git_variables()
    return {name: value for name, value in inherited.items() if name not in _PER_PROJECT}


def environment_for_agents() -> dict[str, str]:
    return {name: value for name, value in environment_for_worker().items() if name not in _SECRETS}
