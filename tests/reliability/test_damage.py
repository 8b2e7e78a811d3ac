"""Each cache and state file is ruined in turn, under a running server and before a new start."""

import os
from pathlib import Path

import pytest

from brain.database import DamagedDatabaseError
from brain.memory.model import Guard, Memory
from brain.service import Brain
from brain.service.committing import update_mirror
from brain.service.health import check_health
from brain.state.log import recent_failures
from brain.tasks.queue import Queue
from support.commands import git, subjects
from support.hooks import Claude

DAMAGE = {
    "emptied": lambda path: os.truncate(path, 0),
    "halved": lambda path: os.truncate(path, path.stat().st_size // 2),
    "zeroed": lambda path: path.write_bytes(bytes(path.stat().st_size)),
    "deleted": Path.unlink,
}
RULE = Memory("rule", "Use pnpm", kind="dont", guard=Guard("^npm", level="block"))


@pytest.mark.parametrize("damage", DAMAGE)
def test_no_file_outside_the_store_is_needed(project, home, real_model, damage):
    def use(brain):
        assert brain.search("pnpm")[0].memory.name == "rule"
        brain.workspace.activity.count("opened", ["rule"])
        brain.workspace.queue("tidy")
        with Queue() as queue:
            assert queue.tasks() == []

    def use_anew():
        with Brain.open(project) as brain:
            use(brain)

    def one_of_each_sort():
        files = (p for p in home.glob("brain/**/*") if p.is_file() and "mirrors" not in p.parts)
        return {p.suffix if len(p.stem) > 20 else p.name: p for p in files}

    with Brain.open(project, long_running=True) as server:
        server.create(RULE)
        use(server)
        sorts = sorted(one_of_each_sort())
        assert {"state.db", "activity.db", "tasks.db", "manifest.json", ".idx"} <= set(sorts)
        for sort in sorts:
            for attempt in (lambda: use(server), use_anew):
                if file := one_of_each_sort().get(sort):
                    DAMAGE[damage](file)
                try:
                    attempt()
                except DamagedDatabaseError as error:
                    assert f"{sort} was damaged; try again" in str(error)
                    attempt()
        assert server.update("rule", content="Still saved").warning == ""


def test_lost_settings_are_reported_and_the_guards_stay_on(project, brain, home):
    brain.create(RULE)
    brain.consult("rule")
    brain.workspace.queue("tidy")
    brain.close()
    for file in home.glob("brain/**/*.db"):
        DAMAGE["halved"](file)

    answer = Claude(project).send("PreToolUse", tool_name="Bash", tool_input={"command": "npm i"})
    assert answer["hookSpecificOutput"]["permissionDecision"] == "deny"
    assert any("state.db was damaged" in finding.detail for finding in check_health(brain))


@pytest.mark.parametrize("damage", ["zeroed", "deleted"])
def test_a_damaged_mirror_is_made_again(brain, home, damage):
    brain.create(RULE)
    update_mirror(brain.workspace, brain.store)
    (history,) = home.glob("brain/mirrors/*/history.git")
    for file in [path for path in history.parent.rglob("*") if path.is_file()]:
        file.chmod(0o600)
        DAMAGE[damage](file)

    update_mirror(brain.workspace, brain.store)
    assert subjects(history) == subjects(brain.store.root)
    assert (git(history, "fsck"), recent_failures()) == ("", [])
