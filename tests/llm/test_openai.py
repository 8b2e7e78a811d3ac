"""The real SDK, against a stand-in for a local model's server."""

import io
import json
import threading

import pytest
from pydantic import BaseModel

from brain.frontends.cli.llm_offer import offer_llm
from brain.learn.consent import available_llms, check_llm, chosen_llm
from brain.llm import LlmError, LlmQuotaError, LlmUnavailableError
from brain.llm.openai import ChatServer
from support.loopback import LoopbackService


class Port(BaseModel):
    number: int
    note: str = ""


class Server(LoopbackService):
    def __init__(self):
        super().__init__("/v1")
        self.requests, self.replies = [], []
        self.may_answer = threading.Event()
        self.may_answer.set()

    def handle_post(self, exchange):
        self.requests.append(exchange)
        self.may_answer.wait()
        if self.replies:
            status, body, *headers = self.replies.pop(0)
            text = body if isinstance(body, str) else json.dumps(body)
            exchange.reply(status, text, dict([("Content-Type", "application/json"), *headers]))


def said(text, finish="stop"):
    message = {"role": "assistant", "content": text}
    return 200, {"choices": [{"index": 0, "message": message, "finish_reason": finish}]}


def refused(status, message="no"):
    return status, {"error": {"message": message}}


PORT = '{"number": 4100}'


@pytest.fixture
def server():
    with Server() as server:
        yield server


def ask(server, *replies, key=""):
    server.replies = list(replies)
    return ChatServer(server.url, "small", key).ask("ポートは?", Port)


def set_up(brain, address):
    brain.workspace.settings.choose("openai_base_url", address)
    brain.workspace.settings.choose("openai_model", "small")


@pytest.mark.parametrize("key", ["", "made-up-key"])
def test_only_the_users_settings_shape_the_call(brain, server, monkeypatch, key):
    set_up(brain, server.url.removesuffix("v1"))
    brain.workspace.settings.choose("openai_api_key", key)
    brain.workspace.settings.choose("llm", "openai")
    for name in ("API_KEY", "ADMIN_KEY", "ORG_ID", "PROJECT_ID", "MODEL"):
        monkeypatch.setenv(f"OPENAI_{name}", "foreign")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Team: foreign\nAuthorization: foreign")
    server.replies = [said(PORT)]
    with Server() as other:
        for name in ("OPENAI_BASE_URL", "http_proxy", "all_proxy"):
            monkeypatch.setenv(name, other.url)
        for name in ("no_proxy", "NO_PROXY"):
            monkeypatch.delenv(name, raising=False)
        assert chosen_llm(brain.workspace).ask("ポートは?", Port).number == 4100
    [request] = server.requests
    assert not other.requests and "foreign" not in str(request.headers)
    assert request.headers["Authorization"] == (f"Bearer {key}" if key else None)
    assert (request.path, request.body["model"]) == ("/v1/chat/completions", "small")
    assert request.body["messages"][0]["content"].startswith("ポートは?")
    assert request.body["response_format"]["json_schema"]["schema"] == Port.model_json_schema()


def test_a_redirect_is_not_followed(server):
    with Server() as other, pytest.raises(LlmError, match="307"):
        ask(server, (307, "", ("Location", other.url)))
    assert not other.requests


@pytest.mark.parametrize(
    "text",
    [
        f"```json\n{PORT}\n```",
        f"Here it is: {PORT}. Anything else?",
        f'<think>Perhaps {{"number": 1}}?</think>\n{PORT}',
        f'Perhaps {{"number": 1}}?</think>\n```\n{PORT}\n```',
        f"The form is {{number}}:\n```json\n{PORT}\n```\nNot {{name}}.",
        '{"number": 4100, "note": "strip </think> and ```"}',
    ],
)
def test_the_json_is_found_in_what_a_model_wraps_it_in(server, text):
    assert ask(server, said(text)).number == 4100


@pytest.mark.parametrize("first", [refused(400), refused(500), said(None)])
def test_a_server_without_schemas_is_asked_in_words(server, first):
    assert ask(server, first, said(PORT)).number == 4100
    body = server.requests[1].body
    assert "response_format" not in body and '"number"' in body["messages"][0]["content"]


@pytest.mark.parametrize(
    ("reply", "error", "words"),
    [
        (refused(404, "model not found"), LlmError, "model not found"),
        (refused(401, "made-up-key is wrong"), LlmError, "the key is wrong"),
        (refused(400, "too long"), LlmError, "too long"),
        (refused(429), LlmQuotaError, "limit"),
        (refused(503, "Loading model"), LlmUnavailableError, "Loading model"),
        (said('{"number": 4', "length"), LlmError, "cut off"),
        (said(f"<think>Perhaps {PORT}"), LlmError, "shape"),
        (said('{"port": 1}'), LlmError, "shape"),
        ((200, {"error": "Unexpected endpoint"}), LlmError, "chat API"),
        ((200, "<html>"), LlmError, "127.0.0.1"),
    ],
)
def test_failures_are_told_apart(server, reply, error, words):
    with pytest.raises(LlmError, match=words) as caught:
        ask(server, reply, reply, key="made-up-key")
    assert caught.type is error


def test_a_server_that_hangs_up_or_is_slow_is_tried_later(server):
    with pytest.raises(LlmUnavailableError, match="is the server running"):
        ask(server)
    server.may_answer.clear()
    with pytest.raises(LlmUnavailableError, match="no answer"):
        ChatServer(server.url, "small", timeout=0.05).ask("Which port?", Port)
    server.may_answer.set()


@pytest.mark.parametrize(
    "address",
    ["", "localhost:11434", "http://", "http://me:hunter2@localhost", "http://[", "http://a:b"],
)
def test_without_a_sound_address_there_is_no_llm(brain, server, monkeypatch, address):
    monkeypatch.setenv("OPENAI_BASE_URL", server.url)
    set_up(brain, address)
    brain.workspace.settings.choose("llm", "openai")
    [finding] = check_llm(brain.workspace)
    assert finding.level == "failed" and "openai_base_url" in finding.detail
    assert "hunter2" not in finding.detail and "openai" not in available_llms(brain.workspace)


@pytest.mark.parametrize(
    ("address", "place"),
    [
        ("http://localhost:11434/v1", "on"),
        ("http://[::1]:8080", "on"),
        ("https://localhost.example/v1", "outside"),
    ],
)
def test_the_offer_and_doctor_say_where_the_text_goes(
    brain, tmp_path, monkeypatch, capsys, address, place
):
    monkeypatch.setenv("PATH", str(tmp_path))  # No other LLM is on offer.
    set_up(brain, address)
    assert chosen_llm(brain.workspace) is None
    monkeypatch.setattr("sys.stdin", io.StringIO("y\n"))
    offer_llm(brain, may_ask=True)
    [finding] = check_llm(brain.workspace)
    words = f"sent to {address}, {place} this machine"
    assert words in capsys.readouterr().out and words in finding.detail
