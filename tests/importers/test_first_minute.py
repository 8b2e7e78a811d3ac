"""The offer to import, and what each host is told afterwards."""

import re

import pytest

from brain.hosts.claude import notes_folder
from brain.importers.rules.export import export_rules
from brain.importers.rules.finding import project_sources
from brain.importers.rules.saving import import_rules
from brain.memory.model import Memory
from lsp.client import running_server
from support.commands import run, run_json
from support.hooks import Claude, Copilot, Cursor

FILES = {
    "CLAUDE.md": "Never use the_claude.\n\n@docs/more.md\n",
    "docs/more.md": "Never use the_included.\n",
    "AGENTS.md": "Never use the_agents.\n",
    ".cursorrules": "Never use the_cursor.\n",
    ".cursor/rules/asked.mdc": "---\nglobs:\nalwaysApply: false\n---\nNever use the_asked.\n",
    ".cursor/rules/web.mdc": "---\nglobs: *.ts\n---\nNever use the_typescript.\n",
    ".github/copilot-instructions.md": "Never use the_copilot.\n",
}


@pytest.fixture(autouse=True)
def rule_files(project):
    notes = notes_folder(project)
    files = {project / name: text for name, text in FILES.items()}
    files[notes / "MEMORY.md"] = "# Memory\n\n- [Mocks](mocks.md) — a correction\n"
    files[notes / "mocks.md"] = "---\nname: Mocks\ntype: feedback\n---\nNo use of the_note.\n"
    for path, text in files.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, "utf-8")


@pytest.fixture
def imported(brain):
    import_rules(brain, project_sources(brain.workspace))


def told(text):
    return set(re.findall(r"the_([a-z]+)", text))


def test_init_imports_only_when_told_to():
    assert "run: brain import" in run("init", "--agents", "claude").stdout
    assert run_json("list")["results"] == []
    assert "8 new" in run("init", "--yes").stdout
    assert [m["name"] for m in run_json("list")["results"] if m["status"] == "inbox"] == ["mocks"]
    assert "Found rules" not in run("init").stdout
    assert run_json("import")["unchanged"] == 8


def test_the_editor_offers_the_import(project):
    with running_server(project) as editor:
        assert "CLAUDE.md" in editor.request("brain/setUp", agents=[])["ruleFiles"]
        assert editor.request("brain/importRules") == {"imported": 8, "toReview": 1, "problems": []}
        assert editor.request("brain/setUp", agents=[])["ruleFiles"] == ""


@pytest.mark.parametrize(
    ("host", "event", "expected"),
    [
        (Claude, "SessionStart", "agents cursor copilot"),
        (Cursor, "sessionStart", "claude included copilot note"),
        (Copilot, "SessionStart", "included cursor note"),
    ],
)
def test_a_host_is_briefed_on_the_others_files_alone(imported, project, host, event, expected):
    assert told(host(project).context(event)) == set(expected.split())


def test_a_rule_for_some_files_comes_with_such_a_file(imported, project):
    read = {"tool_name": "Read", "tool_input": {"file_path": str(project / "app.ts")}}
    assert told(Claude(project).context("PostToolUse", **read)) == {"typescript"}
    assert "typescript" not in told(Cursor(project).context("postToolUse", **read))


def test_a_prompt_recalls_only_what_the_host_lacks(brain, project):
    fact = "Refund webhooks are verified with the signing secret of the ledger service."
    (project / "CLAUDE.md").write_text(f"## Refund webhooks\n\n{fact}\n")
    import_rules(brain, project_sources(brain.workspace))
    prompt = "How are refund webhooks verified with the ledger signing secret?"
    assert fact not in Claude(project).context("UserPromptSubmit", prompt=prompt)
    assert brain.search("refund webhooks")[0].memory.name == "refund-webhooks"
    (project / "CLAUDE.md").unlink()
    run("import", "--keep")
    assert fact in Claude(project).context("UserPromptSubmit", prompt=prompt)


def test_an_exported_rule_is_told_again_only_once_it_has_changed(brain, project):
    brain.create(Memory("rule", "Never use the_old", "It is slow.", "dont"))
    export_rules(brain)
    assert told(Cursor(project).context("sessionStart")) == set()
    assert told(Claude(project).context("SessionStart")) == {"old"}
    brain.update("rule", description="Never use the_new")
    assert told(Cursor(project, "s2").context("sessionStart")) == {"new"}
