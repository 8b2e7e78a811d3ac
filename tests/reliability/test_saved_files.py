"""Files as other editors save them are read rightly, or refused with the cause."""

import pytest

from brain.errors import BrainError
from brain.importers.rules.export import export_rules
from brain.llm.prompts import render_prompt
from brain.memory.model import Memory
from brain.recall.owner_answers import changed_answers
from brain.state.wasurenagusa import variables
from brain.store.layout import Layout
from brain.tasks.queue import Queue
from brain.tasks.wasurenagusa.files import SchedulerFiles
from brain.tasks.wasurenagusa.inbox import Inbox
from brain.tasks.wasurenagusa.takeover import Takeover
from brain.wiring.config import ServerFile
from brain.wiring.editing import ConfigEditor
from brain.wiring.project import Project

JAPANESE = "返金の処理は、必ず日本語で説明してください。"
TASK = f"## Refunds\n- project: shop\n- why: {JAPANESE}\n- what: X\n- done: D\n"


def save(path, text, encoding="utf-8", newline="\r\n"):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding, newline=newline)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp932"])
def test_what_windows_saves_is_read(home, tmp_path, encoding):
    save(home / ".wasurenagusa/.env", f"MEMORY_DIR={JAPANESE}\n", encoding)
    assert variables()["MEMORY_DIR"] == JAPANESE
    save(tmp_path / "ask.txt", JAPANESE + "{{turns}}\n", encoding)
    assert render_prompt("ask", tmp_path, turns="T") == f"{JAPANESE}T\n"
    save(tmp_path / "config.toml", f'mode = "team"\n# {JAPANESE}\n', encoding)
    assert Layout(tmp_path, tmp_path).is_team


@pytest.mark.parametrize("space", ["\xa0", "\u3000", "\t"])
def test_a_profiles_heading_may_have_any_space(tmp_path, space):
    save(tmp_path / "owner-profile.md", f"###{space}Tests\n- [x] Always\n")
    assert changed_answers(tmp_path) == ["Tests: Always"]


def test_a_mistyped_mode_is_named(brain):
    save(brain.store.root / "config.toml", 'mode = "teem"\n')
    with pytest.raises(BrainError, match='`mode` must be "team"'):
        brain.create(Memory("a", "A note"))


@pytest.mark.parametrize(
    ("encoding", "newline", "line"), [("utf-16", "\r\n", 1), ("cp932", "\n", 3), ("utf-8", "\r", 1)]
)
def test_a_task_is_never_queued_garbled_or_dropped_unsaid(encoding, newline, line):
    files = SchedulerFiles()
    save(files.folder / "tasks.md", TASK, encoding, newline)
    with Queue() as queue:
        Inbox(Takeover(queue, files, print)).read()
    (problem,) = files.problems
    assert f"line {line} cannot be read; save it as UTF-8" in problem


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le"])
def test_files_that_we_edit_in_place_must_be_utf8(brain, project, encoding):
    save(project / "AGENTS.md", "Be kind.\n", encoding)
    save(project / ".mcp.json", "{}\n", encoding)
    with pytest.raises(BrainError, match="save it as UTF-8"):
        export_rules(brain)
    with pytest.raises(BrainError, match="save it as UTF-8"):
        ConfigEditor(Project(brain.workspace), ServerFile(project / ".mcp.json", {}))
