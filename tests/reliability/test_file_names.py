"""Names as other locales and other systems spell them."""

import os
import sys
from unicodedata import normalize

import pytest

from brain.errors import AlreadyExistsError
from brain.memory.globs import glob_matches
from brain.memory.model import Memory
from support.commands import git, run, run_json, subjects
from support.hooks import Claude, send

ASCII = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
NAME = "デプロイ"
only_linux = pytest.mark.skipif(sys.platform != "linux", reason="other systems insist on Unicode")


def test_processes_in_different_locales_share_a_store(project):
    run("add", "金曜日は避ける", "--name", NAME, "--kind", "dont")
    run("add", "毎晩とる", "--name", "バックアップ", env=ASCII)
    for env in (ASCII, {}):
        names = {memory["name"] for memory in run_json("list", env=env)["results"]}
        assert names == {NAME, "バックアップ"}
    assert "金曜日は避ける" in str(send(Claude(project).payload("SessionStart"), env=ASCII))
    assert subjects(project / ".brain")[0] == "create: バックアップ"


@only_linux
def test_a_name_that_is_not_utf8_hides_no_other(project):
    run("add", "Deploy with care", "--name", "deploy", "--kind", "dont")
    odd = os.fsdecode(NAME.encode("cp932"))
    for path in (f".brain/knowledge/{odd}.md", f"{odd}.py", f"{odd}/CLAUDE.md", f"{odd}.md"):
        (project / path).parent.mkdir(exist_ok=True)
        (project / path).write_text("Never use eval.\n")
    run("add", "Python files", "--anchor", "*.py")
    for command in (["worker"], ["check"], ["init", "--yes"], ["init", "--team"]):
        run(*command)
    assert "CLAUDE.md:1" in run("import", ".", status=1).stderr
    assert run_json("search", "deploy")["results"][0]["name"] == "deploy"
    assert "not UTF-8" in run("doctor", status=0).stdout


@only_linux
def test_a_project_in_a_folder_whose_name_is_not_utf8_is_refused_clearly(tmp_path):
    folder = tmp_path / os.fsdecode(NAME.encode("cp932"))
    folder.mkdir()
    assert "is not UTF-8; rename" in run("add", "A note", cwd=folder, status=1).stderr


def test_a_decomposed_name_is_the_same_name(brain):
    brain.create(Memory("first", "First"))
    path = brain.store.folder("active") / normalize("NFD", f"{NAME}.md")
    path.write_text("金曜日は避ける\n", encoding="utf-8")
    assert {brain.get(normalize(form, NAME)).name for form in ("NFC", "NFD")} == {NAME}
    with pytest.raises(AlreadyExistsError):
        brain.create(Memory(NAME, "A twin"))
    brain.forget(NAME)
    assert brain.unarchive(NAME).memory.content == "金曜日は避ける"
    assert git(brain.store.root, "status", "--porcelain") == ""


@pytest.mark.parametrize(("in_glob", "on_disk"), [("NFC", "NFD"), ("NFD", "NFC")])
def test_a_glob_matches_either_spelling(in_glob, on_disk):
    assert glob_matches(normalize(in_glob, f"{NAME}/*.sh"), normalize(on_disk, f"{NAME}/a.sh"))
