"""Only the lines that a change really adds count, however the file was saved."""

import pytest

from brain.memory.model import Guard, Memory
from support.commands import git, run
from support.hooks import Claude

PADDING = 'const a = require("a");\n' * 200
NEW_LINE = "console.log(1);\n"


@pytest.fixture(autouse=True)
def no_logging(brain):
    brain.create(Memory("no-log", "No logging", guard=Guard(code=r"console\.log", level="block")))


def is_stopped(project, tool, **arguments):
    arguments["file_path"] = str(project / "a.js")
    return bool(Claude(project).send("PreToolUse", tool_name=tool, tool_input=arguments))


@pytest.mark.parametrize("padding", ["", PADDING], ids=["short", "mostly ASCII"])
@pytest.mark.parametrize(
    ("encoding", "word"),
    [("cp932", "表示"), ("euc_jp", "合計"), ("cp1252", "£5"), ("utf-16", "合計")],
)
def test_a_whole_file_write_is_judged_by_its_new_lines(project, encoding, word, padding):
    text = f'console.log("{word}");\n{padding}'
    (project / "a.js").write_bytes(text.replace("\n", "\r\n").encode(encoding))
    assert not is_stopped(project, "Write", content=f"{text}let b;\n")
    assert is_stopped(project, "Write", content=text + NEW_LINE)
    assert is_stopped(project, "Write", content=text.replace(word, "別"))


def test_a_byte_order_mark_and_line_endings_add_no_line(project):
    text = "\ufeffconsole.log(0);\r\nlet a;\r\n"
    (project / "a.js").write_bytes(text.encode())
    assert not is_stopped(project, "Write", content=f"{text}let b;\r\n")
    assert not is_stopped(project, "Write", content="console.log(0);\nlet b;\n")


def test_a_staged_utf16_file_is_judged_by_its_new_lines(project):
    def stage(text):
        (project / "a.js").write_bytes(text.encode("utf-16"))
        git(project, "add", "a.js")

    stage("console.log(0);\n")
    run("check", "--staged", status=1)
    git(project, "commit", "-m", "Start")
    stage("console.log(0);\nlet b;\n")
    run("check", "--staged")
    stage(f"console.log(0);\n{NEW_LINE}")
    assert "a.js:2" in run("check", "--staged", status=1).stdout
