import pytest

from brain.errors import InvalidInputError
from brain.frontends.worker import drain
from brain.guards.engine import Guards
from brain.memory.model import Guard, Memory
from brain.recall.briefing import briefing
from brain.recall.snapshot import Snapshot
from brain.service import Brain, history, modes
from support.commands import run, run_json, subjects


def told(brain):
    return briefing(Snapshot(brain.workspace)).text


def test_a_personal_memory_serves_every_project_and_says_so(project, tmp_path):
    run("add", "Answer in Japanese", "--kind", "config", "--personal")
    assert not (project / ".brain").exists()

    elsewhere = tmp_path / "elsewhere"
    elsewhere.mkdir()
    (found,) = run_json("search", "japanese", cwd=elsewhere)["results"]
    assert found["personal"] is True
    assert "Answer in Japanese (personal" in run("context", cwd=elsewhere).stdout


def test_the_project_wins_a_name(brain, tmp_path):
    guard = Guard(command="^npm")
    brain.create(Memory("packages", "Never use npm", kind="dont", guard=guard, personal=True))
    brain.create(Memory("packages", "Install from the lock file", kind="dont"))

    assert not brain.get("packages").personal
    assert "npm" not in told(brain)
    assert not Guards(brain.workspace)

    brain.update("personal-packages", description="Never ever use npm")
    assert len(history.history(brain, "personal-packages")) == 2
    brain.forget("personal-packages")
    assert subjects(brain.personal.root)[0] == "forget: packages"
    brain.unarchive("packages")
    with Brain.open(tmp_path) as other:
        assert other.get("packages").description == "Never ever use npm"


def test_the_project_wins_a_contradiction(brain):
    brain.create(Memory("mine", "Don't use npm, use pnpm", kind="dont", personal=True))
    brain.create(Memory("brief", "Never write long comments", kind="dont", personal=True))
    brain.create(Memory("ours", "Don't use pnpm, use npm", kind="dont"))
    drain()
    text = told(brain)
    assert "[mine]" not in text
    assert text.index("[ours]") < text.index("[brief]")

    brain.forget("ours")
    drain()
    assert "[mine]" in told(brain)


def test_a_memory_moves_there_and_back_with_its_own_header_keys(project, brain):
    (project / ".brain/knowledge").mkdir(parents=True)
    note = project / ".brain/knowledge/tabs.md"
    note.write_text("---\ndescription: Use tabs\ncolour: red\n---\nAlways.\n")

    run("move", "tabs", "--to", "personal")
    assert [(memory.name, memory.personal) for memory in brain.memories()] == [("tabs", True)]
    modes.move_memory(brain, "tabs", personal=False)
    assert [(memory.name, memory.personal) for memory in brain.memories()] == [("tabs", False)]
    assert "colour: red" in note.read_text()


def test_an_anchored_memory_stays_with_its_code(brain):
    brain.create(Memory("pay", "Stay idempotent", anchors=("pay.py",)))
    with pytest.raises(InvalidInputError, match="cannot have anchors"):
        modes.move_memory(brain, "pay", personal=True)
    assert not brain.get("pay").personal
