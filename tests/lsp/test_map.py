import pytest

from brain.memory.model import Memory
from lsp.client import RequestError


def outline(branches):
    return {b["memory"]["name"]: (b["linked"], outline(b["branches"])) for b in branches}


def test_an_empty_store_has_no_map(editor):
    assert editor.request("brain/map") is None


def test_starts_at_the_newest_memory_with_its_text_as_written(brain, editor):
    brain.create(Memory("first", "Made first"))
    folder = brain.store.root / "knowledge"
    (folder / "latest.md").write_text("---\nupdated: 2999-01-01\n---\n<b>港</b>", encoding="utf-8")
    brain.create(Memory("second", "Made last"))

    shown = editor.request("brain/map")

    assert shown["centre"]["uri"] == (folder / "latest.md").as_uri()
    assert shown["text"].strip() == "<b>港</b>"


def test_follows_links_both_ways_for_two_hops(brain, editor):
    brain.create(Memory("deploy", content="[[Blue Green]]"))
    brain.create(Memory("blue-green", content="[[港]]"))
    brain.create(Memory("港", content="[[tides]]"))
    brain.create(Memory("tides", content="Moon"))

    assert outline(editor.request("brain/map", name="deploy")["branches"]) == {
        "blue-green": (True, {"港": (True, {})})
    }
    assert outline(editor.request("brain/map", name="tides")["branches"]) == {
        "港": (True, {"blue-green": (True, {})})
    }


def test_likeness_is_no_link(brain, editor):
    brain.create(Memory("backup", "Postgres database backups run nightly"))
    brain.create(Memory("restore", "Restore the Postgres database from nightly backups"))

    assert outline(editor.request("brain/map", name="backup")["branches"]) == {
        "restore": (False, {})
    }


def test_a_bad_name_gets_one_line(editor):
    with pytest.raises(RequestError, match=r"^no memory is named 'absent'$"):
        editor.request("brain/map", name="absent")
    with pytest.raises(RequestError, match=r"^name must be a string$"):
        editor.request("brain/map", name=3)


def test_a_link_to_a_memorys_earlier_name_is_still_a_link(brain, editor):
    brain.create(Memory("deploy", "Ship on weekdays", "First read [[ports]]."))
    brain.create(Memory("ports", "Postgres listens on 5433"))
    brain.rename("ports", "database")
    for name, other in (("deploy", "database"), ("database", "deploy")):
        assert outline(editor.request("brain/map", name=name)["branches"]) == {other: (True, {})}
