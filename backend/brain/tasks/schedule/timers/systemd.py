"""A systemd user timer."""

import os
from pathlib import Path

from brain.tasks.schedule.timers.base import (
    DESCRIPTION,
    NAME,
    TICK_MINUTES,
    Job,
    Timer,
    call,
    on_trial,
    remove,
    succeeds,
)

_SYSTEMCTL = ("systemctl", "--user")
_TIMER_NAME = f"{NAME}.timer"

_SERVICE = """\
[Unit]
Description={description}

[Service]
Type=oneshot
Environment={variables}
ExecStart=/bin/sh {arguments}
# Brain's background worker may outlive a cycle.
KillMode=process
"""

_TIMER = f"""\
[Unit]
Description={DESCRIPTION}

[Timer]
OnCalendar=*:0/{TICK_MINUTES}

[Install]
WantedBy=timers.target
"""


class Systemd(Timer):
    name = "systemd"
    note = "It fires only while you are logged in, unless you run `loginctl enable-linger`."

    def is_available(self) -> bool:
        return succeeds(*_SYSTEMCTL, "show-environment")

    def units(self, job: Job) -> dict[str, str]:
        # The script is an argument, because systemd refuses a program with a quote in its path.
        words = (str(job.script), *job.arguments)
        service = _SERVICE.format(
            description=DESCRIPTION,
            variables=" ".join(_quoted(f"{name}={text}") for name, text in job.variables.items()),
            arguments=" ".join(_quoted(word).replace("$", "$$") for word in words),
        )
        return dict(zip(map(str, _paths()), (service, _TIMER), strict=True))

    def install(self, job: Job) -> None:
        with on_trial({Path(path): text.encode() for path, text in self.units(job).items()}):
            call(*_SYSTEMCTL, "daemon-reload")
            call(*_SYSTEMCTL, "enable", "--now", _TIMER_NAME)

    def uninstall(self) -> bool:
        if not any(path.exists() for path in _paths()):
            return False
        # With no manager running there is nothing to stop, and the files must still go.
        succeeds(*_SYSTEMCTL, "disable", "--now", _TIMER_NAME)
        remove(_paths())
        succeeds(*_SYSTEMCTL, "daemon-reload")
        return True

    def is_active(self) -> bool:
        are_there = all(path.exists() for path in _paths())
        return are_there and succeeds(*_SYSTEMCTL, "is-active", _TIMER_NAME)


def _paths() -> tuple[Path, Path]:
    named = Path(os.environ.get("XDG_CONFIG_HOME", ""))
    folder = (named if named.is_absolute() else Path.home() / ".config") / "systemd" / "user"
    return folder / f"{NAME}.service", folder / _TIMER_NAME


def _quoted(word: str) -> str:
    escaped = word.replace("\\", "\\\\").replace('"', '\\"').replace("%", "%%")
    return f'"{escaped}"'
