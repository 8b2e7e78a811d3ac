"""A task of the Windows Task Scheduler."""

import getpass
from pathlib import Path
from xml.sax.saxutils import escape

from brain.state.paths import data_folder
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

# A task cannot set variables, so a batch file does. `conhost --headless` keeps a console window
# from flashing up at every tick. It also hides the exit status, so the batch file writes that down.
_TASK = """\
<?xml version="1.0" encoding="UTF-16"?>
<Task version="1.2" xmlns="http://schemas.microsoft.com/windows/2004/02/mit/task">
  <RegistrationInfo><Description>{description}</Description></RegistrationInfo>
  <Triggers>
    <TimeTrigger>
      <Repetition><Interval>PT{minutes}M</Interval></Repetition>
      <StartBoundary>2020-01-01T00:00:00</StartBoundary>
    </TimeTrigger>
  </Triggers>
  <Principals>
    <Principal id="Author"><LogonType>InteractiveToken</LogonType></Principal>
  </Principals>
  <Settings>
    <MultipleInstancesPolicy>IgnoreNew</MultipleInstancesPolicy>
    <DisallowStartIfOnBatteries>false</DisallowStartIfOnBatteries>
    <StopIfGoingOnBatteries>false</StopIfGoingOnBatteries>
    <ExecutionTimeLimit>PT0S</ExecutionTimeLimit>
  </Settings>
  <Actions Context="Author">
    <Exec>
      <Command>conhost.exe</Command>
      <Arguments>--headless cmd.exe /d /c .\\{name}.cmd</Arguments>
      <WorkingDirectory>{folder}</WorkingDirectory>
    </Exec>
  </Actions>
</Task>
"""


class Windows(Timer):
    name = "windows"
    note = "It fires only while you are signed in and the computer is awake."

    def units(self, job: Job) -> dict[str, str]:
        definition, batch_file = _paths()
        task = _TASK.format(
            description=DESCRIPTION,
            minutes=TICK_MINUTES,
            name=NAME,
            folder=escape(str(batch_file.parent)),
        )
        variables = job.variables | {"BRAIN_LAUNCHER": str(job.script.with_suffix(".cmd"))}
        lines = [
            "@echo off",
            "chcp 65001 <nul >nul",
            *(f'set "{name}={text}"'.replace("%", "%%") for name, text in variables.items()),
            # `call` expands its line twice, which would spoil a path with % or ^ in it.
            f'call "%%BRAIN_LAUNCHER%%" {" ".join(job.arguments)}',
            f'>"%~dp0{_status_file().name}" echo %errorlevel%',
        ]
        batch = "".join(f"{line}\r\n" for line in lines)
        return {str(definition): task, str(batch_file): batch}

    def install(self, job: Job) -> None:
        (definition, batch_file), (task, batch) = _paths(), self.units(job).values()
        with on_trial({definition: task.encode("utf-16"), batch_file: batch.encode()}):
            call("schtasks", "/Create", "/F", "/TN", _task_name(), "/XML", str(definition))
        remove([_status_file()])

    def uninstall(self) -> bool:
        if was_there := self.is_active():
            call("schtasks", "/Delete", "/F", "/TN", _task_name())
        return remove([*_paths(), _status_file()]) or was_there

    def is_active(self) -> bool:
        return succeeds("schtasks", "/Query", "/TN", _task_name())

    def last_status(self) -> int:
        try:
            return int(_status_file().read_bytes())
        except (OSError, ValueError):  # No tick has ended yet.
            return 0


def _task_name() -> str:
    # All of a computer's users share one list of tasks.
    return f"{NAME}-{getpass.getuser()}"


def _status_file() -> Path:
    return _paths()[1].with_suffix(".status")


def _paths() -> tuple[Path, Path]:
    folder = data_folder() / "bin"
    return folder / f"{NAME}.xml", folder / f"{NAME}.cmd"
