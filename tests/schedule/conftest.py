from contextlib import closing

import pytest

from brain.state.schema import state_database
from brain.state.settings import Settings
from support.commands import stub_program
from support.scripted_api import ToolCall

_CRONTAB = """\
if [ "$1" = - ]; then cat > "$HOME/crontab"
elif [ -e "$HOME/crontab" ]; then cat "$HOME/crontab"
else echo "no crontab for test" >&2; exit 1; fi"""


@pytest.fixture(autouse=True)
def stub(home, monkeypatch):
    """No test reaches the machine's own timers. This machine has cron, and no systemd."""

    def stub(name, script):
        stub_program(home / "stubs", name, script, monkeypatch)

    stub("crontab", _CRONTAB)
    for name in ("systemctl", "launchctl", "schtasks"):
        stub(name, "echo not running >&2; exit 1")
    return stub


@pytest.fixture
def settings():
    with closing(state_database()) as state:
        yield Settings(state, "")


@pytest.fixture
def agent(claude, monkeypatch):
    """The real client. A task makes one file; a ping has no tools, and gets a word."""
    claude.put_on_path(monkeypatch)
    call = ToolCall("Bash", {"command": "touch made"})
    claude.api.answer_with(
        lambda request: "Done." if request.tool_results or not request.tool_names else call
    )
    return claude.api
