from brain.memory.model import Memory
from lsp.client import PATIENCE_SECONDS


def test_exits_when_stdin_closes_while_watching(brain, editor):
    brain.create(Memory("deploy", "Deploy on Tuesdays"))
    assert editor.next_notification() == "brain/storeChanged"
    editor.process.stdin.close()
    assert editor.process.wait(PATIENCE_SECONDS) == 0


def test_exits_when_asked(editor):
    editor.request("shutdown")
    editor.notify("exit")
    assert editor.process.wait(PATIENCE_SECONDS) == 0


def test_looking_writes_nothing_to_the_workspace(project, editor):
    editor.open("retry_payment()")
    assert editor.request("brain/kinds") == []
    assert editor.request("brain/search", query="payment") == []
    assert editor.hover(0, 3) is None
    assert [path.name for path in project.iterdir()] == [".git"]
