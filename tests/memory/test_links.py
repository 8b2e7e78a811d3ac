"""`[[Links]]`, as Obsidian reads them."""

import pytest

from brain.memory.links import find_links
from support.commands import run


@pytest.mark.parametrize(
    "hidden",
    [
        *("~~~\n[[x]]\n~~~", "````md\n```\n[[x]]\n```\n````", "> ```\n> [[x]]\n\n", "    [[x]]"),
        *("- item\n\n  ~~~\n  [[x]]\n  ~~~", "``[[x]]``", "`` ` [[x]]``", "`a\n[[x]]`"),
        *("<!--\n\n[[x]]\n\n-->", "a <!-- [[x]] -->", "%%\n\n[[x]]\n%%", "a %%[[x]]%%"),
        *("<code>[[x]]</code>", "$$\n[[1, 2]]\n$$", "$[[1, 2]]$", r"\[[x]]", "[[#Heading]]"),
    ],
)
def test_code_and_comments_hold_no_links(hidden):
    assert [link.target for link in find_links(f"[[a]]\n\n{hidden}\n\n[[b]]")] == ["a", "b"]


@pytest.mark.parametrize(
    "text",
    [
        *("![[web/a]]", "[[web/a.md#Part|label]]", "[[web/a#^block]]", r"| [[web/a\|label]] |"),
        *("- one\n    - [[web/a]]", "a ``` b [[web/a]]", "- a `\n- [[web/a]] `", "5%% [[web/a]]"),
        *("`<!--` [[web/a]] `-->`", "$5 for [[web/a]], $6", "~~~\n%%\n~~~\n[[web/a]]"),
        "$HOME/[[web/a]]/$NAME",
    ],
)
def test_a_link_is_found_with_its_place(text):
    (link,) = find_links(text)
    assert link.target == "web/a"
    assert text[link.start : link.end].startswith("[[web/a") and text[: link.end].endswith("]]")


def write(folder, notes):
    for name, text in notes.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / f"{name}.md").write_text(text, encoding="utf-8")


SETUPS = {
    "api/setup": "api",
    "web/setup": "---\naliases: [Start]\n---\nweb",
    "web/old/setup": "old",
    "deploy-steps": "deploy",
}


@pytest.mark.parametrize(
    ("folder", "link", "expected"),
    [
        ("api", "web/setup", "web"),
        (".", "knowledge/Web/Setup.md", "web"),
        (".", "/knowledge/web/setup", "web"),
        ("web", "setup", "web"),
        ("web/old", "setup", "old"),
        ("docs", "setup", "api"),
        ("web", "./old/setup", "old"),
        ("web/old", "../setup", "web"),
        ("web", "../api/setup", "api"),
        ("api", "start", "web"),
        ("api", "web-setup", "web"),
        ("api", "Deploy Steps", "deploy"),
        ("api", "mobile/setup", None),
        ("api", "eb/setup", None),
        ("docs", "./setup", None),
    ],
)
def test_a_link_and_its_backlink_agree_on_the_note(brain, project, folder, link, expected):
    write(project / ".brain/knowledge", SETUPS | {f"{folder}/source": f"See [[{link}]]."})
    brain.refresh()
    catalog = brain.catalog
    source = catalog.named("source")
    wanted = [expected] if expected else []
    assert [memory.content for memory in catalog.linked_from(source)] == wanted
    assert [m.content for m in catalog.select("1") if source in catalog.linking_to(m)] == wanted


def test_links_between_imported_notes_keep_their_folders(brain, project):
    write(project / "vault", SETUPS | {"web/source": "[[setup]] [[old/setup]] [[../api/setup]]"})
    run("import", "vault")
    brain.refresh()
    source = brain.catalog.named("source")
    linked = brain.catalog.linked_from(source)
    assert [memory.content for memory in linked] == ["web", "old", "api"]
    assert all(brain.catalog.linking_to(memory) == [source] for memory in linked)


def test_related_memories_follow_a_links_folder(brain, project):
    write(project / ".brain/knowledge", SETUPS | {"source": "[[web/setup]]"})
    assert brain.related(brain.consult("source"), 1)[0].memory.content == "web"
