"""Imported memories follow their rule files, with nobody running `brain import`."""

import re
import subprocess
import sys
from itertools import count
from pathlib import Path

import pytest
from brain.learn.review import approve
from brain.service.history import restore

from brain.errors import NotFoundError
from brain.frontends.worker import drain
from brain.importers.batch import save_imported
from brain.importers.notes import read_note_file
from brain.importers.rules.health import check_imports
from brain.memory.model import Guard
from brain.service import Brain, modes
from lsp.client import running_server
from support.commands import eventually, git, run, run_json
from support.hooks import Claude
from support.mcp_client import connect

NPM = "## Tests\n\nNever skip `npm test` before a push.\n"
PNPM = NPM.replace("npm test", "pnpm check")
QUEUE = "## Queue\n\nNever drain the order queue by hand.\n"
DATES = "## Dates\n\nNever use moment.\n"
SESSIONS = count()


@pytest.fixture(params=["own", "team"])
def brain(request, shop, write):
    write({".cursorrules": NPM + QUEUE})
    commit(shop)
    if request.param == "team":
        modes.make_team(shop)
    run("import")
    with Brain.open(shop, long_running=True) as opened:
        yield opened


def commit(project):
    git(project, "add", "--all")
    git(project, "commit", "-m", "Change the rules")


def briefing(project):
    return Claude(project, f"s{next(SESSIONS)}").context("SessionStart")


def contents(brain):
    return sorted(f"{memory.content}\n" for memory in brain.memories())


def warnings(brain):
    return [finding.detail for finding in check_imports(brain) if finding.level != "ok"]


def files_of(brain):
    return {path: path.read_bytes() for path in brain.store.root.rglob("*.md")}


def test_the_very_next_hook_and_read_have_the_new_text(brain, shop, write):
    write({".cursorrules": PNPM + QUEUE})
    told = briefing(shop)
    assert "pnpm check" in told and "npm test" not in told
    assert "pnpm check" in run_json("show", "tests")["content"]
    assert brain.search("pnpm check")[0].memory.name == "tests"
    assert not warnings(brain)


def test_a_denial_quotes_the_new_text(brain, shop, write):
    brain.update("tests", guard=Guard("^git push", level="block"))
    write({".cursorrules": PNPM + QUEUE})
    denial = Claude(shop).send("PreToolUse", tool_name="Bash", tool_input={"command": "git push"})
    assert "pnpm check" in str(denial) and "npm test" not in str(denial)


def test_a_running_mcp_server_sees_the_new_text(brain, shop, write):
    with connect(shop) as agent:
        assert "npm test" in agent.call("get", name="tests")["content"]
        write({".cursorrules": PNPM + DATES})
        assert "pnpm check" in agent.call("get", name="tests")["content"]
        assert agent.call("search", query="moment")["result"][0]["name"] == "dates"


def test_the_editor_sees_the_new_text(brain, shop, write):
    with running_server(shop) as editor:
        assert "npm test" in editor.request("brain/briefing")["text"]
        write({".cursorrules": PNPM + QUEUE})
        eventually(lambda: "pnpm check" in brain.catalog.named("tests").content)
        assert "pnpm check" in editor.request("brain/briefing")["text"]


def test_a_hook_reads_no_rule_file_parser_while_nothing_changes(brain, shop):
    command = [sys.executable, "-X", "importtime", "-m", "brain", "hook"]
    event = Claude(shop).payload("SessionStart")
    result = subprocess.run(command, input=event, capture_output=True)
    assert b"npm test" in result.stdout
    assert not re.search(rb"markdown_it|yaml|filelock", result.stderr)


def test_switching_branches_leaves_git_clean_and_piles_nothing_up(brain, shop, write):
    git(shop, "switch", "-c", "topic")
    write({".cursorrules": PNPM + DATES})
    commit(shop)
    heads, rounds = git(shop, "rev-parse", "main", "topic"), []
    for _ in range(3):
        for branch, sections in (("topic", [DATES, PNPM]), ("main", [QUEUE, NPM])):
            git(shop, "switch", branch)
            briefing(shop)
            drain()
            assert all(section.split("\n")[2] in briefing(shop) for section in sections)
            assert contents(brain) == sections
            assert {memory.status for memory in brain.memories()} == {"active"}
            assert git(shop, "status", "--porcelain") == ""
        rounds.append(files_of(brain))
    assert rounds[0] == rounds[-1]
    assert git(shop, "rev-parse", "main", "topic") == heads


def test_each_worktree_follows_its_own_file(brain, shop, tmp_path):
    git(shop, "worktree", "add", str(other := tmp_path / "other"))
    (other / ".cursorrules").write_text(PNPM + DATES)
    with Brain.open(other) as there:
        assert (contents(there), contents(brain)) == ([DATES, PNPM], [QUEUE, NPM])


def test_an_import_writes_what_was_followed(brain, shop, write):
    write({".cursorrules": PNPM + DATES})
    assert contents(brain) == [DATES, PNPM]
    assert run_json("import")["removed"] == ["queue"]
    knowledge = brain.store.folder("active")
    assert sorted(path.stem for path in knowledge.iterdir()) == ["dates", "tests"]
    assert "pnpm check" in (knowledge / "tests.md").read_text()
    write({".cursorrules": PNPM + QUEUE})
    assert contents(brain) == [QUEUE, PNPM]
    brain.forget("queue")
    assert contents(brain) == [PNPM]


def test_a_deleted_file_takes_its_memories_along_until_it_returns(brain, shop):
    (shop / ".cursorrules").unlink()
    assert "npm test" not in briefing(shop)
    with pytest.raises(NotFoundError, match=r"no longer in \.cursorrules"):
        brain.get("tests")
    assert warnings(brain) == [".cursorrules is gone, so its memories (2) are hidden"]
    git(shop, "restore", ".cursorrules")
    assert "npm test" in briefing(shop)


def test_the_memories_of_a_deleted_file_can_be_kept(brain, shop):
    (shop / ".cursorrules").unlink()
    restore(brain, "queue")
    assert contents(brain) == [QUEUE]
    run("import", "--keep")
    assert (contents(brain), warnings(brain)) == ([QUEUE, NPM], [])


def test_a_renamed_file_keeps_its_memories(brain, shop, write):
    git(shop, "mv", ".cursorrules", ".windsurfrules")
    assert contents(brain) == [QUEUE, NPM]
    write({".windsurfrules": PNPM + QUEUE})
    assert "pnpm check" in brain.get("tests").content


def test_included_files_follow(brain, shop, write):
    write({"GEMINI.md": "@dates.md\n@later.md", "dates.md": DATES})
    run("import")
    write({"dates.md": DATES.replace("moment", "dayjs")})
    assert "dayjs" in briefing(shop)
    write({"later.md": "Never use lodash."})
    assert "Never use lodash.\n" in contents(brain)
    write({"GEMINI.md": "<!-- @dates.md -->\n@later.md"})
    assert "dayjs" not in briefing(shop)


def test_only_new_files_in_an_imported_folder_are_taken_in(brain, write):
    write({".clinerules/a.md": "Never use a.", ".clinerules/left-out.md": "Never use b."})
    run("import", ".clinerules/a.md")
    write({".clinerules/new.md": "Never use c.", "AGENTS.md": "Never use d."})
    assert contents(brain) == [QUEUE, NPM, "Never use a.\n", "Never use c.\n"]
    assert warnings(brain) == ["not imported: AGENTS.md, .clinerules/"]


def test_a_users_text_stays_and_the_change_waits_for_review(brain, shop, write):
    mine = f"{NPM}It takes a minute."
    brain.update("tests", content=mine)
    for _ in range(2):
        write({".cursorrules": PNPM + QUEUE})
        assert "npm test" not in briefing(shop)
        (proposal,) = (memory for memory in brain.memories() if memory.status == "inbox")
        assert (brain.get("tests").content, proposal.name) == (mine, "tests-2")
        assert "tests has not followed .cursorrules" in run("doctor").stdout
        write({".cursorrules": NPM + QUEUE})
        assert contents(brain) == [QUEUE, f"{mine}\n"]
    write({".cursorrules": PNPM.replace("check", "verify") + QUEUE})
    assert "pnpm verify" in approve(brain, "tests-2").memory.content
    assert len(brain.memories()) == 2


def test_a_save_keeps_the_followed_text_and_goes_on_following(brain, write):
    write({".cursorrules": PNPM + QUEUE})
    assert "pnpm check" in brain.update("tests", pinned=True).memory.content
    write({".cursorrules": NPM + QUEUE})
    assert (brain.get("tests").pinned, contents(brain)) == (True, [QUEUE, NPM])


def test_a_merge_conflict_is_named_and_changes_nothing(brain, shop, write):
    before = files_of(brain)
    write({".cursorrules": f"<<<<<<< HEAD\n{PNPM}=======\n{DATES}>>>>>>> topic\n{QUEUE}"})
    told = briefing(shop)
    assert "order queue" in told and "npm" not in told
    assert warnings(brain) == ["cannot follow .cursorrules:1: it has an unresolved merge conflict"]
    assert files_of(brain) == before


def as_first_release(brain):
    """It wrote no fate into a stamp, and kept no record of the files."""
    for path in brain.store.folder("active").iterdir():
        path.write_text(path.read_text().replace("-follows", ""))
    brain.workspace.records.set("rule_files_seen", None)


def test_what_the_first_release_imported_follows_too(brain, shop, write):
    as_first_release(brain)
    write({".cursorrules": PNPM})
    assert contents(brain) == [PNPM]
    (shop / ".cursorrules").unlink()
    assert contents(brain) == []


def test_a_file_deleted_before_the_upgrade_leaves_its_memories(brain, shop):
    as_first_release(brain)
    (shop / ".cursorrules").unlink()
    assert contents(brain) == [QUEUE, NPM]
    assert warnings(brain) == [
        ".cursorrules is not here, so its memories stay as they were imported"
    ]


def test_a_rule_file_that_was_imported_as_a_note_follows(brain, shop, write):
    write({"GEMINI.md": DATES})
    save_imported(brain, read_note_file(shop / "GEMINI.md", shop, "GEMINI.md"), "a note")
    write({"GEMINI.md": DATES.replace("moment", "dayjs")})
    assert contents(brain) == [DATES.replace("moment", "dayjs"), QUEUE, NPM]


@pytest.mark.parametrize("name", ["../CLAUDE.md", "notes.txt"])
def test_a_store_cannot_name_other_files_to_follow(brain, shop, name):
    (shop / name).write_text(QUEUE + "The walrus is private.")
    path = Path(brain.get("queue").path)
    path.write_text(path.read_text().replace(".cursorrules#", f"{name}#"))
    assert "walrus" not in "".join(contents(brain))
