import time

import pytest
from brain.learn.forgetting import expire_unused, unused_memories

from brain.frontends.worker import drain
from brain.importers.sources import import_path
from brain.learn.consolidation import consolidate
from brain.memory.model import Memory
from brain.recall.briefing import briefing
from brain.recall.frame import length
from brain.recall.snapshot import Snapshot
from brain.service import Draft
from support.commands import run
from support.mcp_client import connect

TOPICS = [
    "database migration",
    "git branch",
    "css style",
    "api endpoint",
    "unit test",
    "docker image",
]


def test_rules_that_outgrow_the_briefing_become_principles(brain):
    rules = [
        Memory(f"r{n}", f"Check each {TOPICS[n % 6]}, case {n}", f"❌ {'detail ' * 32}", "dont")
        for n in range(150)
    ]
    assert sum(len(rule.description + rule.content) for rule in rules) > 36_000
    brain.save_all([Draft(rule) for rule in rules], "rules")
    drain()

    principles = brain.workspace.principles.load()
    assert [len({int(name[1:]) % 6 for name in p.sources}) for p in principles] == [1] * 6
    text, _, omitted = briefing(Snapshot(brain.workspace))
    assert length(text) <= 4000 and omitted == 0
    assert all(topic in text for topic in TOPICS) and len(brain.memories()) == 150
    assert all(text.count(f"[{rule.name}]") <= 1 for rule in rules)
    assert all(line.startswith("- [") for line in text.splitlines() if line.startswith("- "))

    first = next(iter(principles[0].sources))
    assert f"[{first}]" in text
    brain.forget(first)
    assert f"[{first}]" not in briefing(Snapshot(brain.workspace)).text


def test_a_failure_is_folded_in_and_lowers_the_rank(brain, project):
    for name in ("a", "b"):
        brain.create(Memory(name, "Deploy the preview", "Run make ship"))
    with connect(project) as agent:
        best = agent.call("search", query="deploy")["result"][0]["name"]
        assert "record_outcome" in agent.call("get", name=best)["note"]
        for note in ("Needs the VPN", "Needs a tag"):
            agent.call("record_outcome", name=best, success=False, note=note)
        assert agent.call("search", query="deploy")["result"][1]["name"] == best
        assert agent.call("record_outcome", name=best, success=True, note="Fine")["version"] == 3
    content = brain.get(best).content
    assert content.count("## When it failed") == 1 and content.endswith("Needs a tag")


@pytest.fixture
def old_memories(brain):
    memories = [
        Memory("log", "A log", kind="log"),
        Memory("lesson", "A lesson", status="inbox"),
        Memory("decision", "A decision", kind="decision"),
        Memory("pinned", "A pinned log", kind="log", pinned=True),
        Memory("read", "A log that is read", kind="log"),
    ]
    brain.save_all([Draft(memory._replace(created="2020-01-01")) for memory in memories], "old")
    brain.create(Memory("new", "A new log", kind="log"))
    brain.consult("read")


def work_on(brain, monkeypatch, days_ago):
    now = time.time()
    for day in days_ago:
        with monkeypatch.context() as past:
            past.setattr(time, "time", lambda day=day: now - day * 86400)
            brain.workspace.activity.note_call("claude")


def test_unused_logs_and_lessons_expire_and_the_rest_is_proposed(brain, old_memories, monkeypatch):
    work_on(brain, monkeypatch, range(0, 100, 2))
    assert {memory.name for memory in expire_unused(brain)} == {"log", "lesson"}
    assert "decision" in run("forget", "--unused").stdout
    assert brain.get("decision")
    run("forget", "--unused", "--yes")
    assert {memory.name for memory in brain.memories()} == {"pinned", "read", "new"}
    run("restore", "log")


@pytest.mark.parametrize("days_ago", [[], [*range(300, 330), 0]])
def test_a_fresh_clone_or_time_away_forgets_nothing(brain, old_memories, monkeypatch, days_ago):
    work_on(brain, monkeypatch, days_ago)
    assert unused_memories(brain) == []


def test_a_rule_like_no_other_leaves_the_groups_apart(brain):
    for number, topic in enumerate(TOPICS[:3] * 3):
        brain.create(Memory(f"rule-{number}", f"Check each {topic}", f"{topic} " * 60, "dont"))
    brain.create(Memory("loner", "Whistling", kind="dont"))
    groups = {group.theme: list(group.sources) for group in consolidate(brain)}
    assert groups.pop("Other rules") == ["loner"]
    assert sorted(map(len, groups.values())) == [3, 3, 3]


def test_principles_are_not_told_to_a_host_that_has_room_for_the_rules(brain, project):
    sections = (f"## Never rush a {topic}\n\n{f'Check the {topic}. ' * 40}" for topic in TOPICS)
    (project / "CLAUDE.md").write_text("\n\n".join(sections))
    import_path(brain, project / "CLAUDE.md")
    brain.create(Memory("quiet", "Never whistle", kind="dont"))
    assert consolidate(brain)
    assert briefing(Snapshot(brain.workspace, "claude")).text.count("Never whistle") == 1
