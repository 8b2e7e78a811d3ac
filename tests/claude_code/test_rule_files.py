"""Imported text reaches the model once, whether Claude Code loads its file or we tell it."""

import pytest

from brain.hosts.claude import notes_folder
from support.commands import run


@pytest.mark.parametrize("claude_md", [None, "Never use tabs.", "@AGENTS.md"])
def test_each_rule_reaches_the_model_once(claude, project, monkeypatch, claude_md):
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", claude.variables["CLAUDE_CONFIG_DIR"])
    rules = {
        project / "AGENTS.md": "Never use moment.",
        project / ".cursorrules": "Never use lodash.",
        project / ".claude" / "rules" / "web.md": "Never use jQuery.",
        notes_folder(project) / "MEMORY.md": "Never use axios.",
    }
    for path, text in rules.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
    if claude_md:
        (project / "CLAUDE.md").write_text(claude_md)
    run("init", "--agents", "claude", "--yes")
    (request,) = claude.run("Good morning.", "Hello.").requests
    assert [request.text.count(text) for text in rules.values()] == [1, 1, 1, 1]


@pytest.mark.parametrize("folder", ["", "web"])
def test_included_rules_reach_the_model_once_from_any_folder(claude, project, folder):
    rules = {
        "house style.md": "Never use moment.",
        "web/inner.md": "Never use lodash.",
        "off.md": "Never use axios.",
    }
    (project / "web").mkdir()
    for name, text in rules.items():
        (project / name).write_text(text)
    includes = "@house\\ style.md\n\n@web/inner.md\n\n<!-- @off.md -->\n"
    (project / "CLAUDE.md").write_text(includes)
    run("init", "--agents", "claude", "--yes")
    (request,) = claude.run("Good morning.", "Hello.", cwd=project / folder).requests
    assert [request.text.count(text) for text in rules.values()] == [1, 1, 0]
