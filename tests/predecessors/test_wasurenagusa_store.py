import json
import shutil
from contextlib import closing

import pytest

from brain.importers.first_use import import_waiting
from brain.importers.sources import import_path
from brain.recall.briefing import briefing
from brain.recall.snapshot import Snapshot
from brain.state.wasurenagusa import variables
from support.commands import git, run
from support.wasurenagusa import AT, contents, entry, open_database, write

PROFILE = "# Owner Profile\n\n## 1. Work\n\n### Reports\n\n- [x] Every hour\n"


@pytest.fixture
def old(project):
    return project / ".wasurenagusa"


def told(brain):
    return briefing(Snapshot(brain.workspace)).text


def bodies(brain):
    return {memory.name: memory.content for memory in brain.memories()}


def test_no_body_is_cut_short(brain, old):
    written = {
        "a-1": "Steps:\n\n## First\n\nDrain the queue.",
        "a-2": "Before\n\n---\n\nAfter\n\n---",
        "a-3": "```yaml\n## one\na: 1\n---\nb: 2\n```",
        "a-4": "A form:\n- **id**: X-1\n- **tags**: wrong",
        "a-5": "\n    indented()\n",
        "a-6": "",
    }
    write(old, "snippets.md", *(entry(id, "#7 手順", body) for id, body in written.items()))
    import_waiting(brain)
    assert bodies(brain) == {id: body.strip("\n") for id, body in written.items()}
    assert {(m.description, m.kind, m.tags) for m in brain.memories()} == {
        ("#7 手順", "snippet", ())
    }


def test_every_version_of_the_fields_is_read(brain, old):
    fields = {"project": "shop", "scope": "api", "intensity": 7, "tags": "sql:0.8, C#"}
    write(old, "dont.md", entry("a-1", "Pinned", "x", **fields, positiveAction="Ask first"))
    write(old, "dont-archive.md", entry("a-2", "Overflow", "y", importance="critical"))
    write(old, "config.md", entry("a/b", "Odd id", "z", project="unknown"))
    (old / "config.md").write_bytes((old / "config.md").read_bytes().replace(b"\n", b"\r\n"))
    import_waiting(brain)
    pinned, overflow, odd = map(brain.get, ["a-1", "a-2", "a/b"])
    assert (pinned.project, pinned.scope, pinned.tags) == ("shop", "api", ("sql:0.8", "C#"))
    assert (pinned.pinned, pinned.updated, pinned.content) == (True, AT, "x\n\n✅ Ask first")
    assert (overflow.weight, overflow.pinned, overflow.status) == (3, False, "active")
    assert (odd.project, odd.content) == ("global", "z")


def test_copied_log_entries_count_once_and_text_typed_by_hand_is_kept(brain, old):
    twice = entry("a-1", "Shipped", "v1")
    write(old, "logs/2026-01-20.md", twice)
    (old / "logs/2026-01-21.md").write_text(twice + entry("a-1", "Other", "v2") + "Call the bank\n")
    import_waiting(brain)
    assert sorted(bodies(brain).values()) == ["Call the bank", "v1", "v2"]


def test_the_database_wins_and_is_left_byte_for_byte(brain, old, tmp_path):
    write(
        old,
        "dont.md",
        *(entry(id, "Stale", "old") for id in ("edited", "deleted", "missing")),
        entry("cut", "Cut", "One\n\n---\n\nTwo"),
    )
    rows = (
        {"id": "edited", "content": "new", "why_core": "It is slow", "tags": ["a, b"]},
        {"id": "deleted", "content": "old", "state": "deleted"},
        {"id": "cut", "content": "One"},
        {"id": "win", "content": "It worked", "category": "success"},
    )
    with closing(open_database(tmp_path / "live", *rows)):
        for name in ("memory.db", "memory.db-wal"):
            shutil.copy(tmp_path / "live" / name, old)
    before = contents(old)
    import_waiting(brain)
    assert contents(old) == before
    assert bodies(brain) == {
        "edited": "new\n\n💡 It is slow",
        "missing": "old",
        "cut": "One\n\n---\n\nTwo",
        "win": "It worked",
    }
    assert (brain.get("edited").tags, brain.get("win").tags) == (("a, b",), ("success",))
    assert brain.get("deleted", archived=True).status == "archived"


def test_a_damaged_database_is_named_and_hides_nothing_else(old):
    write(old, "config.md", entry("a-1", "Port", "7000"))
    (old / "memory.db").write_text("This is not SQLite. " * 20)
    result = run("import", old, status=1)
    assert "1 new" in result.stdout and "memory.db" in result.stderr


def test_importing_again_updates_and_revives_nothing(brain, old, project, tmp_path):
    kept = [entry("a-1", "Forgotten", "x"), entry("a-2", "Edited here", "y")]
    write(old, "config.md", *kept, entry("a-3", "Port", "7000"))
    import_waiting(brain)
    brain.forget("a-1")
    brain.update("a-2", content="mine")
    write(old, "config.md", *kept, entry("a-3", "Port", "7001"))
    assert import_waiting(brain) == {}
    for path in (project, shutil.copytree(old, tmp_path / "moved")):
        import_path(brain, path)
        assert bodies(brain) == {"a-2": "mine", "a-3": "7001"}


def test_a_deleted_store_is_filled_again(brain, old):
    write(old, "config.md", entry("a-1", "Port", "7000"))
    import_waiting(brain)
    brain.store.root.rename(old.with_name("aside"))
    import_waiting(brain)
    assert bodies(brain) == {"a-1": "7000"}


def test_a_team_reviews_what_was_imported_unasked(brain, old, project):
    write(old, "config.md", entry("a-1", "Port", "7000"))
    open_database(old, {"id": "gone", "content": "private", "state": "deleted"}).close()
    (old / "owner-profile.md").write_text(PROFILE)
    assert "Imported 1 memories" in run("init", "--team", "--yes").stdout
    assert [(m.name, m.status) for m in brain.memories()] == [("a-1", "inbox")]
    visible = git(project, "ls-files", "--cached", "--others", "--exclude-standard", ".brain")
    assert not any(name in visible for name in ("a-1", "gone", "owner-profile"))


def test_the_profile_comes_along_but_never_replaces_answers(brain, old):
    write(old, "config.md")
    (old / "owner-profile.md").write_text(PROFILE)
    import_waiting(brain)
    assert "Reports: Every hour" in told(brain)
    (old / "owner-profile.md").write_text(PROFILE.replace("hour", "week"))
    assert "holds other answers" in str(import_path(brain, old).problems[0])
    assert "Reports: Every hour" in told(brain)


def test_the_global_store_becomes_personal(brain, home):
    write(home / ".wasurenagusa" / "global", "dont.md", entry("g-1", "No force push", "Revert"))
    import_waiting(brain)
    assert brain.get("g-1").personal
    assert import_path(brain, home / ".wasurenagusa").unchanged == 1


@pytest.mark.parametrize(("stamp", "is_told"), [("shop", False), ("shop-before-rename", True)])
def test_another_projects_entries_are_kept_but_not_recited(brain, old, stamp, is_told):
    ours, theirs = entry("a-1", "Ours", "1", project=stamp), entry("a-2", "B", "2", project="blog")
    write(old, "config.md", ours, theirs)
    import_waiting(brain)
    assert ("[a-1]" in told(brain), "[a-2]" in told(brain)) == (True, is_told)
    assert brain.get("a-2").project == "blog"


def test_written_principles_stand_in_for_rules_that_do_not_fit(brain, old):
    ids = [f"a-{number}" for number in range(20)]
    write(old, "dont.md", *(entry(id, f"Rule {id}", "Check before you act. " * 9) for id in ids))
    principles = [
        {"theme": "Care", "rule": "Look first.", "sourceIds": ids},
        {"theme": "Gone", "rule": "Its rule was deleted.", "sourceIds": ["a-99"]},
    ]
    (old / "consolidated-dont.json").write_text(json.dumps({"principles": principles}))
    import_waiting(brain)
    assert "Care: Look first." in told(brain) and "Gone" not in told(brain)


def test_variables_come_from_the_environment_and_then_the_file(home, monkeypatch):
    (home / ".wasurenagusa").mkdir()
    (home / ".wasurenagusa" / ".env").write_text(
        "# MEMORY_DIR=no\nexport MEMORY_DIR='my #notes'\nGEMINI_API_KEY=from-file\n"
        "SLACK_WEBHOOK_URL=      # optional\nBRAIN_LLM=claude\n"
    )
    expected = {"MEMORY_DIR": "my #notes", "GEMINI_API_KEY": "from-file", "SLACK_WEBHOOK_URL": ""}
    assert variables() == expected
    monkeypatch.setenv("GEMINI_API_KEY", "")
    assert variables() == expected | {"GEMINI_API_KEY": ""}
