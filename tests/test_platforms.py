"""What differs between Linux, macOS and Windows. Each test runs on all three."""

import errno
import os
from pathlib import Path
from types import SimpleNamespace

import pytest

from brain import files
from brain.files import remove, remove_folder, write_atomically
from brain.processes import _find_on_windows
from support.commands import run
from support.hooks import Claude

NPM_SHIM = 'CALL :find_dp0\r\n"%dp0%\\node_modules\\claude\\claude.exe"   %*\r\n'
PNPM_SHIM = '@SETLOCAL\r\n@"%~dp0\\node_modules\\claude\\claude.exe"  %*\r\n'


@pytest.mark.parametrize("shim", [NPM_SHIM, PNPM_SHIM], ids=["npm", "pnpm"])
def test_windows_gets_the_program_behind_a_shim(shim, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    write_atomically(tmp_path / "claude.cmd", shim.encode())
    assert _find_on_windows("claude") == str(tmp_path / "claude.cmd")
    write_atomically(program := tmp_path / "node_modules/claude/claude.exe", b"")
    assert _find_on_windows("claude") == str(program)


def test_windows_takes_no_program_from_the_project(project, monkeypatch):
    (project / "claude.cmd").touch()
    monkeypatch.setenv("PATH", f".{os.pathsep}")
    assert _find_on_windows("claude") is None


def test_a_read_only_folder_is_removed(tmp_path):
    write_atomically(file := tmp_path / "clone/objects/pack", b"")
    file.chmod(0o444)
    file.parent.chmod(0o555)
    remove_folder(tmp_path / "clone")
    assert not (tmp_path / "clone").exists()


@pytest.fixture
def open_briefly(monkeypatch):
    """Opens a file until Brain first waits. Windows refuses to replace or delete an open file."""
    readers = []

    def refusing(change):
        def changed(*arguments, **options):
            if any(not reader.closed for reader in readers):
                raise PermissionError(errno.EACCES, "The file is in use")
            return change(*arguments, **options)

        return changed

    if os.name != "nt":
        monkeypatch.setattr(files, "os", SimpleNamespace(**vars(os) | {"name": "nt"}))
        monkeypatch.setattr(Path, "replace", refusing(Path.replace))
        monkeypatch.setattr(Path, "unlink", refusing(Path.unlink))
    monkeypatch.setattr(files, "time", SimpleNamespace(sleep=lambda _: readers[-1].close()))

    def open_briefly(path):
        readers.append(path.open("rb"))
        return readers[-1]

    return open_briefly


def test_a_brief_reader_stops_neither_a_write_nor_a_removal(tmp_path, open_briefly):
    write_atomically(path := tmp_path / "note.md", b"old")
    reader = open_briefly(path)
    write_atomically(path, b"new")
    assert reader.closed
    assert path.read_bytes() == b"new"
    reader = open_briefly(path)
    remove(path)
    assert reader.closed
    assert not path.exists()


def test_the_disk_decides_whether_another_case_names_the_project(brain, project):
    other = project.with_name(project.name.upper())
    assert brain.workspace.relative(other / "src/a.py") == ("src/a.py" if other.exists() else None)


def test_a_guard_knows_a_path_as_the_agents_shell_spells_it(project):
    run("add", "Anything")
    note = "---\nkind: dont\nguard: {path: .env, level: block}\n---\nNever edit .env\n"
    write_atomically(project / ".brain/knowledge/env.md", note.encode())
    run("list")
    folder = project.as_posix()
    folder = f"/{folder[0].lower()}{folder[2:]}" if project.drive else folder
    command = {"command": f"echo KEY=1 > {folder}/.env"}
    answer = Claude(project).send("PreToolUse", tool_name="Bash", tool_input=command)
    assert answer["hookSpecificOutput"]["permissionDecision"] == "deny"
