"""A new host or LLM takes one module and one line. These tests add them to a copy of Brain."""

import json
import shutil
import subprocess
import sys

import pytest

from support.commands import run, run_json
from support.environment import REPOSITORY
from support.hooks import Claude, send

HOST = """
from pathlib import Path

from brain.agents.events import Event, text_at
from brain.agents.host import CERTAIN, NO_MATCH, Host
from brain.agents.rule_formats import RuleFiles, RuleFormat
from brain.agents.tools import read_tool_call

MOMENTS = {"begin": "start", "act": "before_tool"}


def read_event(payload):
    name = text_at(payload, "hook_event_name")
    tool = read_tool_call(payload["tool"], payload["with"]) if "tool" in payload else None
    return Event("otter", name, MOMENTS[name], "one", (payload["cwd"],), tool=tool)


def plan(project):
    from brain.wiring.config import HookFile, Plan, ServerFile

    command = project.hook_command(shared=False)
    entries = dict.fromkeys(MOMENTS, {"command": command})
    hooks = HookFile(project.folder / ".otter/hooks.json", command, entries)
    server = ServerFile(project.folder / ".otter/mcp.json", project.launcher.mcp_server())
    return Plan([hooks, server], "restart it.")


def transcripts():
    from brain.agents.transcripts.records import TranscriptFormat, user_turns

    return TranscriptFormat(
        recognises=lambda record: "heard" in record,
        read=lambda record: user_turns(record["heard"]),
        find=lambda folders: Path.home().glob(".otter/*.jsonl"),
    )


HOST = Host(
    "otter",
    "Otter",
    traces=(".otter",),
    signature={"otter": "1"},
    plan=plan,
    match=lambda payload: CERTAIN if "otter" in payload else NO_MATCH,
    read_event=read_event,
    write_reply=lambda event, reply: {"say": reply.context, "refuse": reply.denial},
    tools={"dive": "run"},
    transcripts=transcripts,
    rule_files=RuleFiles((RuleFormat("otter", r"OTTER\\.md"),), at_start=("OTTER.md",)),
)
"""

LLM = """
from brain.llm.provider import Provider, Setting


class Parrot:
    def __init__(self, values, new_session_id):
        self.model = values["parrot_model"]

    def ask(self, prompt, schema):
        lesson = {"kind": "decision", "turn": 0, "quote": "use pnpm", "content": "Use pnpm."}
        return schema(lessons=[lesson | {"description": f"Written by {self.model}"}])


PROVIDER = Provider(
    "Parrot",
    "Stays on this machine",
    Setting("parrot_model", "The bird", "grey"),
    connect=Parrot,
    problem=lambda values: "" if values["parrot_key"] else "Parrot has no key",
    api_key=Setting("parrot_key", "The key", variable="PARROT_KEY", secret=True),
)
"""

CORRECTION = "we don't use npm here, use pnpm"


@pytest.fixture(scope="module")
def extended_source(tmp_path_factory):
    folder = tmp_path_factory.mktemp("extended")
    package = shutil.copytree(REPOSITORY / "backend/brain", folder / "brain")
    shutil.copytree(REPOSITORY / "prompts", package / "prompts")
    for module, source, registry, line in (
        ("hosts/otter.py", HOST, "agents/registry.py", '_MODULES = ("otter", '),
        ("llm/parrot.py", LLM, "llm/registry.py", 'LLM_NAMES = ("parrot", '),
    ):
        (package / module).write_text(source, "utf-8")
        text = (package / registry).read_text("utf-8")
        (package / registry).write_text(text.replace(line.partition('"')[0], line), "utf-8")
    return folder


@pytest.fixture(autouse=True)
def extended(extended_source, project, home, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(extended_source))
    (home / ".otter").mkdir()
    (home / ".otter/talk.jsonl").write_text(json.dumps({"heard": CORRECTION}) + "\n")


def otter(project, event, **fields):
    payload = {"otter": "1", "hook_event_name": event, "cwd": str(project), **fields}
    return send(json.dumps(payload).encode())


def findings(topic, status=0):
    report = run_json("doctor", status=status)["checks"]
    return [finding["detail"] for finding in report if finding["topic"] == topic]


def test_a_new_host_is_detected_connected_checked_and_removed(project):
    assert "restart it." in run("init", "--yes").stdout
    hooks, server, _ = findings("otter")
    assert hooks.startswith("2 hooks answer")
    assert server.startswith("MCP server lists")
    run("uninstall")
    assert not (project / ".otter").exists()


def test_a_new_host_teaches_a_rule_and_is_then_briefed_and_stopped(project):
    run("init", "--yes")
    run("learn", "--past")
    assert "pnpm" in otter(project, "begin")["say"]
    assert "pnpm" in otter(project, "act", tool="Dive", **{"with": {"command": "npm i"}})["refuse"]
    assert otter(project, "act", tool="Dive", **{"with": {"command": "ls"}})["refuse"] == ""


def test_a_new_hosts_rule_file_is_imported_for_the_other_hosts(project):
    (project / "OTTER.md").write_text("# Rules\n\n## Deploys\n\nNever deploy on Fridays.\n")
    run("init", "--yes")
    run("import", "OTTER.md")
    assert "Fridays" in Claude(project).context("SessionStart")
    assert "Fridays" not in otter(project, "begin")["say"]


def test_a_new_llm_is_offered_configured_checked_and_used(home):
    offer = run("init", "--yes", "--agents", "otter", env={"PARROT_KEY": "cracker"}).stdout
    assert "Parrot (stays on this machine): brain config set llm parrot" in offer
    run("config", "set", "llm", "parrot")
    assert findings("llm", status=1) == ["Parrot has no key"]
    run("config", "set", "parrot_key", input="cracker\n")
    run("config", "set", "parrot_model", "macaw")
    assert "cracker" not in run("config", "list").stdout
    lessons = run_json("learn", home / ".otter/talk.jsonl", "--dry-run")["lessons"]
    assert "Written by macaw" in [lesson["description"] for lesson in lessons]


def test_a_hook_loads_no_transcript_reader_config_writer_or_llm(project):
    run("init", "--yes")
    result = subprocess.run(
        [sys.executable, "-v", "-m", "brain", "hook"],
        input=Claude(project).payload("UserPromptSubmit", prompt=CORRECTION),
        capture_output=True,
    )
    lines = result.stderr.decode(errors="replace").splitlines()
    loaded = {line.split("'")[1] for line in lines if line.startswith("import '")}
    assert "brain.hosts.claude" in loaded
    assert not {name for name in loaded if name.startswith(("brain.hosts.claude.", "brain.wiring"))}
    assert not loaded & {"brain.llm.provider", "brain.agents.transcripts.records"}
