"""The generated units, read by the tools that will read them."""

import os
import plistlib
import re
import subprocess
from pathlib import Path, PureWindowsPath
from xml.etree import ElementTree

import pytest

from brain.errors import InvalidInputError
from brain.tasks.schedule.timers import TIMERS
from brain.tasks.schedule.timers.base import Job
from support.programs import require_program

AWKWARD = "my 100%d $HOME 'it' \"設定\" <a&b> x=y \\\\ \\%"


@pytest.fixture
def job(tmp_path, monkeypatch):
    """Starts a script that records its arguments and PATH, from a folder with an awkward name."""
    folder = tmp_path / AWKWARD
    folder.mkdir()
    script = folder / "brain-launcher"
    script.write_text('#!/bin/sh\nprintf "%s\\n" "$*" "$PATH" > "$HOME/started"\n')
    script.chmod(0o755)
    monkeypatch.setenv("PATH", os.pathsep.join([str(folder), ".", "/usr/bin", "/bin"]))
    return Job.starting(script)


def test_systemd_reads_back_the_paths(job, tmp_path):
    files = []
    for place, text in TIMERS["systemd"].units(job).items():
        files.append(tmp_path / Path(place).name)
        files[-1].write_text(text)
    verify = [require_program("systemd-analyze"), "verify", "--man=no", *files]
    checked = subprocess.run(verify, capture_output=True, text=True)
    assert checked.returncode == 0
    assert "brain-schedule" not in checked.stdout + checked.stderr

    debugging = os.environ | {"SYSTEMD_LOG_LEVEL": "debug"}
    dump = subprocess.run(verify, capture_output=True, text=True, env=debugging).stdout
    assert f"Environment: PATH={job.script.parent}:/usr/bin:/bin\n" in dump
    # The dump is quoted for a shell, and `$$` becomes `$` only when the command starts.
    command = re.search(r"Command Line: (.*brain-launcher.*)", dump)[1]
    words = subprocess.check_output(["sh", "-c", f"printf '%s\\n' {command}"], text=True)
    assert words.splitlines() == ["/bin/sh", str(job.script).replace("$", "$$"), "schedule", "run"]


@pytest.mark.parametrize("unescaped", [r"\\([%\\])", r"\\(%)", "(?!)()"])
def test_the_cron_line_starts_the_launcher_however_cron_unescapes(job, home, unescaped):
    (line,) = TIMERS["cron"].units(job).values()
    (home / "table").write_text(line)
    subprocess.run([require_program("crontab"), "-n", home / "table"], check=True)

    assert not re.search(r"(?<!\\)%", line)
    command = re.sub(unescaped, r"\1", line.split(" ", 5)[5])
    subprocess.run(["/bin/sh", "-c", command], env={"HOME": home, "PATH": "/usr/bin:/bin"})
    assert (home / "started").read_text() == f"schedule run\n{job.script.parent}:/usr/bin:/bin\n"


def test_a_path_too_long_for_cron_keeps_claude_and_git(stub, home, monkeypatch):
    stub("claude", "true")
    for number in range(12):
        (folder := home / f"{number:0100}").mkdir()
        monkeypatch.setenv("PATH", str(folder), prepend=os.pathsep)
    (line,) = TIMERS["cron"].units(Job.starting(home / "launcher")).values()
    assert len(line) < 1000
    assert f"PATH={home / 'stubs'}:" in line
    assert "/usr/bin" in line


def test_the_launchd_agent_is_a_property_list(job):
    ((place, text),) = TIMERS["launchd"].units(job).items()
    assert plistlib.loads(text.encode()) == {
        "Label": Path(place).stem,
        "ProgramArguments": [str(job.script), "schedule", "run"],
        "EnvironmentVariables": {
            "PATH": f"{job.script.parent}:/usr/bin:/bin",
            "BRAIN_MODEL": "off",
        },
        "StartInterval": 600,
    }


def test_the_windows_task_is_xml_that_starts_a_batch_file(home, monkeypatch):
    monkeypatch.setenv("BRAIN_HOME", str(home / "R&D 設定"))
    job = Job(PureWindowsPath(r"C:\R&D 100% 設定\brain-launcher"), {"PATH": r"C:\50% & $b"})
    (_, task), (batch_file, batch) = TIMERS["windows"].units(job).items()
    root = ElementTree.fromstring(task.encode("utf-16"))
    assert root.findtext(".//{*}Interval") == "PT10M"
    assert root.findtext(".//{*}WorkingDirectory") == str(Path(batch_file).parent)
    assert root.findtext(".//{*}Arguments").endswith(Path(batch_file).name)
    assert batch.split("\r\n")[2:] == [
        r'set "PATH=C:\50%% & $b"',
        r'set "BRAIN_LAUNCHER=C:\R&D 100%% 設定\brain-launcher.cmd"',
        'call "%%BRAIN_LAUNCHER%%" schedule run',
        '>"%~dp0brain-schedule.status" echo %errorlevel%',
        "",
    ]


def test_a_line_break_in_a_path_is_refused(home):
    with pytest.raises(InvalidInputError, match="cannot hold"):
        Job.starting(home / "two\nlines")
