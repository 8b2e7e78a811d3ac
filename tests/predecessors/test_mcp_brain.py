"""MCP Brain's documented configurations, with no `brain init`."""

import pytest

from brain.importers.sources import import_path
from brain.recall.frame import entry
from support.commands import git, subjects
from support.mcp_client import connect

NOTE = """\
---
name: ship
description: 'When shipping

  or just after'
project: blog
allowed-tools: Bash
version: 2
created: '2025-12-09'
last_used: '2025-12-20'
---

Tag it, then push the tag."""


def make_store(folder, early=False):
    files = {"knowledge/ship.md": NOTE, "README.md": "Mine", ".index_hash": "0" * 64}
    files[".index_cache.pkl"] = "not a pickle, so loading it would fail"
    if early:
        paths = ("first/SKILL.md", "global/second/KNOWLEDGE.md", "pj/my/blog/third/KNOWLEDGE.md")
        files |= {path: f"From {path}" for path in (*paths, "knowledge/fourth/KNOWLEDGE.md")}
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    git(folder, "init", "-q", "-b", "main")
    git(folder, "add", ".")
    git(folder, "commit", "-qm", "create: ship")
    return folder


def test_a_shared_store_is_used_in_place(project, home):
    store = make_store(home / "shared")
    env = {"MCP_BRAIN_DIR": " ~/shared "}
    with connect(project, ["mcp-brain", "ignored"], env) as agent:
        assert [hit["name"] for hit in agent.call("search", query="push tag")["result"]] == ["ship"]
        ship = agent.call("get", name="ship", hops=99)
        assert (ship["description"], ship["version"]) == ("When shipping\nor just after", 2)
        assert (git(store, "status", "--porcelain"), subjects(store)) == ("", ["create: ship"])

        for spelling in ("instructions_markdown", "instructions", "content_markdown"):
            made = agent.call("create", name=spelling, description="D", **{spelling: "Body"})
            assert (made["content"], made["project"]) == ("Body", "global")
        assert agent.call("update", name="ship", content="Sign it.")["version"] == 3
        assert agent.call("forget", name="instructions") == {"deleted": "instructions"}
    text = (store / "knowledge" / "ship.md").read_text()
    assert text.startswith(NOTE.partition("\n---")[0].replace("version: 2", "version: 3"))
    assert {"update: ship", "forget: instructions"} <= set(subjects(store))
    assert (store / "README.md").read_text() == "Mine"
    assert [path.name for path in project.iterdir()] == [".git"]


@pytest.mark.parametrize(
    ("where", "arguments", "variable"),
    [
        ("{project}/.brain", [], "${workspaceFolder}/.brain"),
        ("{home}/notes", ["~/notes"], " "),
        ("{home}/pj/my/mcp-brain-storage", [], ""),
    ],
)
def test_each_way_of_naming_the_directory(project, home, where, arguments, variable):
    make_store(project / where.format(project=project, home=home))
    with connect(project, ["mcp-brain", *arguments], {"MCP_BRAIN_DIR": variable}) as agent:
        assert agent.call("get", name="ship")["content"] == "Tag it, then push the tag."


def test_the_first_layouts_are_served_from_the_first_default(project, home):
    store = make_store(home / ".mcp-brain", early=True)
    with connect(project, ["mcp-brain"]) as agent:
        names = ("first", "second", "third", "fourth")
        projects = [agent.call("get", name=name)["project"] for name in names]
    assert projects == ["global", "global", "blog", "global"]
    assert set(git(store, "diff", "--name-status", "HEAD~2").split()[::2]) == {"A"}


def test_import_takes_the_notes_and_nothing_else(brain, home):
    store = make_store(home / "shared", early=True)
    assert len(import_path(brain, store).created) == 5
    assert import_path(brain, store).unchanged == 5
    ship = brain.get("ship")
    assert (ship.version, ship.created, ship.project) == (2, "2025-12-09", "blog")
    assert entry(ship).startswith("- [ship] When shipping or just after\n")
    assert "allowed-tools: Bash" in (brain.store.root / "knowledge" / "ship.md").read_text()
