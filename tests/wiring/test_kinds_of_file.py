"""Each kind of config file takes our entries, and gives back the user's bytes."""

import json
import tomllib
from contextlib import closing

import pytest

from brain.errors import InvalidInputError
from brain.wiring.config import HookFile, OwnFile, ServerFile, TomlServerFile
from brain.wiring.editing import ConfigEditor
from brain.wiring.project import Project
from brain.workspace import Workspace

SERVER = {"command": "C:\\日本 語\\brain-launcher", "args": ["mcp"]}


@pytest.fixture
def scope(project):
    with closing(Workspace(project)) as workspace:
        yield Project(workspace)


def written(path, text):
    if text is not None:
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(text.encode())
    return path


def left(path):
    return path.read_bytes().decode() if path.parent.exists() else None


@pytest.mark.parametrize(
    "text",
    [
        None,
        "",
        "# only a comment",
        'model = "a"  # why\n\n\n',
        '\ufeffmodel = "a"\r\n[x]\r\ny = 1',
        "[mcp_servers]\n\n[z]\na = 1\n",
        '[mcp_servers.other]\ncommand = "x"\n\n# about z\n[z]\na = 1\n',
        'mcp_servers.other.command = "x"\n',
    ],
)
def test_toml_comes_back_to_the_byte(scope, project, text):
    file = TomlServerFile(written(project / ".a/config.toml", text), SERVER)
    ConfigEditor(scope, file).add()
    assert tomllib.loads(file.path.read_text("utf-8-sig"))["mcp_servers"]["brain"] == SERVER
    assert ConfigEditor(scope, file).add() == "unchanged"
    ConfigEditor(scope, file._replace(server={**SERVER, "args": ["new"]})).add()
    ConfigEditor(scope, file).withdraw()
    assert left(file.path) == text


def test_what_was_added_to_toml_after_our_table_stays(scope, project):
    file = TomlServerFile(written(project / "config.toml", "a = 1\n"), SERVER)
    ConfigEditor(scope, file).add()
    later = "\n# mine\n[projects.x]\ntrust = true\n"
    written(file.path, f"{left(file.path)}\n[mcp_servers.brain.tools.create]\nok = true\n{later}")
    ConfigEditor(scope, file).withdraw()
    assert left(file.path) == f"a = 1\n{later}"


def test_an_inline_table_of_servers_keeps_its_own(scope, project):
    text = 'mcp_servers = { other = { command = "x" } }\n'
    file = TomlServerFile(written(project / "config.toml", text), SERVER)
    ConfigEditor(scope, file).add()
    assert set(tomllib.loads(left(file.path))["mcp_servers"]) == {"other", "brain"}
    ConfigEditor(scope, file).withdraw()
    assert tomllib.loads(left(file.path)) == tomllib.loads(text)


@pytest.mark.parametrize("text", ["a = ", "mcp_servers = 1", '[mcp_servers.brain]\ncommand = "x"'])
def test_toml_that_cannot_take_us_is_refused(scope, project, text):
    file = TomlServerFile(written(project / "config.toml", text), SERVER)
    with pytest.raises(InvalidInputError):
        ConfigEditor(scope, file).add()
    assert left(file.path) == text


@pytest.mark.parametrize("text", [None, "{ }", '{"hooks": {}, "mcpServers": { }}', '{"a": 1}\n'])
def test_hooks_and_a_server_in_one_file_both_undo(scope, project, text):
    path = written(project / ".a/settings.json", text)
    command = scope.launcher.hook_command
    files = [HookFile(path, command, {"Stop": {"command": command}}), ServerFile(path, SERVER)]
    for file in files:
        ConfigEditor(scope, file).add()
    assert {"hooks", "mcpServers"} <= set(json.loads(left(path)))
    for file in reversed(files):
        ConfigEditor(scope, file).withdraw()
    assert left(path) == text


def test_a_file_of_our_own_is_renewed_and_removed_but_never_replaces_the_users(scope, project):
    file = OwnFile(project / ".a/brain.js", "run('/old/brain-launcher')")
    assert ConfigEditor(scope, file).add() == "created"
    assert ConfigEditor(scope, file._replace(text="run('/new/brain-launcher')")).add() == "updated"
    assert ConfigEditor(scope, file).withdraw() == "removed"
    assert left(file.path) is None
    written(file.path, "mine")
    with pytest.raises(InvalidInputError):
        ConfigEditor(scope, file).add()
    assert ConfigEditor(scope, file).withdraw() == "unchanged"
