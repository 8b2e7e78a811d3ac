"""A launchd agent, for macOS."""

import plistlib
import time
from pathlib import Path

from brain.tasks.schedule.timers.base import (
    NAME,
    TICK_MINUTES,
    Job,
    Timer,
    call,
    on_trial,
    remove,
    succeeds,
)

_LABEL = f"local.{NAME}"
# launchd gives a running job 20 s to end.
_UNLOADING_SECONDS = 25


class Launchd(Timer):
    name = "launchd"
    note = "It fires only while you are logged in and the Mac is awake."

    def units(self, job: Job) -> dict[str, str]:
        return {str(agent_path(_LABEL)): property_list(_LABEL, job, TICK_MINUTES * 60)}

    def install(self, job: Job) -> None:
        with on_trial({Path(path): text.encode() for path, text in self.units(job).items()}):
            bootstrap = ("launchctl", "bootstrap", _domain(), str(agent_path(_LABEL)))
            succeeds("launchctl", "bootout", f"{_domain()}/{_LABEL}")
            # `bootout` returns before the old agent is gone, and until then the new one is refused.
            deadline = time.monotonic() + _UNLOADING_SECONDS
            while not succeeds(*bootstrap):
                if not self.is_active() or time.monotonic() > deadline:
                    call(*bootstrap)
                    return
                time.sleep(0.2)

    def uninstall(self) -> bool:
        was_loaded = succeeds("launchctl", "bootout", f"{_domain()}/{_LABEL}")
        return remove([agent_path(_LABEL)]) or was_loaded

    def is_active(self) -> bool:
        is_there = agent_path(_LABEL).exists()
        return is_there and succeeds("launchctl", "print", f"{_domain()}/{_LABEL}")


def agent_path(label: str) -> Path:
    return Path.home() / "Library" / "LaunchAgents" / f"{label}.plist"


def property_list(label: str, job: Job, seconds: int) -> str:
    agent = {
        "Label": label,
        "ProgramArguments": [str(job.script), *job.arguments],
        "EnvironmentVariables": job.variables,
        "StartInterval": seconds,
    }
    return plistlib.dumps(agent, sort_keys=False).decode()


def _domain() -> str:
    return f"gui/{call('id', '-u').decode().strip()}"
