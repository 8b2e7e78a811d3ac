import pytest

from support.claude_code import ClaudeCode
from support.scripted_api import ScriptedApi


@pytest.fixture
def claude(project, tmp_path_factory):
    with ScriptedApi() as api:
        yield ClaudeCode(api, tmp_path_factory.mktemp("claude"))
