"""The day that Brain exists for, with the real client and no API key."""

from support.commands import eventually, run, run_json, stub_program, subjects
from support.scripted_api import ToolCall


def bash(command):
    return ToolCall("Bash", {"command": command})


def test_told_once_then_stopped(claude, brain, project, tmp_path, monkeypatch, real_worker):
    ran = tmp_path / "ran"
    for program in ("npm", "pnpm"):
        stub_program(tmp_path / "bin", program, f'echo {program} "$@" >> {ran}', monkeypatch)
    (project / "pay.py").write_text(
        "def retry_payment(card):\n    return charge(card, once=True)\n"
    )
    run("init", "--agents", "claude", "--yes")
    run("add", "It must stay idempotent", "--name", "why", "--anchor", "pay.py#retry_payment")

    monday = claude.run("Install the dependencies", bash("npm install"), "Done.", allow=["Bash"])
    claude.run("we don't use npm here, use pnpm", "Understood.", resume=monday)
    eventually(lambda: len(brain.memories()) == 2 and not brain.workspace.jobs.waiting(project))
    assert subjects(project / ".brain")[0].startswith("create: we-dont-use-npm")

    ran.unlink()
    script = [bash("npm install"), bash("pnpm install"), "Done."]
    tuesday = claude.run("Set the project up", *script, allow=["Bash"])
    assert "use pnpm" in tuesday.requests[0].text
    (stopped,) = tuesday.requests[1].tool_results
    assert stopped.is_error and "use pnpm" in stopped.text
    assert ran.read_text() == "pnpm install\n"

    (project / "pay.py").write_text("def retry_payment(card):\n    return charge(card)\n")
    assert run_json("show", "why")["stale"]
    run("confirm", "why")
    assert [anchor["state"] for anchor in run_json("check")["anchors"]] == ["fresh"]
