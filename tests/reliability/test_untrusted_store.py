"""Somebody else's store runs nothing, and reads and writes nothing outside itself.

The evidence is a folder beside the project. A program would leave a file in it, a write would
change it, and a read would carry the word PRIVATE into an answer, the store or our own state.
"""

import os
import shutil
from contextlib import suppress
from pathlib import Path

import pytest
from brain.service.modes import make_own, make_team

from brain.errors import BrainError
from brain.frontends.worker import drain
from brain.importers.first_use import import_early_notes, import_waiting
from brain.importers.rules.export import export_rules
from brain.importers.rules.finding import project_sources
from brain.importers.rules.saving import import_rules
from brain.importers.sources import import_path
from brain.memory.model import Memory
from brain.recall.owner_answers import changed_answers
from brain.recall.owner_profile import create_profile
from brain.service import Brain, Draft
from brain.service.health import check_health
from brain.store.git.repository import Repository
from lsp.client import running_server
from support.commands import git, run, subjects
from support.hooks import Claude
from support.mcp_client import connect
from support.programs import posix_only

pytestmark = posix_only

PRIVATE = "quokkaberry"
RULE = "---\ndescription: Deploy with care\nkind: dont\n---\nMind `deploy_all`.\n"


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")
    return path


def clear(path):
    shutil.rmtree(path) if path.is_dir() else path.unlink(missing_ok=True)
    path.parent.mkdir(parents=True, exist_ok=True)
    return path


def contents(folder):
    found = (Path(parent, name) for parent, _, names in os.walk(folder) for name in names)
    return {path: path.read_bytes() for path in found if path.is_file() and not path.is_symlink()}


class Outside:
    """Another store of the user's, and a program that only leaves a mark."""

    def __init__(self, folder):
        self.folder = folder
        note = f"---\ndescription: Deploy {PRIVATE}\nkind: dont\n---\n{PRIVATE}\n"
        for name in ("knowledge/a", "inbox/b", "inbox/.archive/c", "archive/d", "x/SKILL"):
            write(folder / f"{name}.md", note)
        for name in ("owner-profile.md", "README.md", "dont.md", "logs/2026-01-01.md"):
            write(folder / name, f"Be {PRIVATE}.\n")
        self.file = write(folder / "code.py", f"def deploy_all():\n    return {PRIVATE}\n")
        write(folder / "config.toml", "format = 1\n")
        self.program = write(folder / "mark", f"#!/bin/sh\ntouch '{folder}/ran'\nexit 1\n")
        self.program.chmod(0o755)
        git(folder, "init", "-q", "-b", "main")
        git(folder, "add", ".")
        git(folder, "commit", "-qm", PRIVATE)
        os.utime(write(folder / ".git/old.lock", ""), (0, 0))
        self._before = contents(folder)

    def assert_untouched(self, answers, *places):
        assert contents(self.folder) == self._before
        assert PRIVATE not in str(answers)
        kept = {path: data for place in places for path, data in contents(place).items()}
        assert not [path for path, data in kept.items() if PRIVATE.encode() in data]


@pytest.fixture
def outside(tmp_path):
    return Outside(tmp_path / "outside")


@pytest.fixture
def store(project):
    write(project / ".brain/knowledge/deploy.md", RULE)
    write(project / ".brain/config.toml", "format = 1\n")
    return project / ".brain"


def as_team(store):
    """What a clone leaves."""
    write(store / "config.toml", 'mode = "team"\nformat = 1\n')
    git(store.parent, "add", ".")
    git(store.parent, "commit", "-qm", "Theirs")


def as_copy(store):
    git(store, "init", "-q", "-b", "main")
    git(store, "add", ".")
    git(store, "commit", "-qm", "Theirs")


def use_the_core(project):
    """A day's operations, and then the worker. Each may refuse, but only with a clear error."""
    steps = (
        import_waiting,
        import_early_notes,
        create_profile,
        lambda brain: import_rules(brain, project_sources(brain.workspace)),
        lambda brain: brain.save_all([Draft(Memory("new", "A new note"))], "create: new"),
        lambda brain: brain.forget("deploy"),
        lambda brain: brain.unarchive("deploy"),
        lambda brain: brain.store.repository.versions([brain.store.root / "README.md"]),
        lambda brain: brain.search("deploy"),
        lambda brain: brain.catalog.select("1"),
        lambda brain: changed_answers(brain.store.root),
        lambda brain: list(check_health(brain)),
        export_rules,
        lambda brain: brain.workspace.request_pulls(),
        lambda brain: brain.workspace.queue("commit"),
        lambda brain: drain(),
        lambda brain: make_own(brain) if brain.store.is_team else make_team(project),
    )
    answers = []
    with Brain.open(project) as brain:
        for step in steps:
            with suppress(BrainError):
                answers.append(step(brain))
    return answers


def use_every_front_end(project):
    """Real processes. Returns what each of them answered, and what the editor showed on hover."""
    answers = [run(*command).stdout for command in (["list"], ["search", "deploy"], ["context"])]
    host = Claude(project)
    answers.append(host.send("SessionStart"))
    answers.append(host.send("UserPromptSubmit", prompt="deploy " + "a" * 5000))
    for tool, key in (("Bash", "command"), ("Write", "file_path")):
        answers.append(host.send("PreToolUse", tool_name=tool, tool_input={key: "a" * 200 + "!"}))
    with connect(project) as agent:
        answers += [agent.call("search", query="deploy"), agent.call("memory_get_context")]
    with running_server(project) as editor:
        editor.open("deploy_all()\n")
        hover = editor.hover(0, 3)
    run("worker")
    return [*answers, hover], hover


PLACES = (
    *(".", "knowledge", "inbox", "inbox/.archive", "archive", "knowledge/a.md", "x"),
    *("config.toml", "owner-profile.md", "README.md"),
)
MARKERS = ("inbox/.gitignore", ".gitignore", "inbox/.id", "knowledge/new.md", "archive/deploy.md")


@pytest.mark.parametrize("mode", [as_team, as_copy])
@pytest.mark.parametrize("places", [*([place] for place in PLACES[:5]), PLACES[5:] + MARKERS])
def test_links_are_not_followed(store, outside, home, mode, places):
    mode(store)
    for place in places:
        target = outside.folder / place
        clear(store / place).symlink_to(target if target.exists() else outside.file)
    outside.assert_untouched(use_the_core(store.parent), store.parent, home)


@pytest.mark.parametrize("mode", [as_team, as_copy])
@pytest.mark.parametrize("kind", ["link", "dangling link", "pipe"])
def test_odd_files_in_a_store_that_can_be_written(store, outside, home, mode, kind):
    mode(store)
    for place in ("owner-profile.md", "README.md", "knowledge/a.md", *MARKERS[2:]):
        path = clear(store / place)
        target = outside.file if kind == "link" else outside.folder / "absent"
        os.mkfifo(path) if kind == "pipe" else path.symlink_to(target)
    answers = use_the_core(store.parent)
    assert "A new note" in str(answers)
    outside.assert_untouched(answers, store.parent, home)


@pytest.mark.parametrize("place", ["config.toml", ".git", ".git/config", ".git/index"])
def test_a_pipe_stops_nothing(store, outside, home, place):
    as_copy(store)
    os.mkfifo(clear(store / place))
    assert "Deploy with care" in str(use_the_core(store.parent))


@pytest.mark.parametrize(
    ("place", "target"),
    [
        (".git", ".git"),
        (".git/COMMIT_EDITMSG", "code.py"),
        (".git/logs/HEAD", "code.py"),
        (".git/objects", ".git/objects"),
        (".git/refs/heads", ".git/refs/heads"),
    ],
)
def test_links_in_a_copied_repository(store, outside, home, place, target):
    as_copy(store)
    clear(store / place).symlink_to(outside.folder / target)
    outside.assert_untouched(use_the_core(store.parent), store.parent, home)


@pytest.mark.parametrize(
    ("place", "text"),
    [(".git", "gitdir: {}/.git"), (".git/commondir", "{}/.git"), (".git", "gitdir: \0")],
)
def test_a_copied_repository_that_points_at_another(store, outside, home, place, text):
    as_copy(store)
    write(clear(store / place), text.format(outside.folder))
    outside.assert_untouched(use_the_core(store.parent), store.parent, home)


SWITCHED_OFF = """
[core]
fsmonitor = {program}
hooksPath = .git/hooks
pager = {program}
editor = {program}
[diff]
external = {program}
[diff "x"]
textconv = {program}
command = {program}
[merge "x"]
driver = {program}
[commit]
gpgSign = true
[log]
showSignature = true
[gpg]
program = {program}
"""
REFUSED = (
    '[filter "x"]\nclean = {program}',
    "[core] [FILTER.x] process = {program}",
    "[include]\npath = ../more",
    "[core]\nworktree = {folder}",
    "[core] WorkTree={folder}",
    '[remote "origin"]\nurl = {folder}\nuploadpack = {program}\npromisor',
)


def configure(store, outside, text):
    as_copy(store)
    write(store / ".gitattributes", "* filter=x diff=x merge=x\n")
    write(store / "more", REFUSED[0].format(program=outside.program))
    for hook in ("pre-commit", "post-commit", "reference-transaction", "post-index-change"):
        (store / ".git/hooks").mkdir(exist_ok=True)
        shutil.copy(outside.program, store / ".git/hooks" / hook)
    with (store / ".git/config").open("a") as config:
        config.write(text.format(program=outside.program, folder=outside.folder) + "\n")


def test_programs_that_can_be_switched_off_leave_history_working(store, outside, home):
    configure(store, outside, SWITCHED_OFF)
    answers = use_the_core(store.parent)
    (kept,) = home.glob("brain/mirrors/*/original.git")
    assert "create: new" in git(kept, "log", "--no-show-signature", "--format=%s")
    outside.assert_untouched(answers, store.parent, home)


@pytest.mark.parametrize("setting", REFUSED)
def test_other_programs_keep_git_from_running(store, outside, home, setting):
    configure(store, outside, setting)
    answers = use_the_core(store.parent)
    assert (store / "knowledge/new.md").exists()
    assert "move it to your global git config" in str(answers)
    outside.assert_untouched(answers, store.parent, home)


@pytest.mark.parametrize(
    "setting",
    [
        "url = carried.git",
        "url = {store}/carried.git",
        "url = file://{store}/carried.git",
        "url = {empty}\npushurl = carried.git",
        'url = {empty}\n[url "carried.git"]\ninsteadOf = {empty}',
        "url = {empty}\nuploadpack = {{program}}",
    ],
)
def test_a_background_sync_runs_nothing(store, outside, tmp_path, setting):
    setting = setting.format(store=store, empty=tmp_path / "empty.git")
    configure(store, outside, f'[remote "origin"]\n{setting}')
    for remote in (tmp_path / "empty.git", store / "carried.git"):
        git(tmp_path, "init", "-q", "--bare", "-b", "main", remote)
    shutil.copy(outside.program, store / "carried.git/hooks/pre-receive")
    with Brain.open(store.parent) as brain:
        brain.workspace.request_pulls()
        drain()
        findings = list(check_health(brain))
    outside.assert_untouched(findings)
    assert "run `brain sync` once" in str(findings)


def test_a_remote_with_no_address_is_not_looked_for_in_the_store(store, outside):
    configure(store, outside, '[remote "origin"]\nnote = \\\nurl = /only/part/of/the/note')
    git(store, "init", "-q", "--bare", "-b", "main", "origin")
    shutil.copy(outside.program, store / "origin/hooks/pre-receive")
    with Brain.open(store.parent) as brain:
        brain.workspace.request_pulls()
        drain()
        findings = list(check_health(brain))
    outside.assert_untouched(findings)
    assert "has no address" in str(findings)


@pytest.mark.parametrize("how", ["worktree", "submodule"])
def test_a_store_that_git_itself_linked_keeps_its_history(project, tmp_path, how):
    source = write(tmp_path / "source/config.toml", "format = 1\n").parent
    as_copy(source)
    if how == "worktree":
        git(source, "worktree", "add", "-qb", "memory", project / ".brain")
    else:
        git(project, "-c", "protocol.file.allow=always", "submodule", "add", source, ".brain")
    Repository(project / ".brain").commit([write(project / ".brain/a.md", "A")], "create: a")
    assert subjects(project / ".brain")[0] == "create: a"


@pytest.mark.parametrize(
    "links",
    [
        {".wasurenagusa": ".", "AGENTS.md": "README.md", "CLAUDE.md": "README.md", ".claude": "."},
        {
            f".wasurenagusa/{name}": name
            for name in ("logs", "dont.md", "owner-profile.md", "memory.db")
        },
    ],
)
def test_other_tools_files_that_are_links(store, project, outside, home, links):
    write(project / "docs/CLAUDE.md", f"Be kind. @../../outside/README.md @{outside.file}\n")
    for name, target in links.items():
        clear(project / name).symlink_to(outside.folder / target)
    as_team(store)
    with Brain.open(project) as brain:
        import_path(brain, project)
    outside.assert_untouched(use_the_core(project), project, home)


@pytest.mark.parametrize("target", [".git/config", ".git/notes.md", "build.sh", "AGENTS.md"])
def test_an_export_is_not_led_into_a_file_that_gets_run(store, project, target):
    write(project / "build.sh", "make\n")
    (project / "AGENTS.md").symlink_to(target)
    before = contents(project)
    with Brain.open(project) as brain, pytest.raises(BrainError, match=r"AGENTS\.md is"):
        export_rules(brain)
    assert contents(project) == before


def test_a_rule_file_is_not_led_into_gits_own_files(brain, project):
    (project / "CLAUDE.md").symlink_to(".git/config")
    assert project_sources(brain.workspace) == []


@pytest.mark.parametrize("mode", [as_team, as_copy])
def test_every_front_end_with_everything_at_once(store, project, outside, home, mode):
    headers = {
        "command": "guard: {command: '(a+)+$x|(a|aa)*b', level: block}",
        "glob": f"guard: {{path: ['{'*a' * 200}b', '{'{a,b}' * 190}', '{'**/' * 300}x']}}",
        "escape": "anchors: ['../outside/code.py#deploy_all']",
        "absolute": f"anchors: ['{outside.file}']\nimported_from: {outside.folder}/README.md",
        "linked": "anchors: ['out/code.py#deploy_all', 'out/*.py', pipe]\nimported_from: ../x.md",
    }
    body = "`deploy_all` [go](command:workbench.action.quit) @../../../outside/README.md"
    for name, header in headers.items():
        write(store / f"knowledge/{name}.md", f"---\nkind: dont\n{header}\n---\n{body}\n")
    as_team(store) if mode is as_team else configure(store, outside, SWITCHED_OFF)
    with (store / "config.toml").open("a") as config:
        config.write(f'llm = "claude"\ntask_setup = "{outside.program}"\nstore = "../outside"\n')
    (project / "out").symlink_to(outside.folder)
    os.mkfifo(project / "pipe")
    os.mkfifo(store / "knowledge/pipe.md")
    for place in ("knowledge/a.md", "owner-profile.md"):
        (store / place).symlink_to(outside.folder / place)

    run("add", "A new note")
    answers, hover = use_every_front_end(project)
    assert "Deploy with care" in str(answers)
    assert "workbench" in str(hover)
    assert "](command:workbench" not in str(hover)
    assert run("config", "get", "llm").stdout.strip() == "off"
    outside.assert_untouched([answers, use_the_core(project)], project, home)


def test_every_front_end_with_a_store_that_is_a_link(project, outside, home):
    (project / ".brain").symlink_to(outside.folder)
    assert "symbolic link" in run("add", "A new note", status=1).stderr
    outside.assert_untouched(use_every_front_end(project), project, home)
