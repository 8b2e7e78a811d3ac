import json
import shutil
import subprocess

import pytest

from brain.wiring.jsonc import Document
from support.claude_code import ClaudeCode
from support.commands import git, run
from support.mcp_client import connect
from support.scripted_api import ScriptedApi

ALL = ("--agents", "claude,cursor,copilot")
HOOK_FILES = (".claude/settings.local.json", ".cursor/hooks.json", ".github/hooks/brain.json")
FOREIGN = {
    ".claude/settings.local.json": (
        '{"hooks": {"SessionStart": [{"hooks": [{"command": "mine"}]}], "Stop": [ ]}}'
    ),
    ".mcp.json": '{\n    "mcpServers": {}\n}',
    ".cursor/hooks.json": "{}\n",
    ".cursor/mcp.json": (
        '\ufeff{\r\n\t// 社内\r\n\t"mcpServers": {\r\n'
        '\t\t"db": {"command": "db"}, // ours\r\n\t}\r\n}'
    ),
}


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text.encode())


def contents(folder):
    paths = [p for p in folder.rglob("*") if not {".git", ".brain"} & set(p.parts)]
    return {str(p.relative_to(folder)): p.is_file() and p.read_bytes() for p in paths}


def load(path):
    return Document(path.read_text(encoding="utf-8")).get()


def commit_all(folder):
    git(folder, "add", "-A")
    git(folder, "commit", "-m", "Share settings")


def fire(folder, env, event="sessionStart", **fields):
    """Run the command that `.cursor/hooks.json` gives for an event."""
    command = load(folder / ".cursor/hooks.json")["hooks"][event][-1]["command"]
    payload = {"hook_event_name": event, "cursor_version": "3", "conversation_id": "c", **fields}
    payload["workspace_roots"] = [str(folder)]
    return subprocess.run(
        ["bash", "-c", command],
        input=json.dumps(payload),
        cwd=folder,
        env=env,
        capture_output=True,
        encoding="utf-8",
        check=True,
    )


def test_init_leaves_git_clean_and_uninstall_keeps_only_the_memories(project):
    output = run("init", *ALL).stdout
    assert all(name in output for name in (*HOOK_FILES, ".mcp.json", ".cursor/mcp.json"))
    assert output.splitlines()[-1].startswith("  Copilot: ")
    assert git(project, "status", "--porcelain") == ""
    run("add", "Use pnpm", "--name", "pnpm")

    run("uninstall")
    assert contents(project) == {}
    assert "json" not in (project / ".git/info/exclude").read_text()
    assert "Use pnpm" in run("show", "pnpm").stdout
    assert git(project, "status", "--porcelain") == ""


@pytest.mark.parametrize("standing", ["ignored", "uncommitted", "tracked"])
def test_foreign_settings_survive_two_installs_and_return_to_the_byte(project, home, standing):
    write(project, FOREIGN | ({".gitignore": "*.json\n"} if standing == "ignored" else {}))
    if standing == "tracked":
        commit_all(project)
    before, status = contents(project), git(project, "status", "--porcelain")

    run("init", *ALL)
    wired = contents(project)
    assert "Already set up" in run("init").stdout
    assert contents(project) == wired
    settings = load(project / HOOK_FILES[0])
    assert list(settings) == ["hooks"]
    mine, _ours = settings["hooks"]["SessionStart"]
    assert mine == {"hooks": [{"command": "mine"}]}
    assert load(project / ".cursor/hooks.json")["version"] == 1
    servers = load(project / ".cursor/mcp.json")["mcpServers"]
    assert list(servers) == (["db"] if standing == "tracked" else ["db", "brain"])
    for name in git(project, "ls-files", "-co", "--exclude-standard").splitlines():
        assert str(home).encode() not in wired[name]

    run("uninstall")
    assert contents(project) == before
    assert git(project, "status", "--porcelain") == status
    assert not (home / ".claude.json").exists()


def test_uninstall_keeps_what_was_added_to_our_files(project):
    run("init", "--agents", "claude")
    servers = load(project / ".mcp.json")
    servers["mcpServers"]["db"] = {"command": "db"}
    write(project, {".mcp.json": json.dumps(servers, indent=2)})
    run("uninstall")
    assert load(project / ".mcp.json") == {"mcpServers": {"db": {"command": "db"}}}
    assert git(project, "status", "--porcelain") == "?? .mcp.json\n"


@pytest.mark.parametrize(
    ("name", "text", "reason"),
    [
        (".cursor/hooks.json", '{"hooks": {', "not valid JSON"),
        (".cursor/hooks.json", '{"hooks": {"stop": "x"}}', '"stop" is not a list'),
        (".cursor/mcp.json", '{"mcpServers": []}', "is not an object"),
        (".cursor/mcp.json", '{"mcpServers": {"brain": {"command": "x"}}}', "another server"),
    ],
)
def test_a_file_we_cannot_edit_is_untouched_and_stops_nothing_else(project, name, text, reason):
    write(project, {name: text})
    message = run("init", *ALL, status=1).stderr
    assert name in message and reason in message
    assert (project / HOOK_FILES[2]).exists()
    run("uninstall")
    assert contents(project) == {".cursor": False, name: text.encode()}


def test_a_link_out_of_the_project_is_not_written_through(project, tmp_path):
    (tmp_path / "elsewhere").mkdir()
    (project / ".cursor").symlink_to(tmp_path / "elsewhere")
    assert "symbolic link" in run("init", *ALL, status=1).stderr
    assert contents(tmp_path / "elsewhere") == {}


def test_a_link_into_gits_folder_is_refused_in_any_case(project):
    (project / ".GIT").mkdir(exist_ok=True)  # On macOS and Windows, this is `.git`.
    (project / ".cursor").symlink_to(project / ".GIT")
    assert "symbolic link" in run("init", "--agents", "cursor", status=1).stderr
    assert not (project / ".GIT" / "hooks.json").exists()


def test_shared_hooks_work_here_and_do_nothing_for_a_teammate(project, tmp_path, without_brain):
    write(project, {".cursor/hooks.json": '{"version": 1}'})
    commit_all(project)
    run("init", "--agents", "cursor", env={"BRAIN_HOME": str(tmp_path / "my  home")})
    run("add", "Never run npm", "--kind", "dont", env={"BRAIN_HOME": str(tmp_path / "my  home")})
    assert "Never run npm" in fire(project, without_brain).stdout

    commit_all(project)
    git(tmp_path, "clone", str(project), "clone")
    answer = fire(tmp_path / "clone", without_brain, "preToolUse")
    assert (answer.stdout, answer.stderr) == ("{}\n", "")
    run("init", "--agents", "cursor", cwd=tmp_path / "clone")
    run("uninstall", cwd=tmp_path / "clone")
    assert git(tmp_path / "clone", "status", "--porcelain") == ""


def test_a_file_committed_after_init_loses_its_paths_on_the_next_run(project, home):
    run("init", *ALL)
    git(project, "add", "-f", *HOOK_FILES, ".mcp.json", ".cursor/mcp.json")
    run("init")
    assert not any(str(home).encode() in data for data in contents(project).values() if data)
    assert str(project) in load(home / ".claude.json")["projects"]


def test_an_awkward_brain_home_reaches_hooks_and_server(project, tmp_path, without_brain):
    env = {"BRAIN_HOME": str(tmp_path / "dir with space" / "開発 it's $HOME")}
    run("init", "--agents", "cursor", env=env)
    run("add", "Never run npm", "--kind", "dont", env=env)
    assert "Never run npm" in fire(project, without_brain).stdout
    assert "last called" in run("doctor", env=env).stdout
    server = load(project / ".cursor/mcp.json")["mcpServers"]["brain"]
    with connect(tmp_path, [server["command"], *server["args"]]) as agent:
        assert agent.call("search", query="npm")["result"]


def test_reading_and_searching_leave_no_litter(project, without_brain):
    write(project, {f"part{n}/code.py": "" for n in range(20)})
    commit_all(project)
    run("init", *ALL)
    run("add", "Parts are generated", "--body", "Do not edit `part3/code.py`.")
    before, answers = contents(project), ""
    with connect(project) as agent:
        for n in range(20):
            read = {"tool_name": "Read", "tool_input": {"file_path": f"{project}/part{n}/code.py"}}
            answers += fire(project, without_brain, "postToolUse", **read).stdout
            agent.call("search", query="parts")
    assert "Parts are generated" in answers
    assert contents(project) == before
    assert git(project, "status", "--porcelain") == ""
    assert git(project / ".brain", "status", "--porcelain") == ""


def test_the_default_is_the_agents_that_are_installed(project, home):
    assert "brain init --agents" in run("init").stdout
    assert contents(project) == {}
    (home / ".cursor").mkdir()
    run("init")
    assert set(contents(project)) == {".cursor", ".cursor/hooks.json", ".cursor/mcp.json"}


def test_an_unknown_agent_is_wrong_usage(project):
    assert "'vim'" in run("init", "--agents", "claude,vim", status=2).stderr
    assert not (project / ".brain").exists()


def test_a_folder_without_git_can_be_wired(project):
    shutil.rmtree(project / ".git")
    run("init", *ALL)
    assert all((project / name).exists() for name in HOOK_FILES)
    run("uninstall")
    assert contents(project) == {}


def test_real_claude_code_is_reached_when_its_files_are_tracked(project, tmp_path):
    write(project, {".mcp.json": '{"mcpServers": {}}', HOOK_FILES[0]: "{}", "src/a.py": ""})
    commit_all(project)
    with ScriptedApi() as api:
        claude = ClaudeCode(api, tmp_path / "claude")
        config = {"CLAUDE_CONFIG_DIR": claude.variables["CLAUDE_CONFIG_DIR"]}
        run("init", "--agents", "claude", env=config)
        run("add", "Never run npm", "--kind", "dont")
        (request,) = claude.run("Good morning.", "Hello.", cwd=project / "src").requests
    assert "Never run npm" in request.text
    assert "mcp__brain__search" in request.tool_names
    assert git(project, "diff", "--name-only").splitlines() == [HOOK_FILES[0]]
