import json

import pytest

from brain.state.log import recent_failures
from brain.tasks import slack as notifier


@pytest.fixture
def announce(brain, submit):
    def announce(**fields):
        task = submit().model_copy(update={"status": "failed"} | fields)
        notifier.announce(brain.workspace.settings, task)

    return announce


def test_text_is_escaped_redacted_and_cut(announce, slack):
    announce(what="<!channel> & " + "🚀" * 3000, reason="DB_PASSWORD=fake-pass-123 " + "<" * 3000)
    (message,) = slack.messages
    what, reason = message["blocks"][1]["fields"][1]["text"], message["blocks"][2]["text"]["text"]
    assert what.startswith("*Task:*\n&lt;!channel&gt; &amp; ")
    assert len(what.encode("utf-16-le")) <= 2 * 2000
    assert reason.endswith("&lt;…") and len(reason) <= 3000
    assert "<" not in json.dumps(message) and "fake-pass-123" not in json.dumps(message)


def test_a_429_is_waited_out(announce, slack):
    slack.refusals.append(429)
    announce()
    assert len(slack.messages) == 1 and slack.arrivals[1] - slack.arrivals[0] >= 1


def test_a_refusal_is_logged_without_the_address(announce, slack):
    slack.refusals.append(404)
    announce()
    (line,) = recent_failures()
    assert len(slack.arrivals) == 1 and "404" in line and "made-up-token" not in line


@pytest.mark.parametrize("address", ["file:///made-up-token", "https://[made-up-token"])
def test_a_bad_address_fails_nothing(announce, monkeypatch, address):
    monkeypatch.setenv("SLACK_WEBHOOK_URL", address)
    announce()
    (line,) = recent_failures()
    assert "webhook" in line and "made-up-token" not in line
