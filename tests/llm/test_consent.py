import io
import os
import stat
import time

import pytest
from pydantic import BaseModel

from brain.frontends.cli.llm_offer import offer_llm
from brain.learn.consent import check_llm, chosen_llm, load_prompt
from brain.llm import LlmError, LlmUnavailableError
from brain.state.agent_calls import llm_call_in_progress, sole_agent_call
from brain.state.paths import data_folder
from brain.workspace import Workspace
from support.commands import git, run, stub_program
from support.gemini_api import answer, failure

FINE = answer({"number": 1})


class Port(BaseModel):
    number: int


@pytest.fixture
def no_claude(brain, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path / "empty"))


def travel(monkeypatch, seconds):
    later, strftime = time.time() + seconds, time.strftime
    monkeypatch.setattr(time, "time", lambda: later)
    monkeypatch.setattr(time, "strftime", lambda form, *_: strftime(form, time.localtime(later)))


def test_a_key_is_not_consent(brain, gemini):
    assert chosen_llm(brain.workspace) is None


def test_consent_holds_for_one_project_and_the_variable_overrides_it(
    llm, project, tmp_path, monkeypatch
):
    git(tmp_path, "init", "-q", "other")
    assert chosen_llm(Workspace(project))
    assert chosen_llm(Workspace(tmp_path / "other")) is None
    monkeypatch.setenv("BRAIN_LLM", "off")
    assert chosen_llm(Workspace(project)) is None


@pytest.mark.parametrize(
    ("choice", "cause"), [("gpt", "BRAIN_LLM is 'gpt'"), ("gemini", "no key"), ("claude", "PATH")]
)
def test_an_unusable_choice_is_a_clear_error(brain, no_claude, monkeypatch, choice, cause):
    monkeypatch.setenv("BRAIN_LLM", choice)
    with pytest.raises(LlmError, match=cause):
        chosen_llm(brain.workspace)
    [finding] = check_llm(brain.workspace)
    assert finding.level == "failed" and cause in finding.detail


def test_every_prompt_is_redacted(llm, gemini):
    gemini.play(FINE)
    llm.ask("Connect to postgres://shop:tr0ub4dor3x@db/shop", Port)
    assert "tr0ub4dor3x" not in gemini.requests[0].prompt
    assert "postgres://" in gemini.requests[0].prompt


def test_the_cap_holds_until_the_next_day(llm, brain, gemini, monkeypatch):
    brain.workspace.settings.choose("llm_daily_calls", "2")
    gemini.play(FINE, FINE, FINE)
    for _ in range(2):
        chosen_llm(brain.workspace).ask("Which port?", Port)
    with pytest.raises(LlmUnavailableError, match="llm_daily_calls") as caught:
        chosen_llm(brain.workspace).ask("Which port?", Port)
    assert len(gemini.requests) == 2
    assert [finding.level for finding in check_llm(brain.workspace)] == ["warning"]
    travel(monkeypatch, caught.value.retry_after + 1)
    assert chosen_llm(brain.workspace).ask("Which port?", Port).number == 1


def test_a_backlog_stops_at_the_first_quota_error(llm, brain, gemini, monkeypatch):
    gemini.play(FINE, FINE, failure(429, "RESOURCE_EXHAUSTED", {"retryDelay": "86400s"}), FINE)
    for _ in range(2):
        llm.ask("Which port?", Port)
    for _ in range(998):
        with pytest.raises(LlmUnavailableError):
            chosen_llm(brain.workspace).ask("Which port?", Port)
    travel(monkeypatch, 86_000)
    assert "calls pause" in next(check_llm(brain.workspace)).detail
    assert len(gemini.requests) == 3
    travel(monkeypatch, 401)
    assert llm.ask("Which port?", Port).number == 1


def test_the_marker_of_a_call_expires(monkeypatch):
    with sole_agent_call():
        assert llm_call_in_progress()
        travel(monkeypatch, 200)
        assert not llm_call_in_progress()


def test_the_key_is_kept_private(project):
    run("config", "set", "GEMINI_API_KEY", input="made-up-key\n")
    listed = run("config", "list").stdout
    assert "gemini_api_key = (set)" in listed and "made-up-key" not in listed
    files = (path for path in data_folder().rglob("*") if path.is_file())
    holders = [path for path in files if b"made-up-key" in path.read_bytes()]
    assert [stat.S_IMODE(path.stat().st_mode) for path in holders] == [0o600]


@pytest.mark.parametrize(
    ("typed", "choice", "key"),
    [("y\n", "gemini", "made-up-key"), ("n\ny\n", "claude", None), ("\n\n", "off", None)],
)
def test_the_offer_is_made_once(brain, gemini, tmp_path, monkeypatch, capsys, typed, choice, key):
    stub_program(tmp_path / "bin", "claude", "exit 1", monkeypatch)
    monkeypatch.setattr("sys.stdin", io.StringIO(typed))
    offer_llm(brain, may_ask=True)
    assert "are sent" in capsys.readouterr().out
    settings = brain.workspace.settings
    assert (settings.get("llm"), settings.get("gemini_api_key")) == (choice, key)
    offer_llm(brain, may_ask=True)
    assert not capsys.readouterr().out


def test_without_asking_nothing_is_chosen(brain, no_claude, capsys):
    offer_llm(brain, may_ask=False)
    assert not capsys.readouterr().out
    os.environ["GEMINI_API_KEY"] = "made-up-key"
    offer_llm(brain, may_ask=False)
    assert "brain config set llm gemini" in capsys.readouterr().out
    assert chosen_llm(brain.workspace) is None


def test_a_user_can_override_a_prompt_and_a_store_cannot(project):
    in_store, own = project / ".brain" / "prompts", data_folder() / "prompts"
    for folder in (in_store, own):
        folder.mkdir(parents=True)
    (in_store / "condense.txt").write_text("Theirs: {{rules}}")
    assert load_prompt("condense", rules="").startswith("A software project")
    (own / "condense.txt").write_text("Mine: {{rules}}")
    assert load_prompt("condense", rules=r"{{rules}} \1") == r"Mine: {{rules}} \1"
    (own / "condense.txt").write_text("Mine")
    with pytest.raises(LlmError, match=r"condense.txt must contain \{\{rules\}\}"):
        load_prompt("condense", rules="")
