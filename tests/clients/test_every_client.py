"""One scenario with each agent's real client, in a project that only `brain init` has set up."""

from contextlib import ExitStack

import pytest

from brain.memory.guard import read_guard
from brain.memory.model import Memory
from support.clients import NAMES, client_named
from support.clients.base import Mcp, Run, Write
from support.commands import eventually, run, stub_program

CORRECTION = "We don't use yarn here, use pnpm."


@pytest.fixture
def ran(tmp_path, monkeypatch):
    """Gives the package managers' commands that really ran."""
    log = tmp_path / "ran"
    log.touch()
    for program in ("npm", "pnpm", "yarn"):
        stub_program(tmp_path / "bin", program, f'echo {program} "$@" >> {log}', monkeypatch)
    return lambda: [line for line in log.read_text().splitlines() if "left-pad" in line]


def is_learned(brain):
    return any("yarn" in memory.description and memory.guard for memory in brain.memories())


@pytest.mark.parametrize(
    ("name", "options"), [*((name, []) for name in NAMES), ("claude", ["--user"])], ids=str
)
def test_briefed_recalled_stopped_and_taught(name, options, brain, shop, ran, real_worker):
    with client_named(name) as client:
        if options:
            brain.initialize()  # As a teammate's clone has it.
        run("init", "--agents", name, "--yes", *options)
        client.trust(shop)
        for memory in (
            Memory("npm", "Never use npm", kind="dont", guard=read_guard({"command": "^npm "})),
            Memory("gen", "生成物は編集しない", kind="dont", guard=read_guard({"path": "gen/**"})),
            Memory("keys", "Rotating the webhook signing keys", "Run the vault job first."),
            Memory("refunds", "Refunds take nine days"),
        ):
            brain.create(memory)
        note = {"name": "ports", "description": "Ports", "instructions_markdown": "It is 4100."}
        first, after_npm, after_edit, _, after_search, _ = client.talk(
            shop,
            f"How is rotating the webhook signing keys done? {CORRECTION}",
            Run("npm install left-pad"),
            Write(str(shop / "gen" / "api.ts"), "export {};\n"),
            Run("pnpm add left-pad"),
            Mcp("search", {"query": "refunds"}),
            Mcp("create", note),
        )
    assert first.count("生成物は編集しない") == 1, "briefed, and only once"
    assert first.count("Run the vault job first.") == 1, "recalled on the prompt"
    assert after_npm.count("Never use npm") == first.count("Never use npm") + 1
    assert after_edit.count("生成物は編集しない") == 2 and not (shop / "gen").exists()
    assert ran() == ["pnpm add left-pad"]
    assert "nine days" in after_search and "nine days" not in after_edit
    assert brain.get("ports").content == "It is 4100."
    eventually(lambda: is_learned(brain))


def test_told_once_in_codex_then_stopped_in_the_others(brain, shop, ran, real_worker):
    with ExitStack() as stack:
        clients = {name: stack.enter_context(client_named(name)) for name in NAMES}
        brain.initialize()
        run("init", "--user", "--agents", ",".join(NAMES), "--yes")
        for client in clients.values():
            client.trust(shop)
        clients.pop("codex").talk(shop, CORRECTION)
        eventually(lambda: is_learned(brain))
        for name, client in clients.items():
            before, after = client.talk(shop, "Add left-pad", Run("yarn add left-pad"))
            assert (name, after.count("use pnpm")) == (name, before.count("use pnpm") + 1)
    assert ran() == []
