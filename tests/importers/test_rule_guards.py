"""Each imported rule has its own guards, and they follow the rule file."""

import json
import re
from itertools import count

import pytest

from brain.api import changing
from brain.importers.rules.guard_marks import with_marks
from brain.memory.guard import guard_as_mapping
from brain.service import Brain, modes
from support.commands import git, run, run_json
from support.hooks import Claude

NPM, PIP, SHORT = "Use pnpm, not npm", "Use uv, not pip", "Keep functions short"
OTHER = "\n## Dates\n\nDates are in UTC.\n"
SESSIONS = count()


def section(*rules):
    return "## Tools\n\n" + "".join(f"- {rule}\n" for rule in rules) + OTHER


@pytest.fixture(params=["own", "team"])
def brain(request, shop, write):
    write({"CLAUDE.md": section(NPM, SHORT)})
    git(shop, "add", "--all")
    git(shop, "commit", "-m", "Add the rules")
    if request.param == "team":
        modes.make_team(shop)
    run("import")
    with Brain.open(shop, long_running=True) as opened:
        yield opened


def denial(project, command="", **written):
    tool = {"tool_name": "Bash", "tool_input": {"command": command}}
    tool = {"tool_name": "Write", "tool_input": written} if written else tool
    answer = Claude(project, f"s{next(SESSIONS)}").send("PreToolUse", **tool) or {}
    return answer.get("hookSpecificOutput", {}).get("permissionDecisionReason", "")


def levels(brain):
    brain.refresh()
    return {g.get("rule"): g.level for memory in brain.memories() for g in memory.guards}


def test_a_denial_quotes_the_one_rule_and_guards_follow_its_line(brain, shop, write):
    reason = denial(shop, "npm install")
    assert NPM in reason
    assert SHORT not in reason

    write({"CLAUDE.md": section(PIP, SHORT)})
    assert PIP in denial(shop, "pip install requests")
    assert not denial(shop, "npm install")
    assert levels(brain) == {PIP: "remind"}


def test_what_people_did_to_a_line_stays_with_it(brain, write):
    changing.change(brain, "tools", by="person", guard={"command": "^long", "rule": SHORT})
    raised = [guard_as_mapping(g) | {"level": "block"} for g in brain.get("tools").guards]
    changing.change(brain, "tools", by="person", guard=raised)

    write({"CLAUDE.md": section(NPM, PIP, SHORT).replace("Tools", "Tooling")})
    assert levels(brain) == {NPM: "block", SHORT: "block", PIP: "remind"}
    write({"CLAUDE.md": section(PIP, f"{SHORT} where you can")})
    assert levels(brain) == {PIP: "remind"}
    write({"CLAUDE.md": section(NPM, SHORT)})  # As another checkout would.
    assert levels(brain) == {NPM: "block", SHORT: "block"}
    write({"CLAUDE.md": f"{section(NPM)}\n- {SHORT}\n"})
    assert levels(brain) == {NPM: "block", SHORT: "block"}
    run("import")
    assert levels(brain) == {NPM: "block", SHORT: "block"}


def test_a_lifted_guard_does_not_come_back(brain, write):
    changing.change(brain, "tools", by="person", guard=None)
    assert levels(brain) == {}
    write({"CLAUDE.md": section(NPM, PIP)})
    assert levels(brain) == {PIP: "remind"}
    run("import")
    assert levels(brain) == {PIP: "remind"}


def test_guards_do_not_keep_a_removed_section(brain, shop, write):
    write({"CLAUDE.md": OTHER})
    assert not denial(shop, "npm install")
    assert "tools" not in [memory.name for memory in brain.memories()]
    run("import")
    write({"CLAUDE.md": section(NPM, SHORT)})
    assert levels(brain) == {NPM: "remind"}


def test_an_approved_rewording_gets_its_guards(brain, write):
    changing.change(brain, "tools", by="person", content=f"## Tools\n\n- {NPM}\n- Be kind")
    write({"CLAUDE.md": section(PIP, SHORT)})
    brain.refresh()
    run("approve", next(memory.name for memory in brain.memories() if memory.replaces))
    assert levels(brain) == {PIP: "remind"}


def test_a_section_imported_without_guards_gains_them(brain, shop):
    brain.revise("tools", lambda memory: with_marks(memory._replace(guard=None), {}))
    assert NPM in denial(shop, "npm install")


def test_importing_again_changes_nothing(brain):
    assert "0 new, 0 updated, 2 unchanged" in run("import").stdout


def test_a_rule_has_its_headings_sense_and_its_files_scope(shop, write):
    write({"CLAUDE.md": "## Do NOT\n\n- Use Prettier\n"})
    write({".claude/rules/web.md": "---\npaths: web/**\n---\n- Never use `console.log`\n"})
    run("import")
    assert denial(shop, "npx prettier --write .")
    assert denial(shop, file_path="web/a.ts", content="console.log(1)\n")
    assert not denial(shop, file_path="tools/a.ts", content="console.log(1)\n")
    write({"CLAUDE.md": "## Do\n\n- Use Prettier\n"})
    assert not denial(shop, "npx prettier --write .")


def test_a_rule_on_request_has_no_guard(shop, write):
    write({".cursor/rules/tools.mdc": f"---\nalwaysApply: false\n---\n- {NPM}\n"})
    run("import")
    assert not denial(shop, "npm install")


def test_a_guard_against_everyday_work_is_named_and_left_off(shop, write, home):
    call = {"type": "tool_use", "name": "Bash", "input": {"command": "npm test"}}
    messages = ({"role": "assistant", "content": [call | {"id": f"t{n}"}]} for n in range(50))
    lines = (json.dumps({"type": "assistant", "cwd": str(shop), "message": m}) for m in messages)
    past = home / ".claude/projects" / re.sub("[^A-Za-z0-9]", "-", str(shop))
    past.mkdir(parents=True)
    (past / "a.jsonl").write_text("".join(f"{line}\n" for line in lines))
    write({"CLAUDE.md": section(NPM)})
    assert any(NPM in problem for problem in run_json("import")["problems"])
    assert not denial(shop, "npm test")


def hookify(header, name="rule"):
    text = f"---\nname: {name}\n{header}\n---\n\nThink again.\n"
    return {f".claude/hookify.{name}.local.md": text}


def conditions(event, *tests):
    items = (f"  - field: {f}\n    operator: {o}\n    pattern: {p}" for f, o, p in tests)
    return "\n".join([f"event: {event}", "conditions:", *items])


def test_hookify_rules_become_guards_that_follow_their_files(shop, write):
    in_scripts = ("file_path", "regex_match", r"src/.*\.tsx?$")
    write(hookify("enabled: true\nevent: bash\npattern: rm\\s+-rf", "rm"))
    write(hookify(conditions("file", in_scripts, ("new_text", "contains", "log(")), "log"))
    write(hookify(conditions("file", ("file_path", "regex_match", r"\.env$|/keys/")), "env"))
    run("import")
    assert "Think again." in denial(shop, "RM -rf build")
    assert denial(shop, file_path="web/src/a/b.tsx", content="log(1)")
    assert not denial(shop, file_path="src/b.js", content="log(1)")
    assert denial(shop, file_path=".env", content="A=1")
    assert denial(shop, file_path="a/keys/b/c", content="A=1")
    assert not denial(shop, file_path=".env.example", content="A=1")

    write(hookify('event: bash\npattern: "chmod\\\\s+777"', "rm"))
    assert (bool(denial(shop, "chmod 777 a")), denial(shop, "rm -rf build")) == (True, "")
    write(hookify("enabled: false\nevent: bash\npattern: chmod", "rm"))
    assert not denial(shop, "chmod 777 a")


@pytest.mark.parametrize(
    ("header", "named"),
    [
        ("event: prompt\npattern: deploy", "`event: prompt` cannot be expressed"),
        ("event: bash\npattern: rm(?! -i)", "no look-around"),
        ("event: bash\npattern: curl.*\\|\\s*sh", "across a pipe"),
        (conditions("file", ("old_text", "contains", "x")), "`contains` on `old_text`"),
        (conditions("file", ("file_path", "regex_match", r"\d+\.sql")), "as globs"),
        ("event: bash\npattern: sudo\naction: block", "--level block"),
    ],
)
def test_what_a_guard_cannot_express_is_named(shop, write, header, named):
    write(hookify(header))
    (problem,) = run_json("import")["problems"]
    assert named in problem
