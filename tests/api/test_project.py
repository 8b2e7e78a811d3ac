import re
import subprocess
import sys

import pytest

import brain.api
from brain.api import BrainError
from support.commands import git
from support.environment import REPOSITORY
from support.hooks import Claude
from support.mcp_client import connect

RULE = "Install packages with pnpm, never npm"
BLOCK = {"command": "^yarn", "level": "block"}


@pytest.fixture
def api(project):
    with brain.api.open(project) as opened:
        yield opened


def test_the_manuals_example_runs(project):
    page = (REPOSITORY / "docs/python-api.md").read_text("utf-8")
    example = re.search("```python\n(.*?)```", page, re.DOTALL)[1]
    printed = subprocess.check_output([sys.executable, "-c", example], text=True)
    assert printed == "['The staging database is on port 5433']\n"
    assert len(list(project.glob(".brain/knowledge/*.md"))) == 2


@pytest.mark.parametrize(
    ("by", "status", "level"),
    [("person", "active", "block"), ("agent", "active", "remind"), ("lesson", "inbox", "remind")],
)
def test_what_a_new_memory_may_do_depends_on_who_saves_it(api, by, status, level):
    memory = api.remember("No yarn", guard=BLOCK, by=by).memory
    assert (memory.status, memory.guard.level) == (status, level)


@pytest.mark.parametrize("by", ["agent", "lesson"])
def test_only_a_person_lifts_a_block(api, by):
    api.remember("No yarn", name="yarn", guard=BLOCK)
    api.change("yarn", guard=None, by=by)
    assert api.get("yarn").is_blocking
    (proposal,) = api.review().proposals
    assert api.approve(proposal.name).memory.guard is None


def test_a_new_pattern_keeps_the_level(api):
    api.remember("No yarn", name="yarn", guard=BLOCK)
    assert api.change("yarn", guard={"command": "^yarn add"}).memory.is_blocking


def test_a_stale_memory_is_reviewed_and_confirmed(api, project):
    (project / "pay.py").write_text("def retry():\n    return 1\n")
    api.remember("Retries are idempotent", name="retry", anchors="pay.py#retry")
    (project / "pay.py").write_text("def retry():\n    return 2 + 2\n")
    assert [memory.name for memory in api.review().stale] == ["retry"]
    api.confirm("retry")
    assert api.review().stale == []


def test_an_old_version_comes_back(api):
    api.remember("The port is 5432", name="port")
    api.change("port", description="The port is 5433")
    assert [version.version for version in api.history("port")] == [2, 1]
    assert api.restore("port", 1).memory.description == "The port is 5432"


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda api: api.remember("A", by="robot"), "person, agent, lesson"),
        (lambda api: api.remember("A", kind="rule"), "unknown kind"),
        (lambda api: api.remember("A", harmless="x", by="agent"), "only a person"),
        (lambda api: api.change("port", colour="red"), "no field `colour`"),
        (lambda api: api.change("port", harmless=("x",), by="agent"), "only a person"),
        (lambda api: api.change("port", status="archived"), "cannot be changed this way"),
        (lambda api: api.change("port", pinned="no"), "takes a bool"),
        (lambda api: api.get("prt"), "no memory is named"),
        (lambda _: brain.api.open("nowhere"), "not a folder"),
    ],
)
def test_a_refusal_names_its_cause(api, call, cause):
    api.remember("The port is 5433", name="port")
    with pytest.raises(BrainError, match=cause):
        call(api)


def is_stopped(folder):
    command = {"tool_name": "Bash", "tool_input": {"command": "npm install"}}
    return Claude(folder).send("PreToolUse", **command) is not None


@pytest.mark.parametrize(
    ("saving", "updating", "spreads"),
    [
        ({"kind": "dont"}, None, False),
        ({}, {"guard": {"command": "^npm"}}, False),
        ({"kind": "dont", "project": "global"}, None, True),
        ({"kind": "dont"}, {"project": "global"}, True),
    ],
)
def test_in_a_shared_store_a_guard_spreads_only_on_purpose(
    project, tmp_path, monkeypatch, saving, updating, spreads
):
    monkeypatch.setenv("MCP_BRAIN_DIR", str(tmp_path / "shared"))
    git(tmp_path, "init", "blog")
    with connect(project) as agent:
        saved = agent.call("create", name="pnpm", description=RULE, content="", **saving)
        if updating:
            agent.call("update", name="pnpm", **updating)
    assert saved["project"] == "global"
    assert (is_stopped(project), is_stopped(tmp_path / "blog")) == (True, spreads)
