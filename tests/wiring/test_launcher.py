import shlex
import subprocess
import sys
from pathlib import Path, PureWindowsPath

import pytest

from brain.errors import InvalidInputError
from brain.wiring.launcher import Launcher, is_ours
from support.commands import stub_program


def fire(command, env=None):
    return subprocess.run(
        ["bash", "-c", command], input="", env=env, capture_output=True, text=True, check=True
    ).stdout


@pytest.mark.parametrize("damage", ["no python", "broken package", "no launcher", "bad launcher"])
def test_a_hook_succeeds_whatever_is_broken(tmp_path, monkeypatch, without_brain, damage):
    launcher = Launcher(tmp_path / "brain-launcher", tmp_path / "env" / "python")
    launcher.install()
    if damage == "broken package":
        stub_program(tmp_path / "env", "python", "exit 2", monkeypatch)
    elif damage == "no launcher":
        launcher.script.unlink()
    elif damage == "bad launcher":
        launcher.script.write_text("#!/bin/sh\nif (")
    assert fire(launcher.hook_command, without_brain) == "{}\n"


def test_the_interpreter_path_stays_one_argument(tmp_path, monkeypatch):
    folder = tmp_path / "dir with space" / "開発"
    folder.parent.mkdir()
    stub_program(folder, "python", 'printf "%s|" "$0" "$@"', monkeypatch)
    launcher = Launcher(folder / "brain-launcher", folder / "python")
    launcher.install()
    assert fire(launcher.hook_command) == f"{folder}/python|-P|-m|brain|hook|"


def test_a_moved_environment_is_found_on_path(tmp_path):
    launcher = Launcher(tmp_path / "brain-launcher", tmp_path / "gone" / "python")
    launcher.install()
    assert fire(f"{launcher.script} --version").startswith("brain ")
    mended = launcher._replace(python=Path(sys.executable))
    assert mended.install() and not mended.install()
    assert mended.hook_command == launcher.hook_command


@pytest.mark.parametrize("user", ["Test User", "O'Brien", "a$b"])
def test_windows_commands_keep_their_paths_whole(tmp_path, monkeypatch, user):
    profile = PureWindowsPath("C:/Users", user)
    launcher = Launcher(profile / "bin" / "brain-launcher", profile / "py" / "python.exe")
    batch_file = profile / "bin" / "brain-launcher.cmd"
    assert batch_file.as_posix() in shlex.split(launcher.hook_command)
    assert str(batch_file) in launcher.mcp_server()["args"]
    assert f'set "BRAIN_PYTHON={launcher.python}"\r\n' in launcher.scripts()[batch_file]

    # What Git Bash would do: to any other bash, `C:` is a folder like the rest.
    monkeypatch.chdir(tmp_path)
    for path, text in launcher.scripts().items():
        Path(path.parent.as_posix()).mkdir(parents=True, exist_ok=True)
        Path(path.as_posix()).write_bytes(text.encode())
    stub_program(Path(profile.as_posix(), "py"), "python.exe", 'echo "$@"', monkeypatch)
    assert fire(launcher.hook_command) == "-P -m brain hook\n"
    first_released = f". {shlex.quote(batch_file.as_posix())} hook; exit 0"
    assert fire(first_released) == "-P -m brain hook\n"
    assert is_ours({"command": first_released}) and is_ours({"command": launcher.hook_command})


def test_the_batch_file_echoes_no_line():
    launcher = Launcher(PureWindowsPath("C:/brain-launcher"), PureWindowsPath("python"))
    before, found, _ = launcher.scripts()[launcher.script.with_suffix(".cmd")].partition(
        "@echo off"
    )
    assert found and all(line.startswith("@") for line in before.splitlines())


def test_a_windows_path_that_cannot_be_quoted_is_refused():
    launcher = Launcher(PureWindowsPath("C:/it's $5/brain-launcher"), PureWindowsPath("python"))
    with pytest.raises(InvalidInputError, match="BRAIN_HOME"):
        _ = launcher.hook_command
