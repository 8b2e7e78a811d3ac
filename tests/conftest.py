import os
import subprocess

import pytest

from support.commands import git
from support.environment import REPOSITORY, isolated_environment, wait_for_worker
from support.fuzzing import register_profiles

register_profiles()


@pytest.fixture(autouse=True)
def home(tmp_path_factory):
    """Every test gets its own HOME and sees none of the developer's variables."""
    folder = tmp_path_factory.mktemp("home")
    original = dict(os.environ)
    os.environ.clear()
    os.environ.update(isolated_environment(folder))
    yield folder
    wait_for_worker(folder / "brain")
    os.environ.clear()
    os.environ.update(original)


@pytest.fixture
def project(tmp_path, monkeypatch):
    """An empty git repository, as the working directory."""
    folder = tmp_path / "shop"
    folder.mkdir()
    subprocess.run(["git", "init", "-q", "-b", "main", str(folder)], check=True)
    monkeypatch.chdir(folder)
    return folder


@pytest.fixture
def brain(project):
    from brain.service import Brain

    with Brain.open(project) as opened:
        yield opened


@pytest.fixture
def real_model(monkeypatch):
    """Turn vectors on, with a real model that is downloaded once for all tests."""
    from support.models import english_model_folder

    monkeypatch.setenv("BRAIN_MODEL", str(english_model_folder()))


@pytest.fixture
def real_worker(monkeypatch):
    """Let queued jobs start the detached worker, as they do for users."""
    monkeypatch.delenv("BRAIN_WORKER")


@pytest.fixture
def claude(project, tmp_path_factory, monkeypatch):
    """The project's own copy of Claude Code, talking to a scripted API."""
    from support.claude_code import ClaudeCode
    from support.scripted_api import ScriptedApi
    from support.warm import warm_the_launcher

    warm_the_launcher(monkeypatch)
    with ScriptedApi() as api:
        yield ClaudeCode(api, tmp_path_factory.mktemp("claude"))


@pytest.fixture
def gemini(monkeypatch):
    """A scripted Gemini API and a key for it. Choosing it as the LLM is left to the test."""
    from support.gemini_api import GeminiApi

    with GeminiApi() as api:
        monkeypatch.setenv("GOOGLE_GEMINI_BASE_URL", api.url)
        monkeypatch.setenv("GEMINI_API_KEY", "made-up-key")
        yield api


@pytest.fixture
def shop(project):
    """A project with one commit."""
    (project / "price.py").write_text("def total(items):\n    return 0\n")
    git(project, "add", ".")
    git(project, "commit", "-m", "Start")
    return project


@pytest.fixture
def queue():
    from brain.tasks.queue import Queue

    with Queue() as opened:
        yield opened


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    slow = tuple(filter(None, (REPOSITORY / "tests/slow.txt").read_text("utf-8").splitlines()))
    for item in items:
        if item.nodeid.startswith(slow):
            item.add_marker(pytest.mark.slow)
        # One worker runs these, so that no second one starts VS Code, or waits for it.
        if item.path.parent.name == "editor":
            item.add_marker(pytest.mark.xdist_group("editor"))
