"""MCP over HTTP from `brain lsp`, and when the extension should offer it."""

import json
import subprocess

import anyio
import httpx2
import pytest
from mcp import Client
from mcp.client.streamable_http import streamable_http_client

from brain.wiring.launcher import Launcher
from lsp.client import RequestError, running_server

BY_HAND = {"command": "uvx", "args": ["--from", "workspace-brain", "brain", "mcp"]}


def add(*arguments):
    subprocess.run(["brain", "add", *arguments], check=True)


def call(endpoint, tool, **arguments):
    async def session():
        headers = {"Authorization": f"Bearer {endpoint['token']}"}
        async with (
            httpx2.AsyncClient(headers=headers, trust_env=False, timeout=60) as http,
            Client(streamable_http_client(endpoint["url"], http_client=http)) as client,
        ):
            return (await client.call_tool(tool, arguments)).structured_content

    return anyio.run(session)


def list_tools(endpoint, **headers):
    message = {"jsonrpc": "2.0", "id": 1, "method": "tools/list"}
    headers["Accept"] = "application/json, text/event-stream"
    return httpx2.post(endpoint["url"], json=message, headers=headers, trust_env=False, timeout=60)


def test_only_the_holder_of_the_token_is_served(editor):
    endpoint = editor.request("brain/mcpEndpoint")
    assert editor.request("brain/mcpEndpoint") == endpoint
    assert endpoint["url"].startswith("http://127.0.0.1:")
    bearer = f"Bearer {endpoint['token']}"

    assert list_tools(endpoint).status_code == 401
    for wrong in (bearer[:-1], "Bearer ", "Bearer 鍵"):
        assert list_tools(endpoint, Authorization=wrong.strip().encode()).status_code == 401
    assert list_tools(endpoint, Authorization=bearer, Host="site.example").status_code == 421
    assert (
        list_tools(endpoint, Authorization=bearer, Origin="http://site.example").status_code == 403
    )

    tools = list_tools(endpoint, Authorization=bearer).json()["result"]["tools"]
    names = {tool["name"] for tool in tools}
    assert "search" in names
    assert "memory_search" not in names


def test_each_launch_has_its_own_token_and_ends_cleanly(project):
    tokens = set()
    for _ in range(2):
        with running_server(project) as editor:
            tokens.add(editor.request("brain/mcpEndpoint")["token"])
        assert editor.process.returncode == 0
    assert len(tokens) == 2


def test_an_agents_save_reaches_the_editor(editor):
    endpoint = editor.request("brain/mcpEndpoint")
    call(endpoint, "create", name="ports", description="Staging listens on 8443", content="TLS.")
    assert [found["name"] for found in editor.request("brain/search", query="staging")] == ["ports"]


def test_the_open_file_lifts_its_memories(project):
    for name in ("cart", "mail"):
        (project / f"{name}.py").write_text("RETRIES = 3\n")
        add(f"Retry the {name} three times", "--name", name, "--anchor", f"{name}.py")
    with running_server(project) as editor:
        endpoint = editor.request("brain/mcpEndpoint")

        def ranking(uri):
            editor.notify("brain/activeFile", uri=uri)
            editor.request("brain/mcpEndpoint")  # Its answer shows that the notification arrived.
            return [found["name"] for found in call(endpoint, "search", query="retry")["result"]]

        plain = ranking(None)
        assert ranking((project / f"{plain[1]}.py").as_uri()) == plain[::-1]
        assert ranking((project.parent / f"{plain[1]}.py").as_uri()) == plain


def route(editor, home, host, version="1.118.0"):
    user_config = str(home / "mcp.json")
    return editor.request("brain/mcpRoute", host=host, version=version, userConfig=user_config)


def test_nothing_is_offered_or_written_before_set_up(editor, project, home):
    assert not route(editor, home, "vscode")["wanted"]
    assert [path.name for path in project.iterdir()] == [".git"]
    add("Deploy on Tuesdays")
    assert route(editor, home, "vscode")["wanted"]


def test_each_editor_stands_down_for_its_own_files_only(editor, project, home):
    add("Deploy on Tuesdays")
    for file, key, reader in [
        (project / ".vscode/mcp.json", "servers", "vscode"),
        (project / ".mcp.json", "mcpServers", "vscode"),
        (home / "mcp.json", "servers", "vscode"),
        (project / ".cursor/mcp.json", "mcpServers", "cursor"),
        (home / ".cursor/mcp.json", "mcpServers", "cursor"),
    ]:
        file.parent.mkdir(exist_ok=True)
        for server in (Launcher.current().mcp_server(), BY_HAND):
            file.write_text("// Ours.\n" + json.dumps({key: {"memory": server}}))
            for host in ("vscode", "cursor"):
                assert route(editor, home, host)["wanted"] == (host != reader), (file, host)
        assert str(file) in route(editor, home, reader)["files"]
        file.unlink()


def test_an_older_vscode_does_not_read_claude_codes_file(editor, project, home):
    add("Deploy on Tuesdays")
    (project / ".mcp.json").write_text(json.dumps({"mcpServers": {"brain": BY_HAND}}))
    assert route(editor, home, "vscode", "1.117.2")["wanted"]
    assert not route(editor, home, "vscode", "1.120.0-insider")["wanted"]


def test_other_servers_and_broken_files_do_not_count(editor, project, home):
    add("Deploy on Tuesdays")
    (project / ".vscode").mkdir()
    for content in [
        b'{"servers": {"brain": {"command": "other", "args": ["mcp", "/notes/brain"]}}}',
        b'{"servers": {"brain": null, "odd": {"args": 3}}}',
        *(b'{"servers": []}', b'{"servers": ', b"[]", b"", b"\xff\xfe"),
    ]:
        (project / ".vscode/mcp.json").write_bytes(content)
        assert route(editor, home, "vscode")["wanted"], content


def test_an_unknown_host_is_refused(editor, home):
    with pytest.raises(RequestError, match="vscode or cursor"):
        route(editor, home, "emacs")
