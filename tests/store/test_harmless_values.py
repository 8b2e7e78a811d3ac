"""A value that a person has declared harmless stays as typed, wherever the memory goes."""

from pathlib import Path

import pytest

from brain.importers.sources import import_path
from brain.learn import review, saving
from brain.memory.model import Memory
from brain.service import Brain, history, modes
from lsp.client import running_server
from support.commands import git, run, run_json, stub_program
from support.machines import Machine, settle
from support.mcp_client import connect

VALUE = "Fixture7pass"
LINE = f"DB_PASSWORD={VALUE}"
REDACTED_LINE = "DB_PASSWORD=[REDACTED]"
DECLARED = f"---\ndescription: Test database\nharmless: [{VALUE}]\n---\n\n{LINE}\n"


def save_declared(brain):
    return brain.create(Memory("db", "Test database", LINE, harmless=(VALUE,))).memory


def write_by_hand(brain, text):
    brain.initialize()
    path = brain.store.path_for("db", "active")
    path.parent.mkdir(exist_ok=True)
    path.write_text(text, encoding="utf-8")
    brain.refresh()
    return path


def committed(folder):
    return git(folder, "grep", "-h", "DB_PASSWORD", "HEAD", check=False).splitlines()


def test_add_keeps_the_declared_value_and_no_other(project):
    run("add", "db", "--body", f"{LINE}\nAPI_TOKEN=q7Zk2Lp9xW", "--harmless", VALUE)
    assert run_json("show", "db")["content"] == f"{LINE}\nAPI_TOKEN=[REDACTED]"
    assert committed(project / ".brain") == [LINE]


def test_add_says_what_was_replaced_and_how_to_keep_it(project):
    told = run("add", "db", "--body", LINE).stderr
    assert "(password or token)" in told
    assert "`brain harmless db VALUE --put-back`" in told
    run("harmless", "db", VALUE, "--put-back")
    assert run_json("show", "db")["content"] == LINE
    assert committed(project / ".brain") == [LINE]


def test_one_value_is_put_back_in_both_the_description_and_the_body(project):
    run("add", f"Use {LINE}", "--name", "db", "--body", LINE)
    run("harmless", "db", VALUE, "--put-back")
    shown = run_json("show", "db")
    assert (shown["description"], shown["content"]) == (f"Use {LINE}", LINE)


def test_putting_back_needs_one_value_for_each_mark(project):
    run("add", "db", "--body", f"{LINE}\nAPI_TOKEN=q7Zk2Lp9xW")
    assert "has 2 [REDACTED]" in run("harmless", "db", VALUE, "--put-back", status=1).stderr
    assert "cannot be empty" in run("harmless", "db", " ", status=1).stderr
    assert run_json("show", "db")["version"] == 1


def test_a_body_that_is_only_the_value_is_kept(brain):
    memory = Memory("db", "Test database password", VALUE)
    assert brain.create(memory._replace(harmless=(VALUE,))).memory.content == VALUE
    assert brain.create(memory._replace(name="other")).memory.content == "[REDACTED]"


def test_a_declaration_by_hand_is_served_and_committed(brain):
    write_by_hand(brain, DECLARED)
    brain.commit_pending()
    assert brain.get("db").content == LINE
    assert committed(brain.store.root) == [LINE]
    assert "secret" not in run("list").stderr


def test_a_held_back_file_is_released_by_the_command_that_its_message_names(brain):
    write_by_hand(brain, f"# Test database\n\n{LINE}\n")
    assert "`brain harmless db VALUE`" in run("list").stderr
    run("harmless", "db", VALUE)
    assert committed(brain.store.root) == [LINE]


def test_declaring_one_value_does_not_cost_a_held_back_file_another(brain):
    text = f"{LINE}\nAPI_TOKEN=q7Zk2Lp9xW\n"
    path = write_by_hand(brain, text)
    assert "would still hold a secret" in run("harmless", "db", VALUE, status=1).stderr
    assert path.read_text("utf-8") == text


def test_edit_takes_a_declaration(project, tmp_path, monkeypatch):
    run("add", "db")
    stub_program(tmp_path / "bin", "editor", 'printf %s "$TYPED" > "$1"', monkeypatch)
    assert "redacted" not in run("edit", "db", env={"EDITOR": "editor", "TYPED": DECLARED}).stderr
    assert run_json("show", "db")["content"] == LINE


def test_an_agents_update_keeps_it(brain, project):
    save_declared(brain)
    with connect(project) as agent:
        agent.call("update", name="db", tags=["tests"])
        agent.call("update", name="db", content=f"{LINE}\nAPI_TOKEN=q7Zk2Lp9xW")
        assert agent.call("get", name="db")["content"] == f"{LINE}\nAPI_TOKEN=[REDACTED]"


def test_an_agent_cannot_declare_one(brain, project):
    brain.create(Memory("old", "Test database"))
    extra = {"harmless": [VALUE]}
    with connect(project) as agent:
        assert not any("harmless" in str(tool.input_schema) for tool in agent.tools())
        agent.call("create", name="a", description="A", content=DECLARED)
        agent.call("create", name="b", description=f"B\nharmless: [{VALUE}]", content=LINE)
        agent.call("memory_save", category="config", title="C", content=LINE, **extra)
        agent.call("update", name="old", content=DECLARED)
    brain.refresh()
    assert [memory.harmless for memory in brain.memories()] == [()] * 4
    assert committed(brain.store.root) == [REDACTED_LINE] * 4


def test_a_team_commits_it_and_an_approved_proposal_keeps_it(project):
    git(project, "commit", "--allow-empty", "-m", "start")
    git(project, "config", "user.name", "Test")
    git(project, "config", "user.email", "test@example.invalid")
    modes.make_team(project)
    with Brain.open(project) as team:
        save_declared(team)
        proposal = saving.update_as_agent(team, "db", content=f"{LINE} in CI").memory
        assert review.approve(team, proposal.name).memory.content == f"{LINE} in CI"
        team.commit_pending()
    assert committed(project) == [f"{LINE} in CI"]


def test_an_old_version_comes_back_with_it(brain):
    save_declared(brain)
    brain.update("db", content="Gone", harmless=())
    restored = history.restore(brain, "db", "1").memory
    assert (restored.content, restored.harmless) == (LINE, (VALUE,))


def test_an_imported_note_keeps_it_each_time(brain, project):
    source = project / "notes" / "db.md"
    source.parent.mkdir()
    for ending in ("", "Changed."):
        source.write_text(DECLARED + ending, encoding="utf-8")
        assert import_path(brain, source.parent).redacted == []
        assert brain.get("db").content == f"{LINE}\n{ending}".strip()


def test_it_survives_the_loss_of_the_store(brain, project):
    path = Path(save_declared(brain).path)
    git(project, "clean", "-ffdx")
    assert not path.exists()
    run("init", "--yes")
    assert run_json("show", "db")["content"] == LINE


@pytest.fixture
def machines(tmp_path):
    remote = tmp_path / "remote.git"
    git(tmp_path, "init", "--bare", "-b", "main", str(remote))
    for name in ("desk", "laptop"):
        git(tmp_path, "init", name)
    with Brain.open(tmp_path / "desk") as desk, Brain.open(tmp_path / "laptop") as laptop:
        yield Machine(desk, remote), Machine(laptop, remote)


def test_it_reaches_another_machine(machines):
    desk, laptop = machines
    save_declared(desk.brain)
    desk.join()
    laptop.join()
    settle(desk, laptop)
    assert laptop.brain.get("db").content == LINE


def test_a_rule_file_keeps_it_when_its_section_changes(brain, project):
    rules = project / "AGENTS.md"
    rules.write_text(f"# Database\n\nRun the tests with {LINE} set.\n")
    assert "--put-back" in run("import").stderr
    run("harmless", "database", VALUE, "--put-back")
    rules.write_text(f"# Database\n\nRun all the tests with {LINE} set.\n")

    (memory,) = brain.memories()
    assert f"all the tests with {LINE} set" in memory.content


def test_the_editor_flags_only_what_is_not_declared(brain, project):
    path = Path(save_declared(brain).path)
    with running_server(project) as editor:
        editor.open(f"{DECLARED}API_PASSWORD=Other9secret\n", path)
        (found,) = editor.diagnostics(until=bool)
    assert found["range"]["start"]["line"] == DECLARED.count("\n")
