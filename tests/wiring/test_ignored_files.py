"""Settings files that Brain could edit, but that their host would not read."""

import pytest

from support.commands import run, run_json


def reported(level, status):
    checks = run_json("doctor", status=status)["checks"]
    return "\n".join(check["detail"] for check in checks if check["level"] == level)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{\n  "model": "a",\n}', "line 2 has a trailing comma"),
        ('{"a": [1, /* two */]}', "line 1 has a trailing comma and line 1 has a comment"),
        ('{"permissions": {"allow": "Bash"}}', '"permissions.allow" is not a list'),
        ('{"disableAllHooks": true}', '"disableAllHooks" is true'),
    ],
)
def test_init_and_doctor_name_the_cause_and_keep_the_file(project, text, cause):
    file = project / ".claude" / "settings.local.json"
    file.parent.mkdir()
    file.write_text(text)
    assert cause in run("init", "--agents", "claude", status=1).stderr
    assert cause in reported("failed", status=1)
    assert file.read_text() == text


def test_a_file_spoiled_after_init_is_named_and_can_still_be_unwired(project):
    run("init", "--agents", "claude")
    file = project / ".mcp.json"
    file.write_text(f"// mine\n{file.read_text()}")
    assert ".mcp.json: the agent ignores the whole file" in reported("failed", status=1)
    run("uninstall")
    assert "// mine" in file.read_text() and "brain" not in file.read_text()


def test_a_host_that_was_never_checked_gets_its_entries_and_a_warning(project):
    file = project / ".cursor" / "hooks.json"
    file.parent.mkdir()
    file.write_text('{"hooks": {},}')
    cause = 'a trailing comma and it has no "version"'
    assert cause in run("init", "--agents", "cursor").stdout
    assert "sessionStart" in file.read_text()
    assert cause in reported("warning", status=0)
