import pytest

from brain.tasks.runner import Runner
from support.webhook import Webhook


@pytest.fixture
def agent(claude, monkeypatch):
    """The scripted API behind the `claude` that the runner finds."""
    claude.put_on_path(monkeypatch)
    return claude.api


@pytest.fixture
def submit(queue, shop):
    def submit(what="Make total add up", check="", done="It adds up"):
        return queue.submit(
            queue.projects.at(shop), why="Refunds", what=what, done=done, check=check
        )

    return submit


@pytest.fixture
def work(queue, shop):
    """Run the project's tasks in this process. Returns them as they ended."""

    def work(attended=True):
        return Runner(queue, print, is_attended=attended).run([queue.projects.allow(shop)])

    return work


@pytest.fixture
def slack(monkeypatch):
    with Webhook() as webhook:
        monkeypatch.setenv("SLACK_WEBHOOK_URL", webhook.url)
        yield webhook
