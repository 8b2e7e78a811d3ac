"""Hook commands under a real PowerShell 7, alone and inside the scripts that Cursor puts them in.

This is not Windows: drive C: is a folder, and the batch file is the launcher's shell script.
Windows PowerShell 5.1 is imitated by its defaults, which are a code page for files and ASCII for
pipes.
"""

import json
import os
import shutil
import subprocess
from pathlib import PureWindowsPath

import pytest

from brain.agents.garbling import is_garbled
from brain.memory.model import Guard, Memory
from brain.service.health import check_health
from brain.wiring.launcher import GIT_SETTING, SHARED_HOOK_COMMAND, Launcher
from support.commands import git
from support.hooks import Cursor
from support.programs import require_program

ON_WINDOWS = Launcher(PureWindowsPath("C:/山田 太郎/brain-launcher"), PureWindowsPath("python"))
FIRST_RELEASED = ". 'C:/山田 太郎/brain-launcher.cmd' hook; exit 0"

VERSION_7 = "$global:OutputEncoding = [Text.UTF8Encoding]::new(); $PSDefaultParameterValues.Clear()"
VERSION_5 = (
    "$global:OutputEncoding = [Text.Encoding]::ASCII;"
    " $PSDefaultParameterValues['Get-Content:Encoding'] = 932"
)
FROM_FILE = (
    "$OutputEncoding = [Text.Encoding]::UTF8;"
    " Get-Content -LiteralPath '{file}' -Raw | & {{ $input | {command} }}"
)
FROM_TEXT = "'{event}' | & {{ $input | {command} }}"
FROM_CLI = "@'\n{event}\n'@ | & {command}"


@pytest.fixture
def event(brain, project):
    guard = Guard("本番データベース", level="block")
    brain.create(Memory("production", "本番には触らない", kind="dont", guard=guard))
    call = {"tool_name": "Shell", "tool_input": {"command": "drop 本番データベースの注文 --now"}}
    return Cursor(project).payload("preToolUse", **call)


@pytest.fixture
def launcher(tmp_path, project):
    launcher = Launcher.current()._replace(script=tmp_path / "山田 太郎" / "brain-launcher")
    launcher.install()
    shutil.copy(launcher.script, launcher.script.with_suffix(".cmd"))
    git(project, "config", GIT_SETTING, str(launcher.script))
    return launcher


@pytest.fixture
def powershell(tmp_path, project):
    def run(script, given=b""):
        script = f"$null = New-PSDrive C FileSystem '{tmp_path}'; {script}"
        quiet = {"POWERSHELL_TELEMETRY_OPTOUT": "1", "POWERSHELL_UPDATECHECK": "Off"}
        path = {
            "PATH": os.environ["PATH"] + os.pathsep + os.defpath
        }  # For its own start-up script.
        ended = subprocess.run(
            [program, "-NoProfile", "-NonInteractive", "-Command", script],
            input=given,
            capture_output=True,
            cwd=project,
            env=os.environ | quiet | path,
        )
        assert (ended.returncode, ended.stderr.decode()) == (0, "")
        return ended.stdout

    program = require_program("pwsh")
    return run


def test_a_guard_stops_japanese_that_is_on_standard_input(powershell, launcher, event):
    assert json.loads(powershell(ON_WINDOWS.hook_command, event))["permission"] == "deny"


def test_a_guard_stops_japanese_in_cursors_scripts(brain, tmp_path, powershell, launcher, event):
    gone = ON_WINDOWS._replace(script=PureWindowsPath("C:/gone/brain-launcher"))
    cases = [
        (VERSION_5, FROM_FILE, ON_WINDOWS.hook_command, "deny"),
        (VERSION_5, FROM_TEXT, ON_WINDOWS.hook_command, "deny"),
        (VERSION_5, FROM_CLI, ON_WINDOWS.hook_command, "deny"),
        (VERSION_7, FROM_CLI, SHARED_HOOK_COMMAND, "deny"),
        (VERSION_7, FROM_FILE, FIRST_RELEASED, "deny"),
        (VERSION_7, FROM_CLI, gone.hook_command, None),
        # A command that every system's shell must read cannot ask for UTF-8.
        (VERSION_5, FROM_FILE, SHARED_HOOK_COMMAND, "allow"),
    ]
    (file := tmp_path / "the event.json").write_bytes(event)
    steps = []
    for number, (defaults, wrapper, command, _) in enumerate(cases):
        script = tmp_path / f"{number}.ps1"
        script.write_text(wrapper.format(file=file, event=event.decode(), command=command), "utf-8")
        steps.append(f"{defaults}; & '{script}' | Write-Output")
    answers = powershell("; ".join(steps)).splitlines()
    assert [json.loads(line).get("permission") for line in answers] == [case[-1] for case in cases]
    assert sum("PowerShell 5.1 garbled" in each.detail for each in check_health(brain)) == 1


@pytest.mark.parametrize("code_page", ["cp932", "cp1252", "gbk"])
@pytest.mark.parametrize(
    "text", ["テストは pnpm で実行してください", "本番には触らないで", "不要修改这个文件"]
)
def test_garbled_text_is_told_from_sound_text(text, code_page):
    assert is_garbled(text.encode().decode(code_page, "replace"))
    assert not is_garbled(f"{text} déjà vu, größer — привет")
