import re

from brain.errors import BrainError
from brain.service.health import check_health
from brain.state.log import log_failure, recent_failures
from brain.state.paths import data_folder
from support.commands import run


def test_a_secret_that_the_log_would_cut_in_half_is_redacted(home):
    log_failure("sync", BrainError(f"{'x' * 480} ghp_{'a1B2' * 9}"))
    (line,) = recent_failures()
    assert line.endswith("x [REDACTED]")


def test_the_commands_advised_after_damaged_state_work(brain):
    brain.initialize()
    (data_folder() / "state.damaged").touch()
    (remedy,) = (found.remedy for found in check_health(brain) if found.topic == "state")
    advised = re.findall("`brain (.+?)`", remedy)
    assert advised
    for command in advised:
        run(*command.split())
