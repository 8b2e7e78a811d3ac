from pathlib import Path

from brain.wiring.launcher import Launcher
from support.commands import git, run, run_json, stub_program


def findings(topic, level, status=0):
    checks = run_json("doctor", status=status)["checks"]
    return [check for check in checks if (check["topic"], check["level"]) == (topic, level)]


def test_probes_pass_and_are_not_counted_as_calls(project):
    run("init", "--agents", "claude")
    hooks, server = findings("claude", "ok")
    assert hooks["detail"].startswith("9 hooks answer")
    assert server["detail"].startswith("MCP server lists")
    [waiting] = findings("claude", "warning")
    assert waiting["detail"] == "has not called yet"


def test_a_broken_install_is_named_and_init_mends_it(project, tmp_path, monkeypatch):
    run("init", "--agents", "cursor")
    stub_program(tmp_path / "old", "python", "echo No module named brain >&2; exit 1", monkeypatch)
    Launcher.current()._replace(python=tmp_path / "old" / "python").install()
    hooks, server = findings("cursor", "failed", status=1)
    assert "No module named brain" in hooks["detail"]
    assert "No module named brain" in server["detail"]
    assert "brain init --agents cursor" in hooks["remedy"]
    run("init")
    run("doctor")


def test_a_deleted_file_is_noticed(project):
    run("init", "--agents", "copilot")
    git(project, "clean", "-fdx", ".github")
    [missing] = findings("copilot", "failed", status=1)
    assert missing["detail"] == ".github/hooks/brain.json: Brain's entries are missing"


def test_a_command_from_a_file_is_never_run(project):
    run("init", "--agents", "copilot")
    file = Path(".github/hooks/brain.json")
    file.write_text(file.read_text().replace("/bin/sh", ": > ran; /bin/sh"))
    assert "out of date" in findings("copilot", "failed", status=1)[0]["detail"]
    assert not (project / "ran").exists()


def test_an_installed_agent_that_is_not_connected_is_pointed_out(project, home):
    run("init")
    (home / ".cursor").mkdir()
    assert "--agents cursor" in findings("cursor", "warning")[0]["remedy"]
