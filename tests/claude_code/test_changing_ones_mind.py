from support.commands import eventually, run
from support.scripted_api import ToolCall


def test_corrected_then_stopped_then_lifted(claude, brain, project, real_worker):
    run("init", "--agents", "claude", "--yes")
    client = project / "src" / "client.ts"

    def settled():
        return not brain.workspace.jobs.waiting(project)

    def write(prompt, text, resume=None):
        read = ToolCall("Read", {"file_path": str(client)})
        edit = ToolCall("Write", {"file_path": str(client), "content": text})
        return claude.run(prompt, read, edit, "Done.", resume=resume, allow=["Read", "Write"])

    client.parent.mkdir()
    client.write_text("generated")
    first = write("Add a timeout", "first")
    claude.run("not that file, it's generated", "Sorry.", resume=first)
    eventually(lambda: brain.memories() and settled())

    second = write("Add a retry", "second")
    assert client.read_text() == "first"

    third = write("you can edit that file now", "third", resume=second)
    assert "took this rule back" in third.requests[0].text
    assert client.read_text() == "third"
    eventually(settled)
    assert brain.memories() == []
    assert "overridden" not in {event.type for event in brain.workspace.activity.events()}
