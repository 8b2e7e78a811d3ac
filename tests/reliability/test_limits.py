"""Oversized input is refused by processes that could not hold it in memory."""

import json
import resource
import subprocess
from contextlib import suppress

from brain.memory.model import Guard, Memory
from brain.state.log import recent_failures
from lsp.client import Client
from reliability.wire import mcp_server
from support.commands import git, run
from support.hooks import Claude

MEGABYTE = b"x" * 1_000_000
CAP_MEGABYTES = 400


def cap_memory():
    # Unlike RLIMIT_AS, this leaves out address space that is only reserved, which varies by core.
    resource.setrlimit(resource.RLIMIT_DATA, (CAP_MEGABYTES << 20,) * 2)


def flood(stream, start, end):
    stream.write(start)
    for _ in range(CAP_MEGABYTES + 20):
        stream.write(MEGABYTE)
    stream.write(end)
    stream.flush()


def fill_with_monsters(brain):
    brain.create(Memory("rule", "Use pnpm", kind="dont", guard=Guard("^npm", level="block")))
    knowledge = brain.store.root / "knowledge"
    with (knowledge / "huge.md").open("wb") as file:
        file.truncate(2 << 30)
    levels = [f"a{n + 1}: &a{n + 1} [{', '.join([f'*a{n}'] * 9)}]" for n in range(30)]
    header = "\n".join(["a0: &a0 [x]", *levels, "tags: *a30"])
    (knowledge / "bomb.md").write_text(f"---\n{header}\n---\nText\n")


def test_the_command_line_and_the_worker(brain):
    fill_with_monsters(brain)

    def refusal(*arguments, **options):
        return run(*arguments, status=1, preexec_fn=cap_memory, **options).stderr

    assert "over the limit of 1 MB" in refusal("show", "huge")
    assert "10,000 characters" in refusal("search", "x" * 10_001)
    with (brain.store.root / "knowledge/huge.md").open("rb") as huge:
        command = ["brain", "add", "Big", "--body", "-"]
        added = subprocess.run(command, stdin=huge, capture_output=True, preexec_fn=cap_memory)
    assert b"over the limit of 1 MB" in added.stderr

    run("worker", preexec_fn=cap_memory)
    assert git(brain.store.root, "status", "--porcelain") == "?? knowledge/huge.md\n"
    assert recent_failures() == []


def test_mcp(brain, project):
    fill_with_monsters(brain)
    with mcp_server(project, preexec_fn=cap_memory) as server:
        server.greet()
        call = b'"method":"tools/call","params":{"name":"search","arguments":{"id":1,"query":"'
        for start, end in [
            (b'{"jsonrpc":"2.0","id":77,' + call, b'"}}}\n'),
            (b"{" + call, b'"}},"jsonrpc":"2.0","id":77}\n'),
        ]:
            flood(server.process.stdin, start, end)
            answer = server.read()
            assert answer["id"] == 77 and "limit of 10 MB" in answer["error"]["message"]

        big = "x " * 1_000_000
        assert "1 MB" in server.call("create", name="a", description="A", content=big)["error"]
        assert "1 MB" in server.call("get", name="huge")["error"]
        assert "10,000 characters" in server.call("search", query=big)["error"]
        assert len(server.call("get", name=big)["error"]) < 300
        assert len(json.dumps(server.call("get", name="bomb"))) < 10_000
        assert server.call("get", name="rule", hops=10**12)["description"] == "Use pnpm"


def test_lsp(brain, project):
    fill_with_monsters(brain)
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(["brain", "lsp"], preexec_fn=cap_memory, **pipes) as process:
        client = Client(process, project)
        client.request("initialize", rootUri=project.as_uri(), capabilities={})
        start, end = b'{"jsonrpc":"2.0","id":77,"method":"brain/search","params":{"query":"', b'"}}'
        size = len(start + end) + (CAP_MEGABYTES + 20) * len(MEGABYTE)
        flood(process.stdin, b"Content-Length: %d\r\n\r\n%b" % (size, start), end)

        answer = client.next_response()
        assert answer["id"] == 77 and "limit of 64 MB" in answer["error"]["message"]
        assert client.request("brain/search", query="pnpm")[0]["name"] == "rule"
        process.stdin.close()


def test_the_hook(brain, project):
    fill_with_monsters(brain)
    start = Claude(project).payload("SessionStart", source="startup").decode()
    assert "Use pnpm" in run("hook", input=start, preexec_fn=cap_memory).stdout

    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "bufsize": 0}
    with subprocess.Popen(["brain", "hook"], preexec_fn=cap_memory, **pipes) as hook:
        with suppress(BrokenPipeError):
            flood(hook.stdin, b'{"prompt":"', b'"}')
        assert hook.communicate()[0] == b""
    assert hook.returncode == 0
    assert "larger than 10,000,000 bytes" in recent_failures()[-1]
