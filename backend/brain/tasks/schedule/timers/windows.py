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
# from flashing up at every tick.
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
        lines = [
            "@echo off",
            "chcp 65001 <nul >nul",
            *(f'set "{name}={text}"' for name, text in job.variables.items()),
            f'"{job.script.with_suffix(".cmd")}" {" ".join(job.arguments)}',
        ]
        batch = "".join(f"{line}\r\n" for line in lines).replace("%", "%%")
        return {str(definition): task, str(batch_file): batch}

    def install(self, job: Job) -> None:
        (definition, batch_file), (task, batch) = _paths(), self.units(job).values()
        with on_trial({definition: task.encode("utf-16"), batch_file: batch.encode()}):
            call("schtasks", "/Create", "/F", "/TN", _task_name(), "/XML", str(definition))

    def uninstall(self) -> bool:
        if was_there := self.is_active():
            call("schtasks", "/Delete", "/F", "/TN", _task_name())
        return remove(_paths()) or was_there

    def is_active(self) -> bool:
        return succeeds("schtasks", "/Query", "/TN", _task_name())


def _task_name() -> str:
    # All of a computer's users share one list of tasks.
    return f"{NAME}-{getpass.getuser()}"


def _paths() -> tuple[Path, Path]:
    folder = data_folder() / "bin"
    return folder / f"{NAME}.xml", folder / f"{NAME}.cmd"
