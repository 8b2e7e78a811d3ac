"""Every front end saves, changes, approves and forgets through the same code."""

import ast
import re

import pytest

import brain.api
from lsp.client import running_server
from support.commands import git, run, subjects
from support.environment import REPOSITORY
from support.mcp_client import connect

RULE = "Install packages with pnpm, never npm"
NAME = "install-packages-with-pnpm-never-npm"
ANCHOR = "pay.py#retry"


def through_the_cli(folder):
    run("add", RULE, "--kind", "dont", cwd=folder)
    run("anchor", NAME, ANCHOR, cwd=folder)
    run("approve", "lesson", cwd=folder)
    run("forget", "old", cwd=folder)


def through_mcp(folder):
    with connect(folder) as agent:
        agent.call("create", name=NAME, description=RULE, instructions_markdown="", kind="dont")
        agent.call("update", name=NAME, anchors=[ANCHOR])
        run("approve", "lesson", cwd=folder)  # No agent can approve.
        agent.call("forget", name="old")


def through_the_editor(folder):
    with running_server(folder) as editor:
        editor.request("brain/create", description=RULE, kind="dont")
        for command, target in (
            ("reanchor", {"name": NAME, "to": ANCHOR}),
            ("approve", {"name": "lesson"}),
            ("forget", {"name": "old"}),
        ):
            editor.request(
                "workspace/executeCommand", command=f"brain.{command}", arguments=[target]
            )


def through_python(folder):
    with brain.api.open(folder) as project:
        project.remember(RULE, kind="dont")
        project.change(NAME, anchors=[ANCHOR])
        project.approve("lesson")
        project.forget("old")


def outcome_of(use, folder):
    git(folder.parent, "init", folder)
    (folder / "pay.py").write_text("def retry(order):\n    return order.charge()\n")
    with brain.api.open(folder) as project:
        project.remember("Use Jenkins", name="old")
        project.remember("The port is 5433", name="lesson", by="lesson")
    use(folder)
    store = folder / ".brain"
    files = {
        path.relative_to(store).as_posix(): re.sub("(created|updated): .*", "", path.read_text())
        for path in store.glob("*/*.md")
    }
    return files, subjects(store)


def test_all_four_leave_the_same_files(tmp_path):
    uses = (through_python, through_the_cli, through_mcp, through_the_editor)
    expected, *others = (outcome_of(use, tmp_path / use.__name__) for use in uses)

    files = expected[0]
    assert sorted(files) == ["archive/old.md", f"knowledge/{NAME}.md", "knowledge/lesson.md"]
    assert (
        "^npm" in files[f"knowledge/{NAME}.md"] and "fingerprints" in files[f"knowledge/{NAME}.md"]
    )
    assert others == [expected] * 3


WRITES = {"create", "update", "revise", "rewrite", "forget", "move", "unarchive", "save_all"}
FRONT_ENDS = [
    path
    for path in (REPOSITORY / "backend/brain/frontends").rglob("*.py")
    if path.parent.name != "hook"
]


def shortcuts_in(source):
    """What import-linter cannot see: reaching through an object that `brain.api` has given."""
    return [
        ast.unparse(node)
        for node in ast.walk(ast.parse(source))
        if isinstance(node, ast.Attribute)
        if node.attr == "catalog" or (node.attr in WRITES and ast.unparse(node.value) == "brain")
    ] + re.findall(r"\b(?:SELECT|PRAGMA|INSERT) \w+", source)


def test_no_front_end_goes_round_the_api():
    found = {path.name: shortcuts_in(path.read_text("utf-8")) for path in FRONT_ENDS}
    assert {name: shortcuts for name, shortcuts in found.items() if shortcuts} == {}


@pytest.mark.parametrize("source", ["brain.update(n)", "w.catalog.named(n)", "q('SELECT a')"])
def test_a_shortcut_is_recognised(source):
    assert shortcuts_in(source)
