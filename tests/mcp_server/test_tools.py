import json
import subprocess
import sys

import pytest

from support.commands import run
from support.mcp_client import connect
from support.warm import brain_command


@pytest.fixture
def agent(project):
    with connect(project) as connected:
        yield connected


def test_create_search_get_update_forget(agent):
    created = agent.call(
        "create", name="cache", description="How we cache", instructions_markdown="Uses redis"
    )
    assert (created["version"], created["project"]) == (1, "global")
    assert agent.call("search", query="zebra") == {"result": []}
    assert agent.call("search", query="redis")["result"] == [
        {"name": "cache", "description": "How we cache", "project": "global"}
    ]
    assert "exists" in agent.refused("create", name="cache", description="x", instructions="y")

    agent.call("update", name="cache", content_markdown="Uses kafka", description=None)
    got = agent.call("get", name="cache")
    assert [got[key] for key in ("description", "content", "version", "related")] == [
        *("How we cache", "Uses kafka", 2, [])
    ]
    assert agent.call("forget", name="cache") == {"deleted": "cache"}
    assert "forgotten" in agent.refused("get", name="cache")


def test_both_vocabularies_reach_the_same_memories(agent):
    assert agent.call("memory_get_context")["dont"] == "（ルールなし）"
    saved = agent.call("memory_save", category="config", title="Dev port", content="4100")
    assert saved["message"] == "Saved to config (id: dev-port)"
    assert agent.call("get", name=saved["id"])["kind"] == "config"
    assert agent.call("memory_get_context")["config"] == "- Dev port (id: dev-port)\n  4100"

    detail = agent.call("memory_get_detail", ids=["dev-port", "../nope"])
    assert [(e["title"], e["content"], e["project"]) for e in detail["entries"]] == [
        ("Dev port", "4100", "shop")
    ]
    assert detail["notFound"] == ["../nope"]
    deleted = agent.call("memory_delete", ids=["dev-port", "x"])
    assert deleted == {"deleted": ["dev-port"], "notFound": ["x"]}


def test_project_filters_in_one_vocabulary_and_orders_in_the_other(agent):
    for name, project, scope in [("a", "web", "ui"), ("b", "global", ""), ("c", "api", "db")]:
        agent.call(
            "create", name=name, description="deploy", content="", project=project, scope=scope
        )

    def ids(**arguments):
        return sorted(entry["id"] for entry in agent.call("memory_search", **arguments)["results"])

    assert ids(query="") == ["a", "b", "c"]
    assert ids(query="deploy", project="api") == ids(query="deploy", scope="db") == ["b", "c"]
    assert ids(query="deploy", category="log") == []
    assert agent.call("memory_search", query="", limit=1)["totalCount"] == 3
    ordered = agent.call("search", query="deploy", project="api")["result"]
    assert [entry["name"] for entry in ordered] == ["c", "b", "a"]


def test_lists_may_arrive_as_strings(agent):
    for tags, expected in [(["db", "ci"], 2), ('["db","ci"]', 2), ("db", 1)]:
        saved = agent.call("memory_save", category="log", title=404, content="x", tags=tags)
        assert agent.call("get", name=saved["id"])["tags"] == ["db", "ci"][:expected]


def test_the_caller_is_told_of_secrets_twins_and_mistakes(agent):
    save = {"category": "config", "title": "Staging login", "content": "DB_PASSWORD=fake-pass-123"}
    assert agent.call("memory_save", **save)["redacted"]
    assert agent.call("memory_save", **save)["twin"] == "staging-login"
    assert "unknown kind 'rule'" in agent.refused("memory_save", **save | {"category": "rule"})
    assert "query: Field required" in agent.refused("search")
    assert "characters long" in agent.refused("search", query="x" * 20_000)


def test_schemas_are_flat_and_small(agent, project):
    def check(schema):
        assert isinstance(schema["type"], str)
        assert not schema.keys() & {"anyOf", "oneOf", "allOf", "$ref"}
        if schema["type"] == "array":
            check(schema["items"])
        for inner in schema.get("properties", {}).values():
            check(inner)

    def size(tools):
        return sum(len(tool.model_dump_json(by_alias=True, exclude_none=True)) for tool in tools)

    tools = agent.tools()
    for tool in tools:
        check(tool.input_schema)
        assert tool.description and tool.annotations.read_only_hint is not None
    with connect(project, ["brain", "mcp", "--tools", "core"]) as lean:
        core = lean.tools()
    assert {"search", "create"} <= {tool.name for tool in core}
    assert "memory_save" not in {tool.name for tool in core}
    assert size(tools) <= 10_000 and size(core) <= 7_000
    # A client may run these without asking. Forgetting, and starting a task, are not among them.
    hints = {tool.name: tool.annotations for tool in core}
    contained = {n for n, h in hints.items() if h.destructive_hint is h.open_world_hint is False}
    assert contained == {"create", "update", "record_outcome"}


def test_servers_and_the_command_line_see_each_other(agent, project):
    with connect(project) as other:
        assert other.call("search", query="pelican")["result"] == []
        agent.call("create", name="one", description="pelican", content="")
        run("add", "pelican again")
        assert len(other.call("search", query="pelican")["result"]) == 2


@pytest.mark.parametrize("encoding", ["cp932", "cp1252"])
def test_the_local_code_page_does_not_matter(project, encoding):
    with connect(project, env={"PYTHONIOENCODING": encoding}) as agent:
        agent.call("create", name="n", description="設定は必須 → ✅", content="")
    assert "設定は必須 → ✅" in run("list", env={"PYTHONIOENCODING": encoding}).stdout


NOISY_AND_STUCK = """
import os, sys, time, safetensors
def load(*args, **kwargs):
    print("loading"); os.write(1, b"still loading\\n"); time.sleep(600)
safetensors.safe_open = load
sys.argv = ["brain", "mcp"]
from brain.frontends.main import main
main()
"""


def test_a_slow_and_noisy_model_disturbs_neither_answers_nor_the_wire(project, real_model):
    run("add", "Found by keyword", env={"BRAIN_MODEL": "off"})
    hello = {"protocolVersion": "2025-11-25", "capabilities": {}}
    messages = [
        {"id": 1, "method": "initialize", "params": hello | {"clientInfo": CLIENT}},
        {"method": "notifications/initialized"},
        {"id": 2, "method": "tools/call", "params": SEARCH},
    ]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", NOISY_AND_STUCK], text=True, **pipes) as server:
        for message in messages:
            print(json.dumps({"jsonrpc": "2.0", **message}), file=server.stdin, flush=True)
        replies = [json.loads(server.stdout.readline()) for _ in range(2)]
        rest, noise = server.communicate(timeout=30)
    assert replies[1]["result"]["structuredContent"]["result"][0]["name"] == "found-by-keyword"
    assert (rest, server.returncode) == ("", 0)
    assert "still loading" in noise


CLIENT = {"name": "test", "version": "1"}
SEARCH = {"name": "search", "arguments": {"query": "keyword"}}


@pytest.mark.parametrize("falls_back", [True, False])
def test_a_client_may_fall_back_after_asking_for_the_newer_protocol(project, falls_back):
    fields = {"protocolVersion": "2026-07-28", "clientInfo": CLIENT, "clientCapabilities": {}}
    newer = {"_meta": {f"io.modelcontextprotocol/{key}": value for key, value in fields.items()}}
    hello = {"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": CLIENT}
    older = [
        {"id": 1, "method": "initialize", "params": hello},
        {"method": "notifications/initialized"},
    ]
    messages = [
        {"id": 0, "method": "server/discover", "params": newer},
        *(older if falls_back else []),
        {"id": 2, "method": "tools/list", "params": {} if falls_back else newer},
    ]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([*brain_command(None), "mcp"], text=True, **pipes) as server:
        for message in messages:
            print(json.dumps({"jsonrpc": "2.0", **message}), file=server.stdin, flush=True)
        replies = {}
        while 2 not in replies:
            reply = json.loads(server.stdout.readline())
            replies[reply["id"]] = reply
    assert "result" in replies[1 if falls_back else 0]
    assert "search" in [tool["name"] for tool in replies[2]["result"]["tools"]]


def test_the_opening_stands_in_for_a_missing_description(agent):
    body = "Invalidate the redis cache " + "whenever prices change, " * 9
    agent.call("create", name="cache", description="", content=body, kind="log", tags=["db"])
    assert agent.call("search", query="redis")["result"] == [
        {
            "name": "cache",
            "description": "Invalidate the redis cache whenever prices change, whenever…",
            "project": "global",
            "kind": "log",
            "tags": ["db"],
        }
    ]
