"""A program written against a release keeps working."""

import json
import pkgutil
import runpy
import subprocess
import sys
from importlib import import_module

import pytest

from brain.compat.moved import MOVED
from support.environment import REPOSITORY
from support.released import released_source

SCRIPT = REPOSITORY / "scripts/public_names.py"
LIST = REPOSITORY / "tests/fixtures/format-1-names.json"

parameters_of = runpy.run_path(SCRIPT)["parameters_of"]


def accepts(today, released):
    """Whether every call that fitted the `released` parameters fits today's."""
    old, new = ([p for p in listed if p[0] not in ":*"] for listed in (released, today))
    names = {p.strip(":="): p for p in today}
    in_place = [p.rstrip("=") for p in new[: len(old)]] == [p.rstrip("=") for p in old]
    kept = all(
        p.strip(":=") in names and (names[p.strip(":=")].endswith("=") or not p.endswith("="))
        for p in released
    )
    known = {p.strip(":=") for p in released}
    added = (p for name, p in names.items() if name not in known)
    return in_place and kept and all(p.endswith("=") or p.startswith("*") for p in added)


def test_every_released_name_is_there_with_its_parameters():
    broken = {}
    for name, released in json.loads(LIST.read_text("utf-8")).items():
        try:
            today = parameters_of(pkgutil.resolve_name(name))
        except (ImportError, AttributeError) as error:
            broken[name] = repr(error)
        else:
            if released is not None and (today is None or not accepts(today, released)):
                broken[name] = f"{released} became {today}"
    assert broken == {}


def test_the_list_is_that_of_the_release(monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(released_source()))
    listed = json.loads(subprocess.check_output([sys.executable, SCRIPT]))
    assert listed.keys() == json.loads(LIST.read_text("utf-8")).keys()


@pytest.mark.parametrize(
    ("today", "fits"),
    [
        ("a b= :c= :d=", True),
        ("a= b= c=", True),
        ("b= a :c=", False),
        ("a b :c=", False),
        ("a b=", False),
        ("a b= :c= :d", False),
        ("a :b= :c=", False),
    ],
)
def test_what_counts_as_the_same_parameters(today, fits):
    assert accepts(today.split(), ["a", "b=", ":c="]) == fits


def test_every_moved_name_leads_somewhere():
    for module, places in MOVED.items():
        for name in places.keys() - {"*"}:
            assert hasattr(import_module(module), name), f"{module}:{name}"
        assert not hasattr(import_module(module), "no_such_name")
