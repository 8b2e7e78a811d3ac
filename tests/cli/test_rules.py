"""`brain rules`, and the line about rules that other commands print."""

import json

import brain.api
from support.commands import run

COMMITS = "Explain in each commit message why the change was made"


def test_add_says_what_becomes_of_a_rule_and_rules_lists_it(project):
    def add(name, text):
        return run("add", text, "--kind", "dont", "--name", name).stdout

    assert "This rule is enforced" in add("pnpm", "Use pnpm, not npm")
    assert "reminded: said again when work on commits begins" in add("why", COMMITS)
    told = add("brief", "Be brief")
    assert "This rule is told" in told and "no guard" in told
    assert "`brain guard brief`" in told and "/mcp__brain__enforce" in told
    assert "rule" not in run("add", "The port is 4100").stdout

    expected = {"pnpm": "enforced", "why": "reminded", "brief": "told"}
    rows = json.loads(run("rules", "--json").stdout)["rules"]
    assert {row["name"]: row["status"] for row in rows} == expected
    assert f"  [why] {COMMITS} (commits)\n" in run("rules").stdout
    with brain.api.open(project) as opened:
        assert {row.memory.name: row.status for row in opened.rules()} == expected


def test_init_and_import_count_each_rule_of_a_section(project):
    (project / "CLAUDE.md").write_text(f"# Working here\n\n- {COMMITS}\n- Keep functions short\n")
    line = "Rules: 0 enforced, 1 reminded, 1 told."
    assert line in run("init", "--agents", "claude", "--yes").stdout
    assert line in run("import").stdout
    rows = json.loads(run("rules", "--json").stdout)["rules"]
    assert [(row["text"], row["source"], row["activities"]) for row in rows] == [
        (COMMITS, "CLAUDE.md", ["commits"]),
        ("Keep functions short", "CLAUDE.md", []),
    ]


def test_a_rule_that_others_crowd_out_is_not_called_reminded(project):
    lines = "".join(f"- Keep commits true to point {number}\n" for number in range(7))
    (project / "CLAUDE.md").write_text(f"# Working here\n\n{lines}")
    assert "0 enforced, 5 reminded, 2 told" in run("import").stdout


def test_without_a_store_there_are_no_rules(project):
    assert json.loads(run("rules", "--json").stdout) == {"rules": []}
    assert not (project / ".brain").exists()
