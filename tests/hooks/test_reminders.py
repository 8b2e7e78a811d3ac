"""A rule that no guard checks is said again when its work begins."""

import pytest

from brain.memory.model import Guard, Memory
from support.commands import run
from support.hooks import Claude

COMMITS = "Explain in each commit message why the change was made"
RULES = {
    "commits": COMMITS,
    "requests": "プルリクエストの説明には背景を書くこと",
    "checks": "Tests describe behaviour, not implementation",
    "deps": "Think twice before taking on a new dependency",
    "schema": "マイグレーションは巻き戻せるようにする",
    "manual": "Keep the documentation free of history",
    "snakes": "In Python, favour small pure functions",
    "general": "Be brief",
}


def start(project):
    claude = Claude(project)
    claude.send("SessionStart", source="startup")
    return claude


def ran(claude, command):
    return claude.context("PostToolUse", tool_name="Bash", tool_input={"command": command})


def read(claude, path):
    return claude.context("PostToolUse", tool_name="Read", tool_input={"file_path": str(path)})


def named(text):
    return [name for name in RULES if f"[{name}]" in text]


@pytest.fixture
def claude(brain, project):
    for name, rule in RULES.items():
        brain.create(Memory(name, rule, kind="dont"))
    return start(project)


def test_a_prompt_reminds_of_the_work_that_it_asks_for(claude):
    for prompt, expected in [
        ("Which commit broke the login? See the test plan and go on.", []),
        ("Looks good, commit it", ["commits"]),
        ("PRを作成してください", ["requests"]),
        ("テストを追加して", ["checks"]),
        ("Add a date library", ["deps"]),
        ("Write a migration for the orders", ["schema"]),
        ("READMEを更新して", ["manual"]),
        ("Port this to Python", ["snakes"]),
    ]:
        assert named(claude.context("UserPromptSubmit", prompt=prompt)) == expected, prompt


def test_a_step_reminds_of_the_work_that_it_leads_up_to(claude, project):
    (project / "cart.py").write_text("")
    assert ran(claude, "echo 'a; git status' && git log -3") == ""
    assert named(ran(claude, "cd . && git -C . --no-pager diff --stat")) == ["commits"]
    assert named(ran(claude, "git push -u origin topic")) == ["requests"]
    assert named(ran(claude, "sed -n '1,80p' cart.py")) == ["snakes"]
    assert named(read(claude, project / "src/cart.test.ts")) == ["checks"]
    assert named(read(claude, project / "package.json")) == ["deps"]
    assert named(read(claude, project / "db/migrations/1.sql")) == ["schema"]
    assert named(read(claude, project / "docs/setup.md")) == ["manual"]


def test_a_reminder_comes_once_until_compaction(claude):
    assert f"- [commits] {COMMITS}\n</project-notes>" in ran(claude, "git status")
    assert ran(claude, "git add -A") == claude.context("UserPromptSubmit", prompt="commit") == ""
    claude.send("SessionStart", source="compact")
    assert COMMITS in ran(claude, "git add -A")


def test_guarded_on_request_and_forgotten_rules_are_left_out(brain, project):
    rule = Memory("guarded", COMMITS, kind="dont")
    brain.create(rule._replace(guard=Guard(command="^git commit --amend")))
    brain.create(Memory("asked-for", "Keep commits small", kind="dont", on_request=True))
    brain.create(Memory("gone", "Commits are signed", kind="dont"))
    run("forget", "gone")
    assert ran(start(project), "git status") == ""


def test_another_projects_rule_is_left_out(brain, project):
    brain.create(Memory("theirs", COMMITS, kind="dont", project="elsewhere"))
    brain.create(Memory("ours", "Keep commits small", kind="dont"))
    brain.workspace.note_other_projects()
    said = ran(start(project), "git status")
    assert "[ours]" in said and "[theirs]" not in said


def test_only_the_foremost_few_are_said(brain, project):
    for number in range(12):
        brain.create(
            Memory(f"r{number}", f"Commits heed point {number}", kind="dont", weight=number + 1)
        )
    claude = start(project)
    lines = [line for line in ran(claude, "git status").splitlines() if line.startswith("- ")]
    assert lines == [f"- [r{n}] Commits heed point {n}" for n in (11, 10, 9, 8, 7)]
    assert ran(claude, "git diff") == ""


def test_a_line_of_a_file_that_the_host_loads_is_said_and_follows_the_file(brain, project):
    rules = project / "CLAUDE.md"
    rules.write_text(f"# Working here\n\n- {COMMITS}\n- Keep functions short\n")
    run("import")
    claude = start(project)
    said = ran(claude, "git status")
    assert COMMITS in said and "functions" not in said
    rules.write_text("# Working here\n\n- Keep each commit to one idea\n- Keep functions short\n")
    assert "one idea" in ran(claude, "git status")


def test_a_scoped_rule_waits_for_work_on_its_files(brain, project):
    (project / "web").mkdir()
    (project / "web/CLAUDE.md").write_text(f"# Working here\n\n- {COMMITS}\n")
    run("import")
    claude = start(project)
    read(claude, project / "api/main.go")
    assert ran(claude, "git status") == ""
    read(claude, project / "web/app.ts")
    assert COMMITS in ran(claude, "git status")


def test_an_anchored_rule_is_said_again_at_its_file(brain, project):
    (project / "pay.go").write_text("package pay\n")
    brain.create(Memory("money", "Think in cents", kind="dont", anchors=("pay.go",)))
    claude = start(project)
    assert read(claude, project / "cart.go") == ""
    assert read(claude, project / "pay.go").count("Think in cents") == 1
