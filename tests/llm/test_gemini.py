import pytest
from pydantic import BaseModel

from brain.llm import LlmError, LlmQuotaError, LlmUnavailableError
from brain.llm.gemini import Gemini
from support.gemini_api import SILENCE, GeminiApi, answer, failure


class Port(BaseModel):
    number: int


def ask(**options):
    return Gemini("made-up-key", "some-model", **options).ask("ポートは?", Port)


def test_the_reply_is_an_instance_of_the_schema(gemini, monkeypatch):
    monkeypatch.setenv("GOOGLE_API_KEY", "another-programs-key")
    gemini.play(answer({"number": 4100}))
    assert ask() == Port(number=4100)
    [request] = gemini.requests
    assert request.path.endswith("/models/some-model:generateContent")
    assert (request.key, request.prompt) == ("made-up-key", "ポートは?")
    assert request.body["generationConfig"]["responseJsonSchema"]["required"] == ["number"]


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        ((200, {"promptFeedback": {"blockReason": "SAFETY"}}), "declined.*SAFETY"),
        ((200, {"candidates": [{"finishReason": "SAFETY"}]}), "declined.*SAFETY"),
        ((200, {"candidates": [{"content": {"role": "model"}}]}), "declined"),
        (answer('{"numb', "MAX_TOKENS"), "cut off"),
        (answer({"number": "many"}), "shape"),
        ((200, "<html>Sign in to this network</html>"), "failed"),
        (failure(400, "INVALID_ARGUMENT", message="made-up-key\nis not valid"), "the key is not"),
        (failure(404, "NOT_FOUND"), "404"),
    ],
)
def test_failures_that_are_not_worth_a_retry(gemini, reply, cause):
    gemini.play(reply)
    with pytest.raises(LlmError, match=cause) as caught:
        ask()
    assert caught.type is LlmError


@pytest.mark.parametrize(
    ("details", "seconds"),
    [
        ([], 60),
        ([{"retryDelay": "300.5s"}], 300.5),
        ([{"violations": [{"quotaId": "RequestsPerDay"}]}, {"retryDelay": "9s"}], 6 * 3600),
        ([{"violations": [{"quotaId": "RequestsPerDay"}]}, {"retryDelay": "50000s"}], 50_000),
        ([{"retryDelay": "99999999s"}], 86_400),
    ],
)
def test_a_quota_error_says_how_long_to_wait(gemini, details, seconds):
    gemini.play(failure(429, "RESOURCE_EXHAUSTED", *details))
    with pytest.raises(LlmQuotaError) as caught:
        ask()
    assert caught.value.retry_after == seconds


@pytest.mark.parametrize("reply", [failure(503, "UNAVAILABLE"), (502, "<html>Bad gateway</html>")])
def test_overload_is_temporary(gemini, reply):
    gemini.play(reply)
    with pytest.raises(LlmUnavailableError, match="unavailable"):
        ask()


def test_silence_is_temporary(gemini):
    gemini.play(SILENCE)
    with pytest.raises(LlmUnavailableError, match="no answer"):
        ask(timeout=0.2)


def test_being_offline_is_temporary(monkeypatch):
    with GeminiApi() as stopped:
        monkeypatch.setenv("GOOGLE_GEMINI_BASE_URL", stopped.url)
    with pytest.raises(LlmUnavailableError, match="cannot reach"):
        ask()


def test_a_mangled_key_is_refused_without_being_quoted():
    with pytest.raises(LlmError, match="key") as caught:
        Gemini("made-up\nkey", "some-model")
    assert "made-up" not in str(caught.value)
